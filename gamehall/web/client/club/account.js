// A member's name, devices and data.

import { call } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { state, tell } from "../session/state.js";
import { useDialogs } from "../ui/dialog.js";
import { Download } from "../ui/download.js";
import { LONGEST_NAME, typed } from "../ui/fields.js";
import { Icon } from "../ui/icons.js";
import { html, useState } from "../vendor/preact.js";
import { Devices } from "./devices.js";
import { Joining } from "./gate.js";
import { PushSwitch } from "./push.js";
import { Fault, Page, useAction } from "./shared.js";

export { SHEETS } from "./shared.js";

export const Account = () =>
  state.member ? html`<${Own} ...${state.member} />` : html`<${Joining} />`;

/** @param {{ id: string, name: string }} props */
function Own({ id, name }) {
  const dialogs = useDialogs({ "Erase me": html`<${Erase} name=${name} />` });
  return html`<${Page}
    heading="Account"
    aside=${html`<a class="button" href=${linkTo("member", id)}>My record</a>`}
  >
    <section class="card-like"><${Rename} key=${name} name=${name} /></section>
    <${Devices} />
    <section class="card-like">
      <h2>Slow games</h2>
      <${PushSwitch} />
    </section>
    <section class="card-like">
      <h2>Your data</h2>
      <p class="soft">The hall keeps your name, your devices and your results.</p>
      <div class="actions">
        <${Download} class="button" href="api/me" download="my-data.json"
          ><${Icon} name="download" />Download<//
        >
        <button class="button danger" onClick=${dialogs.button("Erase me").onClick}>
          Erase me
        </button>
      </div>
    </section>
    ${dialogs.shown}
  <//>`;
}

/** @param {{ name: string }} props */
function Rename({ name }) {
  const [wanted, setWanted] = useState(name);
  const { error, doing } = useAction();
  const rename = () =>
    call({ type: "rename", name: wanted }, "member").then((now) =>
      tell(`You are now ${now.name}`, true),
    );
  return html`<form class="line" onSubmit=${doing(rename)}>
      <label class="field"
        >Your name<input
          required
          maxlength=${LONGEST_NAME}
          value=${wanted}
          onInput=${typed(setWanted)}
      /></label>
      <button class="button" disabled=${wanted.trim() === name}>Rename</button>
    </form>
    <${Fault} error=${error} />`;
}

/** @param {{ name: string }} props */
function Erase({ name }) {
  const [said, setSaid] = useState("");
  const { error, doing } = useAction();
  const erase = () => call({ type: "erase", name: said }, "guest").then(() => location.assign("#"));
  return html`<form class="stack-up" onSubmit=${doing(erase)}>
    <p>
      Your name, devices, ratings and list of games go for good, and robots take your seats. This
      cannot be undone.
    </p>
    <label class="field"
      ><span
        >Type <bdi><b>${name}</b></bdi> to confirm</span
      ><input required autocomplete="off" value=${said} onInput=${typed(setSaid)}
    /></label>
    <${Fault} error=${error} />
    <button class="button danger">Erase me for good</button>
  </form>`;
}
