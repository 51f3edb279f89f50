// What someone sees who is not yet a member on this device.

import { state } from "../session/state.js";
import { Centred, DeadEnd } from "../ui/frame.js";
import { Prose } from "../ui/prose.js";
import { html } from "../vendor/preact.js";
import { linkUp, PasteLink, PROMISE, SignUp } from "./joining.js";
import { Fault, useAction } from "./shared.js";

export { SHEETS } from "./shared.js";

/** @param {{ eyebrow: string, children: unknown }} props */
const Welcome = ({ eyebrow, children }) =>
  html`<${Centred}>
    <p class="eyebrow">${eyebrow}</p>
    <h1>${state.hall.title}</h1>
    ${state.hall.welcome && html`<${Prose} text=${state.hall.welcome} />`} ${children}
  <//>`;

const Elsewhere = () =>
  html`<div class="stack-up apart">
    <h2>Already a member?</h2>
    <p class="soft">
      On a device where you are signed in, go to <b>Account</b> and press <b>Add a device</b>. Scan
      its code with this one, or paste its link here.
    </p>
    <${PasteLink} />
  </div>`;

/** In place of every page, where only members may come in. */
export const Gate = () =>
  html`<${Welcome} eyebrow="Members only">
    <p class="soft">To join, ask whoever runs this hall for an invitation, and open its link.</p>
    <${Elsewhere} />
  <//>`;

/** In place of a page that is a member's own. */
export const Joining = () =>
  html`<${Centred}>
    <h1>Keep your games</h1>
    <p class="soft">${PROMISE}</p>
    <${SignUp} />
    <${Elsewhere} />
  <//>`;

/** @param {{ text: string }} props */
const AlreadyIn = ({ text }) =>
  html`<${DeadEnd} heading="You are signed in as ${state.member?.name}" text=${text}>
    <a class="button" href="#account">Account</a>
  <//>`;

/** @param {{ id: string }} props */
export const Invited = ({ id }) =>
  state.member
    ? html`<${AlreadyIn} text="An invitation is for someone who is not yet a member." />`
    : html`<${Welcome} eyebrow="You are invited">
        <${SignUp} invite=${id} label="Join" then=${() => location.replace("#")} />
      <//>`;

/**
 * It takes a press, so that no preview of the link uses it up.
 * @param {{ id: string }} props
 */
export function Linking({ id }) {
  const { error, doing } = useAction();
  if (state.member)
    return html`<${AlreadyIn}
      text="Open this link on the device that you are adding. To use it here, sign out first."
    />`;
  const add = () => linkUp(id).then(() => location.replace("#mine"));
  return html`<${Centred}>
    <p class="eyebrow">${state.hall.title}</p>
    <h1>Play on this device too</h1>
    <p class="soft">This link signs you in, and works once. Use it only if it was made for you.</p>
    <${Fault} error=${error} />
    <button class="button primary" onClick=${doing(add)}>Add this device</button>
  <//>`;
}
