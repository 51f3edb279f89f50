// Where an event's link leads: entering it, and how it stands.

/** @import { EventInfo, EventStandings } from "../protocol.js" */

import { PasteLink, SignUp } from "../club/joining.js";
import { Fault, useAction } from "../club/shared.js";
import { Emblem } from "../lobby/lobby.js";
import { playLink } from "../session/events.js";
import { call } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { state, tell } from "../session/state.js";
import { RuleBook, Terms } from "../table/about.js";
import { LocalCaveat } from "../table/waiting.js";
import { useDialogs } from "../ui/dialog.js";
import { Bar, feltOf } from "../ui/frame.js";
import { Icon } from "../ui/icons.js";
import { Copyable } from "../ui/share.js";
import { counted, listed, when } from "../ui/words.js";
import { html } from "../vendor/preact.js";
import { compareLink } from "./compare.js";
import { Controls, Sure } from "./organiser.js";
import { closed, kindOf, live, Missing, Progress, tenths, useEvent } from "./shared.js";
import { Standings, Tables } from "./standings.js";

export { SHEETS } from "./shared.js";

/** @typedef {{ event: EventInfo, standings?: EventStandings }} Props */

/** @param {{ id: string }} props */
export function EventPage({ id }) {
  const { event, standings, error } = useEvent(id);
  if (!event) return html`<${Missing} error=${error} />`;
  const game = state.games.find(({ name }) => name === event.game);
  return html`<${Bar} />
    <main class="event">
      <section class="hero ${feltOf(event.game)}">
        <div class="welcome">
          <p class="eyebrow">${kindOf(event)}</p>
          <h1><bdi>${event.title}</bdi></h1>
          <${Progress} event=${event} />
          <${OurPart} event=${event} standings=${standings} />
        </div>
        <${Emblem} pieces=${game?.emblem ?? []} game=${event.game} />
      </section>
      <div class="event-main">
        ${state.member?.organiser && live(event) && html`<${Controls} event=${event} />`}
        ${standings && html`<${Standings} event=${event} standings=${standings} />`}
      </div>
      <div class="event-side">
        ${standings && html`<${Tables} event=${event} tables=${standings.tables} />`}
        <${Sharing} event=${event} />
        <${Conditions} event=${event} standings=${standings} />
      </div>
    </main>`;
}

/** @param {Props} props What we can do now, and how we stand. */
function OurPart({ event, standings }) {
  const { id, kind, you, round, duplicate } = event;
  const { error, doing } = useAction();
  const enter = () => call({ type: "enter", event: id }, "event");
  const solo = kind === "solo";
  const mayEnter = you === "out" && event.state === "open";
  const mayJoin = !state.member && (mayEnter || (solo && event.state === "playing"));
  function joined() {
    dialogs.close();
    if (mayEnter) enter().catch(({ reason }) => tell(reason));
  }
  const dialogs = useDialogs({
    "Become a member": html`<p class="soft">
        Events are for members, so that your results stay yours. It takes only a name.
      </p>
      <${SignUp} label=${mayEnter ? "Join and enter" : "Join"} then=${joined} />
      <div class="stack-up apart">
        <p class="soft">
          Already a member? Where you are signed in, go to <b>Account</b> and press${" "}
          <b>Add a device</b>.
        </p>
        <${PasteLink} />
      </div>`,
    Withdraw: html`<${Sure}
      request=${{ type: "withdraw", event: id }}
      label="Yes, withdraw"
      then=${() => dialogs.close()}
    >
      ${round ? "You keep your points, and play no more. Only an organiser can let you back in." : "You can enter again until the event starts."}
    <//>`,
  });
  const compared = closed(event, round) ? round : round - 1;
  const ways = [
    mayJoin &&
      html`<button class="button primary" onClick=${dialogs.button("Become a member").onClick}>
        ${mayEnter ? "Enter" : "Play"}
      </button>`,
    state.member &&
      mayEnter &&
      html`<button class="button primary" onClick=${doing(enter)}>Enter</button>`,
    you === "play" &&
      html`<a class="button primary" href=${playLink(event)}
        >${solo ? "Play" : "Go to your table"}</a
      >`,
    duplicate &&
      compared > 0 &&
      html`<a class="button" href=${compareLink(id, compared)}>Compare the deals</a>`,
    live(event) &&
      (solo ? you === "entered" : you !== "out" && you !== "withdrawn") &&
      html`<button class="button" onClick=${dialogs.button("Withdraw").onClick}>Withdraw</button>`,
  ];
  const words = [winners(event, standings), ourPlace(event, standings), advice(event)];
  return html`<p class="pitch">${words.filter(Boolean).join(" ")}</p>
    <${Fault} error=${error} />
    ${ways.some(Boolean) && html`<div class="actions">${ways}</div>`}
    ${!(dialogs.open === "Become a member" && state.member) && dialogs.shown}`;
}

/** @param {string} name Set apart, so that its direction of writing does not spread. */
const isolated = (name) => `\u2068${name}\u2069`;

/** @type {(event: EventInfo, standings?: EventStandings) => string} */
function winners({ state }, standings) {
  const first = standings?.rows.filter(({ place, total }) => place === 1 && total > 0) ?? [];
  if (state !== "finished" || !first.length) return "";
  const names =
    first.length > 3 ? `${first.length} players` : listed(first.map(({ name }) => isolated(name)));
  return `${names} ${first.length > 1 ? "share first place" : "wins"}.`;
}

/** @type {(event: EventInfo, standings?: EventStandings) => string} */
function ourPlace(event, standings) {
  const rows = standings?.rows ?? [];
  const own = rows.find(({ member }) => member === state.member?.id);
  if (!own?.place) return "";
  const ending = { one: "st", two: "nd", few: "rd" }[
    /** @type {"one"} */ (new Intl.PluralRules("en", { type: "ordinal" }).select(own.place))
  ];
  const place = `${own.place}${ending ?? "th"} of ${rows.length}`;
  return `You ${live(event) ? "are" : "came"} ${place}, with ${tenths(own.total)} points.`;
}

/** @param {EventInfo} event */
function advice(event) {
  const { kind, you, round, rounds, duplicate } = event;
  if (!live(event)) return "";
  if (you === "withdrawn") return "You have withdrawn. An organiser can let you back in.";
  if (you === "played")
    return duplicate ? "Points move as others finish the same deals." : "Your game is over.";
  if (kind === "solo") return "Everyone gets the same deals and the same robots, and one try.";
  if (you === "play") return `Your game is at table ${event.table}.`;
  if (you === "out")
    return round
      ? "Entries have closed, but an organiser can add a member who is late."
      : "Enter, and you are taken to your table when each round starts.";
  if (round === rounds) return "";
  return `${round ? "" : "You have entered. "}Keep this page open, and it takes you to your table for round ${round + 1}.`;
}

/** @param {Props} props */
const Sharing = ({ event: { id } }) =>
  html`<section class="card-like" aria-label="Share">
    <${Copyable} label="Link to this event" text=${linkTo("event", id)} />
    <${LocalCaveat} />
    <a class="button" href=${linkTo("projector", id)} target="_blank"
      ><${Icon} name="screen" />Show on a projector</a
    >
  </section>`;

/** @param {Props} props */
function Conditions({ event, standings }) {
  const { kind, settings, minutes, pause, clock, starts, ends, round, robot } = event;
  const game = state.games.find(({ name }) => name === event.game);
  const dialogs = useDialogs({ Rules: html`<${RuleBook} game=${game} />` });
  const tables = kind === "tables";
  const facts = {
    Starts: !round && starts && when(starts * 1000),
    Closes: !tables && ends && when(ends * 1000),
    "A round lasts at most": tables && counted(minutes, "minute"),
    "Between rounds":
      tables &&
      event.rounds > 1 &&
      (pause === null ? "Until the organiser says" : counted(pause, "minute")),
    Robots: game?.levels.find((level) => level.robot === robot)?.label ?? robot,
  };
  return html`<section class="card-like conditions" aria-label="How it is played">
    <h2>How it is played</h2>
    <p class="soft">${standings?.scoring}</p>
    <div>
      <dl class="facts">
        ${Object.entries(facts).map(
          ([term, said]) =>
            said &&
            html`<div>
              <dt>${term}</dt>
              <dd>${said}</dd>
            </div>`,
        )}
      </dl>
      <${Terms} game=${game} settings=${settings} clock=${tables ? clock : undefined} />
    </div>
    ${game && html`<button class="button" onClick=${dialogs.button("Rules").onClick}><${Icon} name="rules" />Rules</button>`}
    ${dialogs.shown}
  </section>`;
}
