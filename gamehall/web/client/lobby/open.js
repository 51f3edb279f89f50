// The form that opens a table, made from the game's own options.

/** @import { Game, Option, Value } from "../protocol.js" */

import { enter } from "../session/hall.js";
import { chosenRobot, RobotField, typed } from "../ui/fields.js";
import { counted } from "../ui/words.js";
import { html, useState } from "../vendor/preact.js";

const DAY = 86400;
const HALL = { least: null, most: null, values: [] };

/** @type {Option} */
const PUBLIC = {
  ...HALL,
  name: "public",
  help: "List it in the lobby",
  kind: "switch",
  default: false,
};

/** @type {Option} */
const CLOCK = {
  ...HALL,
  name: "clock",
  help: "Time for a move",
  kind: "choice",
  default: "usual",
  values: [
    { value: "usual", label: "Default" },
    { value: 0, label: "No clock" },
    ...[15, 30, 60, 120].map((value) => ({ value, label: `${value} seconds` })),
    ...[1, 2, 3, 7, 14].map((days) => ({ value: days * DAY, label: counted(days, "day") })),
  ],
};

/** @param {{ game: Game }} props */
export function OpenForm({ game }) {
  const [options, setOptions] = useState(/** @type {Record<string, Value>} */ ({}));
  const [listed, setListed] = useState(PUBLIC.default);
  const [clock, setClock] = useState(CLOCK.default);
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    enter({
      type: "open",
      game: game.name,
      options,
      public: listed,
      ...(+clock >= DAY
        ? { days: +clock / DAY }
        : { clock: clock === CLOCK.default ? null : clock }),
      robot: chosenRobot(game),
    });
  };
  return html`<form class="options" onSubmit=${submit}>
    <${OptionFields} options=${game.options} chosen=${options} set=${setOptions} />
    <${RobotField} game=${game} />
    <${Field} option=${CLOCK} value=${clock} set=${setClock} />
    <${Field} option=${PUBLIC} value=${listed} set=${setListed} />
    <button class="button primary">Open the table</button>
  </form>`;
}

/** @param {{ options: Option[], chosen: Record<string, Value>, set: (chosen: Record<string, Value>) => void }} props */
export const OptionFields = ({ options, chosen, set }) =>
  options
    .filter(
      ({ kind, values, least, most }) => kind === "switch" || values.length > 1 || least !== most,
    )
    .map(
      (option) =>
        html`<${Field}
          option=${option}
          value=${chosen[option.name] ?? option.default}
          set=${(/** @type {Value} */ value) => set({ ...chosen, [option.name]: value })}
        />`,
    );

/** @param {{ option: Option, value: Value, set: (value: Value) => void }} props */
export function Field({ option: { help, kind, least, most, values }, value, set }) {
  if (kind === "switch") {
    return html`<label class="field switch"
      >${help}<input type="checkbox" role="switch" checked=${value} onChange=${() => set(!value)}
    /></label>`;
  }
  if (kind === "number") {
    return html`<label class="field"
      >${help}<input
        type="number"
        required
        min=${least}
        max=${most}
        value=${value}
        onInput=${typed(set)}
    /></label>`;
  }
  const numbers = values.every((each) => typeof each.value === "number");
  const ordered = numbers ? [...values].sort((a, b) => +a.value - +b.value) : values;
  const wordy = values.some(({ label }) => label.length > 14);
  return html`<label class="field ${wordy ? "wordy" : ""}">
    ${help}
    <select onChange=${typed((at) => set(ordered[+at].value))}>
      ${ordered.map((each, at) => html`<option value=${at} selected=${each.value === value}>${each.label}</option>`)}
    </select>
  </label>`;
}
