// The deals of the day, and our events or, for an organiser, everyone's.

/** @import { EventInfo } from "../protocol.js" */

import { Fault, Page, useRounds } from "../club/shared.js";
import { playLink } from "../session/events.js";
import { linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { feltOf } from "../ui/frame.js";
import { useAnswer } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { html } from "../vendor/preact.js";
import { Countdown, kindOf, live, progress } from "./shared.js";

export { SHEETS } from "./shared.js";

/** How many events the lobby lists. */
const FIRST = 4;

/** The answer goes to `state.events`. */
const useListing = () => useAnswer({ type: "event_list" }, "event_list", useRounds(10));

export function Events() {
  const { data, error } = useListing();
  const { events, member } = state;
  const sections = {
    "Now and next": events.filter(live),
    Earlier: events.filter((event) => !live(event)),
  };
  const organise =
    member?.organiser && html`<a class="button primary" href="#organise">New event</a>`;
  return html`<${Page} heading="Events" aside=${organise}>
    <${Fault} error=${error} />
    ${
      data &&
      !events.length &&
      html`<p class="nothing">
        ${organise ? "There are no events yet." : "You are in no event. To enter one, open the link that its organiser gives you."}
      </p>`
    }
    ${Object.entries(sections).map(
      ([heading, some]) =>
        some.length > 0 &&
        html`<section aria-label=${heading}>
          <h2>${heading}</h2>
          <ul class="list">
            ${some.map(row)}
          </ul>
        </section>`,
    )}
  <//>`;
}

/** For the lobby. */
export function InBrief() {
  useListing();
  const events = state.events.filter(live);
  return html`<section class="ours" aria-label="Events">
    <h2>Events</h2>
    <a class="chip" href="#events">${events.length > FIRST ? `All ${events.length}` : "See all"}</a>
    <ul class="list">
      ${events.slice(0, FIRST).map(row)}
    </ul>
  </section>`;
}

/** @param {EventInfo} event */
function row(event) {
  const { id, title, game, kind, you } = event;
  const { stage, next, time } = progress(event);
  const due = you === "play" && kind === "tables";
  return html`<li key=${id} class="listed ${due ? "yours" : ""}">
    <span class="badge-of ${feltOf(game)}"><${Icon} name="calendar" /></span>
    <a class="grows" href=${linkTo("event", id)}>
      <bdi>${title}</bdi>
      <small>
        ${kindOf(event)} · ${time ? html`${next} <${Countdown} to=${time} />` : stage}
        ${you === "played" && " · You have played"}
      </small>
    </a>
    ${you === "play" && html`<a class="button ${due ? "primary" : ""}" href=${playLink(event)}>Play</a>`}
  </li>`;
}
