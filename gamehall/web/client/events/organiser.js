// Running an event.

/** @import { EventInfo, EventRow, Request } from "../protocol.js" */

import { Fault, useAction } from "../club/shared.js";
import { call } from "../session/hall.js";
import { tell } from "../session/state.js";
import { useDialogs } from "../ui/dialog.js";
import { LONGEST_NAME, typed } from "../ui/fields.js";
import { html, useState } from "../vendor/preact.js";
import { tenths } from "./shared.js";

const LONGEST_REASON = 200;

/** @param {{ event: EventInfo }} props */
export function Controls({ event }) {
  const { id, kind, state, round, ends } = event;
  const then = () => dialogs.close();
  const solo = kind === "solo";
  // The round is that of the moment when the question was put, though another may start meanwhile.
  const [asked, setAsked] = useState(round);
  /** @type {ReturnType<typeof useDialogs<"Add a player" | "End the round" | "End the event">>} */
  const dialogs = useDialogs({
    "Add a player": html`<${Admit} event=${event} then=${then} />`,
    "End the round": html`<${Sure}
      request=${{ type: "end_round", event: id, round: asked }}
      label="Yes, end round ${asked}"
      then=${then}
      >Robots finish the games that are still being played, as when time is up.<//
    >`,
    "End the event": html`<${Sure}
      request=${{ type: "end_event", event: id }}
      label=${round ? "Yes, end it" : "Yes, cancel it"}
      then=${then}
      >${round ? "Play stops now, and the standings become final." : "Nothing has been played, so the event is cancelled."}
      ${" "}This cannot be undone.<//
    >`,
  });
  /** @type {(title: Parameters<typeof dialogs.button>[0], look?: string) => unknown} */
  function opener(title, look = "") {
    const open = () => {
      setAsked(round);
      dialogs.button(title).onClick();
    };
    return html`<button class="button ${look}" onClick=${open}>${title}</button>`;
  }
  const [more, seconds] = solo ? ["a day", 86400] : ["5 minutes", 300];
  return html`<section class="card-like" aria-label="Organiser">
    <p class="eyebrow">Organiser</p>
    <div class="actions">
      ${
        (state === "open" || state === "between") &&
        html`<${Order}
          look="primary"
          request=${{ type: "start_round", event: id, round: round + 1 }}
          >${solo ? "Start now" : `Start round ${round + 1}`}<//
        >`
      }
      ${
        state === "playing" &&
        html`<${Order}
          request=${{ type: "extend_round", event: id, round, ends: (ends ?? 0) + seconds }}
          >Add ${more}<//
        >`
      }
      ${!solo && opener("Add a player")} ${state === "playing" && !solo && opener("End the round")}
      ${opener("End the event", "danger")}
    </div>
    <p class="soft small-print">To withdraw someone or correct a result, press their name.</p>
    ${dialogs.shown}
  </section>`;
}

/** @param {{ request: Request, look?: string, children: unknown }} props A button that asks nothing more. */
export function Order({ request, look = "", children }) {
  const { doing } = useAction();
  /** @param {MouseEvent} event The second half of a double click would repeat it, or press what has taken its place. */
  const send = (event) =>
    event.detail > 1 ||
    doing(() => call(request, "event").catch(({ reason }) => tell(reason)))(event);
  return html`<button class="button ${look}" onClick=${send}>${children}</button>`;
}

/** @typedef {{ request: Request, label: string, then: () => void, children: unknown }} Asking */

/** @param {Asking & { look?: string }} props */
function Form({ request, label, then, look = "primary", children }) {
  const { error, doing } = useAction();
  return html`<form class="stack-up" onSubmit=${doing(() => call(request, "event").then(then))}>
    ${children}
    <${Fault} error=${error} />
    <button class="button ${look}">${label}</button>
  </form>`;
}

/** @param {Asking} props */
export const Sure = ({ children, ...asking }) =>
  html`<${Form} look="danger" ...${asking}><p>${children}</p><//>`;

/** @param {{ event: EventInfo, then: () => void }} props */
function Admit({ event, then }) {
  const [name, setName] = useState("");
  return html`<${Form} request=${{ type: "admit", event: event.id, name }} label="Add" then=${then}>
    <p class="soft">
      They must be a member.${" "}
      ${event.round > 0 && "They take a robot's seat in a round that is being played, if there is one, and score 0 for the rounds that they missed."}
    </p>
    <label class="field"
      >Member's name
      <input
        required
        autofocus
        autocomplete="off"
        maxlength=${LONGEST_NAME}
        value=${name}
        onInput=${typed(setName)}
      />
    </label>
  <//>`;
}

/** @param {{ event: EventInfo, row: EventRow, round: number, then: () => void }} props */
export function Correct({ event, row, round, then }) {
  const score = row.rounds[round - 1];
  const [points, setPoints] = useState(score ? tenths(score.points) : "");
  const [undoing, setUndoing] = useState(false);
  const [reason, setReason] = useState("");
  const fields = { member: row.member, round, points: undoing ? null : +points, reason };
  return html`<${Form}
    request=${{ type: "correct", event: event.id, ...fields }}
    label="Correct round ${round}"
    then=${then}
  >
    ${
      score?.corrected &&
      html`<label class="field switch"
        >Go back to the points as played
        <input
          type="checkbox"
          role="switch"
          checked=${undoing}
          onChange=${() => setUndoing(!undoing)}
        />
      </label>`
    }
    ${
      !undoing &&
      html`<label class="field"
        >Points, from 0 to 100
        <input
          type="number"
          required
          min="0"
          max="100"
          step="any"
          value=${points}
          onInput=${typed(setPoints)}
        />
      </label>`
    }
    <label class="field"
      >Reason, which everyone sees
      <input
        required
        autocomplete="off"
        maxlength=${LONGEST_REASON}
        value=${reason}
        onInput=${typed(setReason)}
      />
    </label>
  <//>`;
}
