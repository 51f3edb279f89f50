// The standings for a room to read: as large as they can be, and a page at a time if need be.

/** @import { EventInfo, EventStandings } from "../protocol.js" */

import { QrCode } from "../club/qr.js";
import { useRounds } from "../club/shared.js";
import { linkTo } from "../session/route.js";
import { feltOf } from "../ui/frame.js";
import { useAnswer, useMedia } from "../ui/hooks.js";
import { Icon, IconButton } from "../ui/icons.js";
import { counted } from "../ui/words.js";
import { html, useEffect, useMemo } from "../vendor/preact.js";
import { SHEETS as EVENTS, kindOf, live, Missing, Progress, useEvent } from "./shared.js";
import { Corrections, Names, Ranks, tablesDone } from "./standings.js";

export const SHEETS = [...EVENTS, "events/projector.css"];

/** Seconds for which a page is shown. */
const PAGE_TIME = 10;
/** A column's rows: never sized for fewer than the first, nor longer than the second. */
const [SHORTEST, LONGEST] = [8, 17];
/** By the number of columns, how many of the latest rounds each has room for. */
const ROUNDS = [0, 6, 3, 1];
const LONG_TITLE = 28;
const [MOST_NAMES, MOST_CORRECTIONS] = [48, 2];

/** @param {{ id: string }} props */
export function Projector({ id }) {
  const { event, standings, error } = useEvent(id);
  const turns = useRounds(PAGE_TIME);
  // When a round ends, the leaders come first.
  const turn = turns - useMemo(() => turns, [event?.state]);
  useAwake();
  if (!event || !standings) return html`<${Missing} error=${error} />`;
  const { corrections, tables, ties } = standings;
  const { documentElement: page } = document;
  const fill = () =>
    document.fullscreenElement ? document.exitFullscreen() : page.requestFullscreen();
  return html`<main class="projector ${feltOf(event.game)}">
    <header>
      <div>
        <p class="eyebrow">
          ${kindOf(event)}${tables.length > 0 && ` · ${tablesDone({ tables })}`}
        </p>
        <h1 class=${event.title.length > LONG_TITLE ? "long" : ""}><bdi>${event.title}</bdi></h1>
      </div>
      <${Progress} event=${event} />
    </header>
    <${event.round ? Columns : Entering} event=${event} standings=${standings} turn=${turn} />
    <footer>
      <div class="grows">
        <${Corrections} corrections=${pageOf(corrections, MOST_CORRECTIONS, turn)} />
        ${event.round > 0 && html`<p class="soft">${ties}</p>`}
      </div>
      ${document.fullscreenEnabled && html`<${IconButton} name="screen" label="Full screen" onClick=${fill} />`}
      <a class="round" href=${linkTo("event", event.id)} aria-label="Close" title="Close"
        ><${Icon} name="close"
      /></a>
    </footer>
  </main>`;
}

/** Keep the screen on, where the browser can. */
function useAwake() {
  useEffect(() => {
    /** @type {Promise<WakeLockSentinel | null> | undefined} */
    let lock;
    const hold = () => (lock = navigator.wakeLock?.request().catch(() => null));
    hold();
    document.addEventListener("visibilitychange", hold);
    return () => {
      document.removeEventListener("visibilitychange", hold);
      lock?.then((held) => held?.release());
    };
  }, []);
}

/** @type {<T>(all: T[], size: number, turn: number) => T[]} The pages take turns. */
function pageOf(all, size, turn) {
  const start = (turn % Math.ceil(all.length / size)) * size;
  return all.slice(start, start + size);
}

/** @typedef {{ event: EventInfo, standings: EventStandings, turn: number }} Props */

/** @param {Props} props */
function Columns({ event, standings: { rows }, turn }) {
  const across = useMedia("(min-aspect-ratio: 3/2)") ? 3 : 2;
  const most = useMedia("(orientation: portrait)") ? 1 : across;
  const count = Math.min(most, Math.ceil(rows.length / 12)) || 1;
  const pages = Math.ceil(rows.length / (count * LONGEST)) || 1;
  const length = Math.ceil(rows.length / (count * pages));
  const shown = pageOf(rows, count * length, turn);
  const columns = Array.from({ length: count }, (_, at) =>
    shown.slice(at * length, (at + 1) * length),
  );
  return html`<div
      class="wall"
      style=${{ "--rows": Math.max(length, SHORTEST), "--columns": count }}
    >
      ${columns.map((some) => some.length > 0 && html`<${Ranks} event=${event} rows=${some} most=${ROUNDS[most > 1 ? count : 2]} />`)}
    </div>
    ${pages > 1 && html`<p class="paging">Page ${(turn % pages) + 1} of ${pages}</p>`}`;
}

/** @param {{ id: string }} props */
function Invitation({ id }) {
  const page = location.origin + location.pathname;
  const { data } = useAnswer({ type: "event_link", event: id, page }, "event_link");
  return html`<section>
    <h2>Scan to enter</h2>
    ${data && html`<${QrCode} rows=${data.qr} />`}
    <p class="address">${page}<wbr />#event=${id}</p>
  </section>`;
}

/** @param {Props} props */
const Entering = ({ event, standings: { rows }, turn }) =>
  html`<div class="entering">
    ${live(event) && html`<${Invitation} id=${event.id} />`}
    <section>
      <h2>${counted(rows.length, "entrant")}</h2>
      <${Names} rows=${pageOf(rows, MOST_NAMES, turn)} />
    </section>
  </div>`;
