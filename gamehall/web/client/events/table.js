// What an event adds to its tables: the round's time, and the way back.

import { playLink } from "../session/events.js";
import { comeBack } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { Clock } from "../table/clock.js";
import { DeadEnd } from "../ui/frame.js";
import { capitalised } from "../ui/words.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Countdown, useEvent } from "./shared.js";

export { SHEETS } from "./shared.js";

/** Seconds for which a result is shown before the standings. */
const LINGER = 15;

/** @param {{ id: string }} props For the bar. */
export function RoundTime({ id }) {
  const { event } = useEvent(id, false);
  if (!event) return null;
  const { title, kind, round, rounds, ends } = event;
  const timed = event.state === "playing" && ends;
  return html`<span class="round-time">
    <bdi class="roomy">${title}</bdi>
    ${kind === "tables" && html`<span class="roomy">Round ${round} of ${rounds}</span>`}
    ${timed && html`<span><${Countdown} to=${ends} /><span class="roomy"> left</span></span>`}
  </span>`;
}

/** @param {{ id: string }} props In place of a table that we have been sent from, or have no seat at. */
export function Away({ id }) {
  const { event } = useEvent(id, false);
  const { barred } = state;
  const link = event?.you === "play" && playLink(event);
  const back = () => (location.href === link ? comeBack() : location.replace(link || ""));
  return html`<${DeadEnd}
    heading=${barred ? "You are not at the table" : "This table is an event's"}
    text=${capitalised(barred?.reason ?? "only those who were drawn for it can sit there.")}
  >
    ${link && html`<button class="button primary" onClick=${back}>Go to your table</button>`}
    <a class="button" href=${linkTo("event", id)}>See the event</a>
  <//>`;
}

/** @param {{ id: string }} props Under a result. Any press or key means that we are still looking. */
export function Returning({ id }) {
  const [deadline, setDeadline] = useState(
    /** @type {number | null} */ (Date.now() + LINGER * 1000),
  );
  useEffect(() => {
    const timer = setTimeout(() => location.replace(linkTo("event", id)), LINGER * 1000);
    const listening = new AbortController();
    const stay = () => {
      clearTimeout(timer);
      listening.abort();
      setDeadline(null);
    };
    for (const type of ["click", "keyup"]) addEventListener(type, stay, listening);
    return stay;
  }, []);
  return (
    deadline &&
    html`<p class="hurried soft">
      The standings in <${Clock} deadline=${deadline} seconds=${LINGER} />${" "}
      <button class="chip">Stay</button>
    </p>`
  );
}
