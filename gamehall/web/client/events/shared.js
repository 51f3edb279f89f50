// What the pages of events have in common: following one, and putting it into words.

/** @import { EventInfo, EventStandings } from "../protocol.js" */

import { SHEETS as CLUB, useRounds } from "../club/shared.js";
import { deadlineOf } from "../session/events.js";
import { ask } from "../session/hall.js";
import { state } from "../session/state.js";
import { timeLeft } from "../table/clock.js";
import { Centred, DeadEnd } from "../ui/frame.js";
import { useAnswer, useNews } from "../ui/hooks.js";
import { capitalised, counted, when } from "../ui/words.js";
import { html, useEffect, useState } from "../vendor/preact.js";

export const SHEETS = [...CLUB, "events/events.css"];

/** The seconds from which a countdown is drawn in red. */
const URGENT = 60;

/**
 * An event as it changes. A connection follows one at a time.
 * @param {string} id Or "daily".
 * @returns {{ event?: EventInfo, standings?: EventStandings, error?: string }}
 */
export function useEvent(id, withStandings = true) {
  const [event, setEvent] = useState(/** @type {EventInfo | undefined} */ (undefined));
  const [standings, setStandings] = useState(/** @type {EventStandings | undefined} */ (undefined));
  const wanted = id.toUpperCase();
  useNews("event", ({ event: told }) => {
    if (told.id === wanted || (wanted === "DAILY" && told.daily)) setEvent(told);
  });
  useNews("event_standings", setStandings);
  // Nobody stands by a projector to reload it, so a refusal is tried again.
  const round = useRounds(10);
  const [tried, retry] = useState(0);
  const request = { type: "follow", event: id, standings: withStandings };
  const { error } = useAnswer(request, "event", tried);
  useEffect(() => void (error && retry(round)), [round]);
  useEffect(() => () => state.link === "online" && ask({ type: "follow", event: null }), []);
  return { event, standings: standings?.event === event?.id ? standings : undefined, error };
}

/** @param {{ error?: string }} props In place of a page whose event has not come. */
export const Missing = ({ error }) =>
  error && state.link === "online"
    ? html`<${DeadEnd} heading="This event cannot be shown" text=${capitalised(error)}>
        <a class="button" href="#events">All events</a>
      <//>`
    : html`<${Centred}><h1>Finding the event…</h1><//>`;

/** @param {{ to: number }} props A time of the server's. */
export function Countdown({ to }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, Math.ceil((deadlineOf(to) - Date.now()) / 1000));
  return html`<time
    class="countdown ${left <= URGENT ? "urgent" : ""}"
    role="timer"
    title=${when(to * 1000)}
    >${timeLeft(left)}</time
  >`;
}

/** @param {number} points */
export const tenths = (points) => points.toFixed(1);

/** @param {EventInfo} event */
export const live = ({ state }) => state !== "finished" && state !== "cancelled";

/** @param {EventInfo} event Whether a round's games are all over. @param {number} number */
export const closed = ({ round, state }, number) =>
  number < round || (number === round && state !== "playing" && state !== "closing");

/** @param {EventInfo} event Such as "Duplicate Whist · 3 rounds". */
export const kindOf = ({ kind, game_title, duplicate, rounds }) =>
  kind === "solo"
    ? `${game_title} · solo`
    : [`${duplicate ? "Duplicate " : ""}${game_title}`, rounds && counted(rounds, "round")]
        .filter(Boolean)
        .join(" · ");

/**
 * How far an event has come, and what is awaited.
 * @param {EventInfo} event
 * @returns {{ stage: string, next?: string, time?: number | null }}
 */
export function progress({ kind, state, round, rounds, starts, ends }) {
  const solo = kind === "solo";
  const waiting = `Round ${round + 1} starts ${starts ? "in" : "when the organiser says"}`;
  return {
    open: { stage: "Open for entries", next: solo ? "Play starts in" : waiting, time: starts },
    playing: solo
      ? { stage: "Open for play", next: "Closes in", time: ends }
      : { stage: `Round ${round} of ${rounds}`, next: "Ends in", time: ends },
    closing: { stage: solo ? "Closing" : `Round ${round} of ${rounds}`, next: "Time is up" },
    between: { stage: `After round ${round} of ${rounds}`, next: waiting, time: starts },
    finished: { stage: "Finished" },
    cancelled: { stage: "Cancelled" },
  }[state];
}

/** @param {{ event: EventInfo }} props */
export function Progress({ event }) {
  const { stage, next, time } = progress(event);
  return html`<p class="progress">
    <strong role="status">${stage}</strong>
    ${next && html`<span>${next} ${time && html`<${Countdown} to=${time} />`}</span>`}
  </p>`;
}
