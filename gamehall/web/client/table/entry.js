// Answers that are entered, not picked: a number, and a line of text.

/** @import { Amount, Prompt } from "../protocol.js" */

import { spokenText } from "../pieces/names.js";
import { Text } from "../pieces/piece.js";
import { answer } from "../session/answers.js";
import { typed } from "../ui/fields.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { useScene } from "./scene.js";

/** What was last sent. If the rules refuse it, the prompt comes back with it still there. */
let sent = { prompt: /** @type {Prompt | null} */ (null), text: "" };

/**
 * A field's text, which a hint fills in, and the handler that sends it.
 * @param {Prompt} prompt
 * @param {string} first
 * @param {(hint: string) => boolean} takes Whether a hint is for the field, and not a choice.
 */
function useEntry(prompt, first, takes) {
  const { hint } = useScene();
  const [text, setText] = useState(sent.prompt === prompt ? sent.text : first);
  useEffect(() => void (hint.length === 1 && takes(hint[0]) && setText(hint[0])), [hint]);
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    sent = { prompt, text };
    answer([prompt.number ? String(Number(text)) : text]);
  };
  return { text, setText, submit };
}

/** @param {{ prompt: Prompt, amount: Amount, children: unknown }} props And the other choices. */
export function NumberEntry({ prompt, amount: { least, most, step = 1, named = {} }, children }) {
  const { text, setText, submit } = useEntry(prompt, `${least}`, (hint) => /^-?\d+$/.test(hint));
  const label = spokenText(prompt.button || prompt.text);
  const range = { min: least, max: most, step, value: text, onInput: typed(setText) };
  return html`${
      least < most &&
      html`<div class="quick">
        ${Object.entries(named).map(
          ([name, value]) =>
            html`<button
              type="button"
              class="chip"
              aria-pressed=${+text === value}
              onClick=${() => setText(`${value}`)}
            >
              <${Text} text=${name} />
            </button>`,
        )}
        <input type="range" aria-label="${label}, slider" ...${range} />
      </div>`
    }
    <form class="amount" onSubmit=${submit}>
      ${children}
      <div class="stake">
        <button class="button primary">
          <span><${Text} text=${prompt.button || "Done"} /></span>
        </button>
        <input
          type="number"
          required
          aria-label=${label}
          style=${{ "--digits": `${most}`.length }}
          ...${range}
        />
      </div>
    </form>`;
}

/** @param {{ prompt: Prompt }} props */
export function TextEntry({ prompt }) {
  const { text, setText, submit } = useEntry(
    prompt,
    "",
    (hint) => prompt.choices.indexOf(hint) < 1,
  );
  return html`<form class="line" onSubmit=${submit}>
    <input
      required
      aria-label=${spokenText(prompt.text)}
      aria-invalid=${[...text].length > (prompt.writing ?? 0)}
      autocomplete="off"
      enterkeyhint="send"
      value=${text}
      onInput=${typed(setText)}
    />
    <button class="button primary">
      <span><${Text} text=${prompt.button || "Send"} /></span>
    </button>
  </form>`;
}
