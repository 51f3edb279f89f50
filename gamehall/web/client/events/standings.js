// An event's standings, its corrections and its tables.

/** @import { Correction, EventInfo, EventRow, EventStandings, EventTable, RoundScore } from "../protocol.js" */

import { linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { Dialog } from "../ui/dialog.js";
import { Download } from "../ui/download.js";
import { typed } from "../ui/fields.js";
import { useMedia } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { counted } from "../ui/words.js";
import { html, useState } from "../vendor/preact.js";
import { Entrant } from "./entrant.js";
import { tenths } from "./shared.js";

/** With more entrants than this, one can be searched for. */
const MANY = 24;
/** With more tables than this, they are listed only when asked for. */
const FEW_TABLES = 6;

/** @param {{ event: EventInfo, standings: EventStandings }} props */
export function Standings({ event, standings: { rows, corrections, ties } }) {
  const [sought, seek] = useState("");
  const [chosen, choose] = useState("");
  const roomy = useMedia("(min-width: 560px)");
  const found = rows.filter(({ name }) => plain(name).includes(plain(sought)));
  const entrant = rows.find(({ member }) => member === chosen);
  const heading = event.round ? "Standings" : counted(rows.length, "entrant");
  return html`<section aria-label="Standings">
    <div class="page-head">
      <h2>${heading}</h2>
      ${
        event.round > 0 &&
        html`<${Download}
          class="button"
          href="api/events/${event.id}.csv"
          download="event-${event.id}.csv"
          ><${Icon} name="download" />CSV<//
        >`
      }
    </div>
    ${rows.length > MANY && html`<input type="search" aria-label="Find a name" placeholder="Find a name" value=${sought} onInput=${typed(seek)} />`}
    ${
      !found.length
        ? html`<p class="nothing">
            ${rows.length ? "Nobody has that name." : event.round ? "Nobody has played." : "Nobody has entered."}
          </p>`
        : event.round
          ? html`<${Ranks} event=${event} rows=${found} most=${roomy ? 6 : 3} choose=${choose} />
              <p class="soft small-print">${ties} Press a name for its games.</p>`
          : html`<${Names} rows=${found} choose=${state.member?.organiser && choose} />`
    }
    ${
      corrections.length > 0 &&
      html`<h3>Corrections</h3>
        <${Corrections} corrections=${corrections} />`
    }
    ${
      entrant &&
      html`<${Dialog} title=${entrant.name} onClose=${() => choose("")}>
        <${Entrant} event=${event} row=${entrant} />
      <//>`
    }
  </section>`;
}

/** @param {string} name */
const plain = (name) => name.normalize("NFKD").replace(/\p{M}/gu, "").trim().toLowerCase();

/** @typedef {(member: string) => void} Choose */

/** @param {{ row: EventRow, choose?: Choose }} props */
function Name({ row: { member, name, withdrawn }, choose }) {
  const words = html`<bdi>${name}</bdi>${withdrawn && html`<small>withdrawn</small>`}`;
  return choose
    ? html`<button class="entrant" onClick=${() => choose(member)}>${words}</button>`
    : html`<span class="entrant">${words}</span>`;
}

/** @param {{ rows: EventRow[], choose?: Choose }} props Before anyone has a score. */
export const Names = ({ rows, choose }) =>
  html`<ul class="names">
    ${rows.map(
      (row) =>
        html`<li key=${row.member} aria-current=${row.member === state.member?.id}>
          <${Name} row=${row} choose=${choose} />
        </li>`,
    )}
  </ul>`;

/**
 * @param {{ event: EventInfo, rows: EventRow[], most: number, choose?: Choose }} props The latest
 *   rounds are shown, up to `most` of them.
 */
export function Ranks({ event, rows, most, choose }) {
  const count = event.rounds > 1 ? Math.min(most, event.round) : 0;
  const rounds = Array.from({ length: count }, (_, at) => event.round - count + at);
  return html`<table class="ranks placings">
    <thead>
      <tr>
        <th><abbr title="Place">#</abbr></th>
        <th>Name</th>
        ${rounds.map((at) => html`<th><abbr title="Round ${at + 1}">R${at + 1}</abbr></th>`)}
        <th class="roomy">Wins</th>
        <th>Points</th>
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr key=${row.member} aria-current=${row.member === state.member?.id}>
            <td>
              <span class="rank" data-place=${row.total ? row.place : null}>${row.place}</span>
            </td>
            <th scope="row"><${Name} row=${row} choose=${choose} /></th>
            ${rounds.map((at) => html`<td><${Points} score=${row.rounds[at]} /></td>`)}
            <td class="roomy">${row.place && +row.wins.toFixed(2)}</td>
            <td><${Total} row=${row} bare=${count < event.round} /></td>
          </tr>`,
      )}
    </tbody>
  </table>`;
}

const CORRECTED = html`<abbr class="corrected" title="Corrected">*</abbr>`;
const AWAITED = html`<abbr title="No result yet">…</abbr>`;

/** @param {{ score?: RoundScore | null }} props */
function Points({ score }) {
  if (!score) return AWAITED;
  if (score.absent) return html`<abbr title="Absent">abs</abbr>`;
  return html`${tenths(score.points)}${score.corrected && CORRECTED}`;
}

/** @param {{ row: EventRow, bare: boolean }} props Whether some rounds are not shown beside it. */
const Total = ({ row: { place, total, rounds }, bare }) =>
  place
    ? html`<b>${tenths(total)}</b>${bare && rounds.some((each) => each?.corrected) && CORRECTED}`
    : AWAITED;

/** @param {{ corrections: Correction[] }} props */
export const Corrections = ({ corrections }) =>
  html`<ul class="corrections">
    ${corrections.map(
      ({ round, name, points, reason, by }) =>
        html`<li>
          <b><bdi>${name}</bdi></b
          >, round ${round}:${" "}
          ${points === null ? "back to the points as played" : `set to ${tenths(points)}`} by${" "}
          <bdi>${by}</bdi>. <q><bdi>${reason}</bdi></q>
        </li>`,
    )}
  </ul>`;

/** @param {{ tables: EventTable[] }} props */
export const tablesDone = ({ tables }) =>
  `${tables.filter(({ finished }) => finished).length} of ${counted(tables.length, "table")} finished`;

/** @param {{ event: EventInfo, tables: EventTable[] }} props */
export const Tables = ({ event, tables }) =>
  tables.length > 0 &&
  html`<section class="card-like" aria-label="Tables">
    <h2>Round ${event.round}</h2>
    <details open=${tables.length <= FEW_TABLES}>
      <summary>${tablesDone({ tables })}</summary>
      <ul class="list">
        ${tables.map(
          ({ number, names, finished, code }) =>
            html`<li key=${number} class="drawn ${number === event.table ? "yours" : ""}">
              <span class="grows">
                Table ${number} ${finished && html`<span class="outcome">Finished</span>`}
                <small>
                  ${names.map((name, at) => html`${at > 0 && ", "}${name === null ? html`<i>a robot</i>` : html`<bdi>${name}</bdi>`}`)}
                </small>
              </span>
              ${code && !finished && event.you !== "play" && html`<a class="button" href=${linkTo("watch", code)} aria-label="Watch table ${number}">Watch</a>`}
            </li>`,
        )}
      </ul>
    </details>
  </section>`;
