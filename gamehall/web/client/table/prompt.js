// What we are asked, with its choices; or whom the table waits for.

/** @import { Offer } from "../session/offer.js" */

import { spokenText } from "../pieces/names.js";
import { Text } from "../pieces/piece.js";
import { answer } from "../session/answers.js";
import { ask } from "../session/hall.js";
import { state } from "../session/state.js";
import { IconButton } from "../ui/icons.js";
import { listed } from "../ui/words.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { NumberEntry, TextEntry } from "./entry.js";
import { arrowKeys, focusFirstAnswer, focusOn } from "./keyboard.js";
import { useScene } from "./scene.js";

/** With more seats than this to wait for, they are counted and not named. */
const MOST_NAMED = 3;

/** How long someone thinks before we may hurry them, in milliseconds. */
const PATIENCE = 30_000;

/** An event's table gives no hints, and keeps its own time. */
const casual = () => !state.sitting?.room?.table.event;

/** @param {{ step: number | null, children: unknown }} props */
export function Awaiting({ step, children }) {
  const { seats, waiting, me, clock } = useScene();
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    setSlow(false);
    const timer = setTimeout(() => setSlow(true), PATIENCE);
    return () => clearTimeout(timer);
  }, [step]);
  const others = waiting.filter((seat) => seat !== me);
  const whom =
    others.length > MOST_NAMED
      ? `${others.length} players`
      : listed(others.map((seat) => seats[seat].name));
  // When we are told of nobody, anyone may be being asked in secret.
  const person = seats.some(
    ({ status }, seat) =>
      seat !== me && status === "present" && (!waiting.length || others.includes(seat)),
  );
  return html`<div class="awaiting">
    <p class="waiting-for">${whom && `Waiting for ${whom}`}</p>
    ${children}
    ${
      slow &&
      person &&
      !clock &&
      casual() &&
      me !== null &&
      html`<button
        class="chip"
        title="Give them a minute, and then a robot stands in"
        onClick=${() => ask({ type: "hurry" })}
      >
        Hurry up
      </button>`
    }
  </div>`;
}

export function Asking() {
  const { seats, me, hint, ...scene } = useScene();
  const offer = /** @type {Offer} */ (scene.offer);
  const { endings, picked } = offer;
  useEffect(focusFirstAnswer, [offer.prompt]);
  const full = offer.several ? picked.length === offer.most : endings.some((each) => each.answer);
  useEffect(() => void (full && focusOn(".prompt .primary:enabled")), [full]);
  const midway = !offer.picking && !full && picked.length;
  useEffect(() => void (midway && focusOn(".felt .legal")), [midway]);
  const { prompt, buttons } = offer;
  const { id, text, number, writing } = prompt;
  const alone = seats.every(({ status }, seat) => seat === me || status === "robot");
  const enders = endings.map(
    ({ label, answer: given }) =>
      html`<button
        class="button primary ${given?.length === 1 && hint[0] === given[0] ? "hinted" : ""}"
        disabled=${!given}
        onClick=${() => given && answer(given)}
      >
        <span><${Text} text=${label} /></span>
      </button>`,
  );
  // One button fits beside the question. Without any, a word such as "Play" would look like one.
  const count = enders.length + buttons.length + (number || writing ? 2 : 0);
  const choices = html`<${Choices} offer=${offer}>${enders}<//>`;
  return html`<div class="prompt" data-prompt=${id}>
    <div class="question">
      <strong
        >${!count && html`<span class="eyebrow">Your turn </span>`}<${Text} text=${text}
      /></strong>
      ${count === 1 && choices}
      ${alone && casual() && html`<${IconButton} name="hint" label="Hint" onClick=${() => ask({ type: "hint" })} />`}
    </div>
    ${number && html`<${NumberEntry} key=${id} prompt=${prompt} amount=${number}>${buttons.length > 0 && choices}<//>`}
    ${writing && html`<${TextEntry} key=${id} prompt=${prompt} />`}
    ${count > 1 && !number && enders.length + buttons.length > 0 && choices}
  </div>`;
}

/** @param {{ offer: Offer, children: unknown[] }} props The children are buttons that come first. */
function Choices({ offer: { prompt, buttons }, children }) {
  const { hint } = useScene();
  /** @type {(choice: string, shown: string) => unknown} */
  const button = (choice, shown) => {
    const preview = prompt.ways?.find(
      (way) => way.choice === choice && !way.presses.length,
    )?.preview;
    const words = [
      spokenText(choice),
      preview && spokenText(preview),
      hint.includes(choice) && "suggested",
    ];
    return html`<button
      key=${choice}
      type="button"
      class="choice ${hint.includes(choice) ? "hinted" : ""}"
      aria-label=${words.filter(Boolean).join(", ")}
      onClick=${() => answer([choice])}
    >
      <${Text} text=${shown} />${preview && html` <small><${Text} text=${preview} /></small>`}
    </button>`;
  };
  const groups = grouped(buttons);
  if (children.length && !groups.has("")) groups.set("", []);
  return html`<div class="choices" onKeyDown=${arrowKeys}>
    ${[...groups].map(
      ([lead, choices]) =>
        html`<div class="group">
          ${lead ? html`<span aria-hidden="true">${lead}</span>` : children}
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
