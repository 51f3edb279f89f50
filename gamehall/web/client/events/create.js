// The form with which an organiser makes an event.

/** @import { Game, Option, Value } from "../protocol.js" */

import { Fault, Page, useAction } from "../club/shared.js";
import { Field, OptionFields } from "../lobby/open.js";
import { call } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { prefer, state } from "../session/state.js";
import { chosenRobot, RobotField, typed } from "../ui/fields.js";
import { DeadEnd } from "../ui/frame.js";
import { counted } from "../ui/words.js";
import { html, useState } from "../vendor/preact.js";

export { SHEETS } from "./shared.js";

const LONGEST_TITLE = 80;
const KINDS = {
  tables: ["Tables", "People play each other, in rounds. Robots fill the short tables."],
  solo: ["Solo", "Each plays the same deals against the same robots, in their own time."],
};

/** @type {(name: string, help: string, usual: Value, rest: Partial<Option>) => Option} */
const option = (name, help, usual, rest) => ({
  ...{ name, help, default: usual, kind: "number", least: null, most: null, values: [] },
  ...rest,
});

const DUPLICATE = option("duplicate", "Duplicate: every table gets the same deals", false, {
  kind: "switch",
});
/** In place of a game's own, since the deals that are compared must be a fixed number. */
const DEALS = option("deals", "Deals in a game", 4, { least: 1, most: 32 });
const SCHEDULE = [
  option("rounds", "Rounds", 3, { least: 1, most: 20 }),
  option("minutes", "Minutes for a round, at most", 30, { least: 1, most: 240 }),
  option("pause", "Between rounds", 2, {
    kind: "choice",
    values: [
      { value: "told", label: "Until I say" },
      ...[1, 2, 5, 10, 15, 30].map((value) => ({ value, label: counted(value, "minute") })),
    ],
  }),
  option("clock", "Time for a move", 45, {
    kind: "choice",
    values: [15, 30, 45, 60, 120, 300].map((value) => ({ value, label: `${value} seconds` })),
  }),
];

export function Organise() {
  const { games, member, preferences } = state;
  if (!member?.organiser)
    return html`<${DeadEnd}
      heading="Only an organiser can make an event"
      text="Whoever runs this hall names its organisers, from among its members."
    />`;
  const game = games.find(({ name }) => name === preferences.game) ?? games.at(0);
  return html`<${Page} heading="New event">${game && html`<${Form} game=${game} />`}<//>`;
}

/** @param {string} typed A date and time of this device's zone, or nothing. */
const secondsOf = (typed) => (typed ? new Date(typed).getTime() / 1000 : null);

/** @param {{ game: Game }} props */
function Form({ game }) {
  const [terms, setTerms] = useState({ title: "", kind: "tables", starts: "", closes: "" });
  const [schedule, setSchedule] = useState(/** @type {Record<string, Value>} */ ({}));
  // These are kept by game, as one game's options mean nothing to another.
  const [settings, setSettings] = useState(
    /** @type {Record<string, Record<string, Value>>} */ ({}),
  );
  const [duplicates, setDuplicates] = useState(/** @type {Record<string, Value>} */ ({}));
  const { error, doing } = useAction();
  /** @param {keyof typeof terms} name */
  const bound = (name) => ({
    value: terms[name],
    onInput: typed((value) => setTerms({ ...terms, [name]: value })),
  });
  const solo = terms.kind === "solo";
  const dealt = game.options.some(({ name }) => name === DEALS.name);
  const duplicate = solo || (duplicates[game.name] ?? dealt);
  const fixed = dealt && duplicate;
  const options = game.options.map((each) => (fixed && each.name === DEALS.name ? DEALS : each));
  const chosen = { ...(fixed && { deals: DEALS.default }), ...settings[game.name] };
  async function create() {
    const timing = SCHEDULE.map(({ name, default: usual }) => [name, schedule[name] ?? usual]);
    const { event } = await call(
      {
        type: "create_event",
        ...{ title: terms.title, kind: terms.kind, game: game.name, robot: chosenRobot(game) },
        ...{ options: chosen, duplicate, starts: secondsOf(terms.starts) },
        ...(solo
          ? { closes: secondsOf(terms.closes) }
          : Object.fromEntries(timing.map(([name, is]) => [name, is === "told" ? null : +is]))),
      },
      "event",
    );
    location.replace(linkTo("event", event.id));
  }
  /** @type {(name: "starts" | "closes", label: string, note?: string) => unknown} */
  const date = (name, label, note) =>
    html`<label class="field dated">
      <span>${label} ${note && html`<small>${note}</small>`}</span>
      <input type="datetime-local" max="9999-12-31T23:59" required=${!note} ...${bound(name)} />
    </label>`;
  return html`<form class="organise" onSubmit=${doing(create)}>
    <label class="field"
      >Title<input required autocomplete="off" maxlength=${LONGEST_TITLE} ...${bound("title")}
    /></label>
    <div class="kinds" role="radiogroup" aria-label="Kind">
      ${Object.entries(KINDS).map(
        ([kind, [label, about]]) =>
          html`<label>
            <input
              type="radio"
              name="kind"
              ...${bound("kind")}
              value=${kind}
              checked=${kind === terms.kind}
            />
            <strong>${label}</strong><small>${about}</small>
          </label>`,
      )}
    </div>
    <section class="card-like options" aria-label="The game">
      <h2>The game</h2>
      <label class="field">
        Game
        <select value=${game.name} onChange=${typed((name) => prefer({ game: name }))}>
          ${state.games.map(({ name, title }) => html`<option value=${name}>${title}</option>`)}
        </select>
      </label>
      ${!solo && html`<${Field} option=${DUPLICATE} value=${duplicate} set=${(/** @type {Value} */ on) => setDuplicates({ ...duplicates, [game.name]: on })} />`}
      <${OptionFields}
        key=${game.name}
        options=${options}
        chosen=${settings[game.name] ?? {}}
        set=${(/** @type {Record<string, Value>} */ all) => setSettings({ ...settings, [game.name]: all })}
      />
      <${RobotField} key="robots of ${game.name}" game=${game} />
    </section>
    <section class="card-like options" aria-label="The times">
      <h2>The times</h2>
      ${date("starts", "Starts", `Leave it empty to start ${solo ? "at once" : "when you say"}.`)}
      ${solo ? date("closes", "Closes") : html`<${OptionFields} options=${SCHEDULE} chosen=${schedule} set=${setSchedule} />`}
    </section>
    <${Fault} error=${error} />
    <button class="button primary">Make the event</button>
  </form>`;
}
