// Becoming a member, and bringing a membership to this device.

import { call } from "../session/hall.js";
import { prefer, state, tell } from "../session/state.js";
import { Dialog } from "../ui/dialog.js";
import { LONGEST_NAME, typed } from "../ui/fields.js";
import { html, useState } from "../vendor/preact.js";
import { Fault, useAction } from "./shared.js";

export { SHEETS } from "./shared.js";

export const PROMISE =
  "Members keep their games, play on any device and have ratings. There is no password and no mail.";

// In each, the first that fits is right: every browser claims to be those after it.
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Chromebook: /CrOS/,
  Windows: /Windows/,
  Mac: /Mac/,
  Linux: /Linux/,
};

const thisDevice = () =>
  [BROWSERS, SYSTEMS]
    .flatMap(
      (kinds) =>
        Object.entries(kinds).find(([, sign]) => sign.test(navigator.userAgent))?.[0] ?? [],
    )
    .join(" on ");

/** @param {import("../protocol.js").Request} request */
async function become(request) {
  const { name } = await call({ ...request, device: thisDevice() }, "member");
  // The key is the only way in, so the browser should not clear it to make room.
  navigator.storage?.persist?.();
  tell(`You are signed in as ${name}`, true);
}

/** @param {string} link */
export const linkUp = (link) => become({ type: "link_up", link });

/** @param {string} [invite] */
async function signUp(invite) {
  await become({ type: "sign_up", name: state.preferences.name.trim(), invite });
}

/** @param {{ invite?: string, label?: string, error?: string, then?: () => void }} props */
export function SignUp({ invite, label = "Become a member", error: before, then }) {
  const { error, doing } = useAction();
  const [edited, setEdited] = useState(false);
  /** @param {string} name */
  const edit = (name) => {
    setEdited(true);
    prefer({ name });
  };
  return html`<form class="stack-up" onSubmit=${doing(() => signUp(invite).then(then))}>
    <label class="field">
      Your name
      <input
        required
        autocomplete="nickname"
        maxlength=${LONGEST_NAME}
        value=${state.preferences.name}
        onInput=${typed(edit)}
      />
    </label>
    <${Fault} error=${error || (!edited && before)} />
    <button class="button primary">${label}</button>
  </form>`;
}

/** One press, unless we have no name yet or a member has ours. */
export function KeepMyGames() {
  const [asking, setAsking] = useState(/** @type {{ reason?: string } | null} */ (null));
  const { doing } = useAction();
  const keep = async () =>
    state.preferences.name.trim() ? signUp().catch(setAsking) : setAsking({});
  return html`<div class="offer">
    <p class="soft">These are known only to this browser.</p>
    <button class="button" onClick=${doing(keep)}>Keep my games</button>
    ${
      asking &&
      html`<${Dialog} title="Keep my games" onClose=${() => setAsking(null)}>
        <p class="soft">${PROMISE}</p>
        <${SignUp} error=${asking.reason} />
      <//>`
    }
  </div>`;
}

/** For where a link cannot be followed, such as a page that is installed on an iPhone. */
export function PasteLink() {
  const [text, setText] = useState("");
  const { error, doing } = useAction();
  async function use() {
    const [, kind, code] = /(link|invite)=([\w-]*)/i.exec(text.replace(/\s/g, "")) ?? [];
    if (kind?.toLowerCase() === "invite") location.hash = `invite=${code}`;
    else await linkUp(code ?? text.trim());
  }
  return html`<form class="stack-up" onSubmit=${doing(use)}>
    <div class="line">
      <label class="field">
        Paste a link
        <input
          required
          autocomplete="off"
          autocapitalize="off"
          spellcheck=${false}
          value=${text}
          onInput=${typed(setText)}
        />
      </label>
      <button class="button">Use it</button>
    </div>
    <${Fault} error=${error} />
  </form>`;
}
