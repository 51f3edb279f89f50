/** @import { Line } from "../session/state.js" */

import { Text } from "../pieces/piece.js";
import { ask } from "../session/hall.js";
import { prefer, state } from "../session/state.js";
import { typed } from "../ui/fields.js";
import { IconButton } from "../ui/icons.js";
import { SOUNDS } from "../ui/sounds.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";

const LONGEST = 500;

/** @param {{ talk: Line[], seated: boolean }} props Spectators read, but cannot write. */
export function Chat({ talk, seated }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void list.current?.scrollTo(0, list.current.scrollHeight), [talk.at(-1)]);
  return html`<div class="chat">
    <ol class="talk" ref=${list} tabindex="0" aria-label="Messages">
      ${talk.map(
        ({ id, kind, name, text }) =>
          html`<li key=${id} class="said-${kind}">
            ${name && html`<bdi class="who">${name}</bdi>${" "}`}
            ${kind === "game" ? html`<${Text} text=${text} />` : html`<bdi>${text}</bdi>`}
          </li>`,
      )}
    </ol>
    ${seated && html`<${Compose} />`}
  </div>`;
}

function Compose() {
  const [text, setText] = useState("");
  const { muted } = state.preferences;
  /** @param {SubmitEvent} event */
  const send = (event) => {
    event.preventDefault();
    if (text.trim() && ask({ type: "chat", text })) setText("");
  };
  return html`<div class="sounds" role="group" aria-label="Sounds">
      ${[...SOUNDS].map(
        ([sound, name]) =>
          html`<button class="chip" onClick=${() => ask({ type: "chat", sound })}>${name}</button>`,
      )}
      <button class="chip" aria-pressed=${muted} onClick=${() => prefer({ muted: !muted })}>
        Mute
      </button>
    </div>
    <form class="line" onSubmit=${send}>
      <input
        aria-label="Message"
        placeholder="Say something"
        maxlength=${LONGEST}
        autocomplete="off"
        enterkeyhint="send"
        value=${text}
        onInput=${typed(setText)}
      />
      <${IconButton} type="submit" name="arrow" label="Send" />
    </form>`;
}
