/** @import { Line } from "../session/state.js" */

import { ask } from "../session/hall.js";
import { prefer, state, updateSitting } from "../session/state.js";
import { typed } from "../ui/fields.js";
import { IconButton } from "../ui/icons.js";
import { SOUNDS } from "../ui/sounds.js";
import { html, useEffect, useRef } from "../vendor/preact.js";
import { Said } from "./middle.js";

const LONGEST = 500;

/** @param {{ talk: Line[], seated: boolean, channels: string[], children: unknown }} props Spectators only read. */
export function Chat({ talk, seated, channels, children }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void list.current?.scrollTo(0, list.current.scrollHeight), [talk.at(-1)]);
  return html`<div class="chat">
    <ol class="talk" ref=${list} tabindex="0" aria-label="Messages">
      ${talk.map((line) => html`<li key=${line.id} class="said-${line.kind}"><${Said} line=${line} /></li>`)}
    </ol>
    ${seated && html`<${Compose} channels=${channels}>${children}<//>`}
  </div>`;
}

/** @param {{ channels: string[], children: unknown }} props Those that we may speak in, beside the whole table. */
function Compose({ channels, children }) {
  const text = state.sitting?.draft ?? "";
  const excess = [...text].length - LONGEST;
  // A channel that has closed stays chosen, so that words meant for it never go to everyone.
  const channel = state.sitting?.channel ?? "";
  const offered = [...new Set([...channels, channel])].filter(Boolean);
  const { muted } = state.preferences;
  /** @param {SubmitEvent} event */
  const send = (event) => {
    event.preventDefault();
    if (!text.trim() || excess > 0) return;
    if (ask({ type: "chat", text, channel: channel || undefined }))
      updateSitting({ draft: "", sent: text });
  };
  return html`<div class="sounds" role="group" aria-label="Sounds">
      ${[...SOUNDS].map(
        ([sound, name]) =>
          html`<button class="chip" onClick=${() => ask({ type: "chat", sound })}>${name}</button>`,
      )}
      <button class="chip" aria-pressed=${muted} onClick=${() => prefer({ muted: !muted })}>
        Mute
      </button>
      ${children}
    </div>
    ${
      offered.length > 0 &&
      html`<div class="audience" role="group" aria-label="Who hears you">
        ${["", ...offered].map(
          (name) =>
            html`<button
              class="chip"
              aria-pressed=${name === channel}
              onClick=${() => updateSitting({ channel: name })}
            >
              ${name || "Everyone"}
            </button>`,
        )}
      </div>`
    }
    ${excess > 0 && html`<p class="excess" role="alert">Too long by ${excess}: a line holds ${LONGEST} characters</p>`}
    <form class="line" onSubmit=${send}>
      <input
        aria-label="Message"
        placeholder=${channel ? `Say to ${channel}` : "Say something"}
        aria-invalid=${excess > 0}
        autocomplete="off"
        enterkeyhint="send"
        value=${text}
        onInput=${typed((draft) => updateSitting({ draft }))}
      />
      <${IconButton} type="submit" name="arrow" label="Send" />
    </form>`;
}
