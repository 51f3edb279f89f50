// What we are asked, with its choices; or whom the table waits for.

/** @import { Prompt } from "../protocol.js" */

import { pieceOf, spokenText } from "../pieces/names.js";
import { Text } from "../pieces/piece.js";
import { answer } from "../session/answers.js";
import { ask } from "../session/hall.js";
import { IconButton } from "../ui/icons.js";
import { listed } from "../ui/words.js";
import { html, useEffect } from "../vendor/preact.js";
import { arrowKeys, focusFirstAnswer, focusOn } from "./keyboard.js";
import { useScene } from "./scene.js";

export function Asking() {
  const { prompt, seats, waiting, me, picked } = useScene();
  useEffect(() => void (prompt && focusFirstAnswer()), [prompt]);
  const complete = picked.length === prompt?.count;
  useEffect(() => void (complete && focusOn(".prompt .primary")), [complete]);
  if (!prompt) {
    const names = waiting.filter((seat) => seat !== me).map((seat) => seats[seat].name);
    return html`<p class="waiting-for">${names.length > 0 && `Waiting for ${listed(names)}`}</p>`;
  }
  const { id, text, count, to, choices } = prompt;
  const alone = seats.every(({ status }, seat) => seat === me || status === "robot");
  // Alone, a word such as "Play" would look like a button.
  const cue = count === 1 && !choices.length && html`<span class="eyebrow">Your turn </span>`;
  return html`<div class="prompt" data-prompt=${id}>
    <div class="question">
      <strong>${cue}<${Text} text=${text} /></strong>
      ${
        count > 1 &&
        html`<button
          class="button primary"
          disabled=${!complete}
          onClick=${() => answer(picked.map(pieceOf))}
        >
          ${picked.length < count ? `${picked.length} of ${count}` : to === null ? "Done" : `Pass to ${seats[to].name}`}
        </button>`
      }
      ${choices.length === 1 && html`<${Choices} prompt=${prompt} />`}
      ${alone && html`<${IconButton} name="hint" label="Hint" onClick=${() => ask({ type: "hint" })} />`}
    </div>
    ${choices.length > 1 && html`<${Choices} prompt=${prompt} />`}
  </div>`;
}

/** @param {{ prompt: Prompt }} props */
function Choices({ prompt }) {
  const { hint } = useScene();
  /** @type {(choice: string, shown: string) => unknown} */
  const button = (choice, shown) =>
    html`<button
      key=${choice}
      class="choice ${hint.includes(choice) ? "hinted" : ""}"
      aria-label="${spokenText(choice)}${hint.includes(choice) ? ", suggested" : ""}"
      onClick=${() => answer([choice])}
    >
      <${Text} text=${shown} />
    </button>`;
  return html`<div class="choices" onKeyDown=${arrowKeys(0)}>
    ${[...grouped(prompt.choices)].map(
      ([lead, choices]) =>
        html`<div class="group">
          ${lead && html`<span aria-hidden="true">${lead}</span>`}
          ${choices.map((choice) => button(choice, choice.slice(lead.length)))}
        </div>`,
    )}
  </div>`;
}

/**
 * Choices by the words before their first piece, where several share them: "Roll for {red}".
 * @param {string[]} choices
 */
function grouped(choices) {
  const leads = choices.map((choice) => choice.slice(0, Math.max(0, choice.indexOf("{"))));
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  leads.forEach((words, at) => {
    const lead = leads.indexOf(words) === leads.lastIndexOf(words) ? "" : words;
    groups.set(lead, [...(groups.get(lead) ?? []), choices[at]]);
  });
  return groups;
}
