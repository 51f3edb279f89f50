// The score sheet, and the last trick.

/** @import { Seat, View } from "../protocol.js" */

import { spoken } from "../pieces/names.js";
import { Piece, Text } from "../pieces/piece.js";
import { Names } from "../ui/avatar.js";
import { figure } from "../ui/words.js";
import { html, useEffect, useRef } from "../vendor/preact.js";

/**
 * The seats that score together: the teams if partners' scores agree, or else each seat alone.
 * @param {View} view
 * @param {Seat[]} seats
 */
export function sidesOf({ teams, scores }, seats) {
  const shared = teams.every((team) =>
    scores.every((row) => team.every((seat) => row[seat] === row[team[0]])),
  );
  const sides =
    shared && teams.flat().length === seats.length ? teams : seats.map((_, seat) => [seat]);
  return sides.map((side) => ({
    seat: side[0],
    name: side.map((seat) => seats[seat].name).join(" & "),
    people: side.map((seat) => seats[seat]),
  }));
}

/**
 * Scores that follow one another under one label share a row. A seat's reasons are its lines.
 * @param {View} view
 */
function rowsOf({ scores, score_notes }) {
  /** @type {{ label: string, first: number, points: number[], lines: string[][] }[]} */
  const rows = [];
  scores.forEach((points, at) => {
    const { label = "", reasons = [] } = score_notes[at] ?? {};
    if (!label || label !== rows.at(-1)?.label) {
      rows.push({ label, first: at, points: points.map(() => 0), lines: points.map(() => []) });
    }
    const row = rows[rows.length - 1];
    points.forEach((gain, seat) => (row.points[seat] += gain));
    reasons.forEach((reason, seat) => row.lines[seat].push(...reason.split("\n").filter(Boolean)));
  });
  return rows;
}

/** @param {{ name: string, lines: string[] }} props */
function Reasons({ name, lines }) {
  if (lines.length === 1) return html`<p><bdi>${name}</bdi>: <${Text} text=${lines[0]} /></p>`;
  return html`<p><bdi>${name}</bdi>:</p>
    <ul>
      ${lines.map((line) => html`<li><${Text} text=${line} /></li>`)}
    </ul>`;
}

/** @param {{ view: View, seats: Seat[], jump?: (row: number) => void }} props */
export function ScoreSheet({ view, seats, jump }) {
  const sides = sidesOf(view, seats);
  const sheet = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(
    () => void sheet.current?.scrollTo(0, sheet.current.scrollHeight),
    [view.scores.length],
  );
  return html`<div class="sheet" ref=${sheet} tabindex="0" role="group" aria-label="Score sheet">
    <table style=${{ "--sides": sides.length }}>
      <thead>
        <tr>
          <th scope="col">#</th>
          ${sides.map(({ name, people }) => html`<th scope="col" title=${name}><${Names} people=${people} between=" & " /></th>`)}
        </tr>
      </thead>
      <tbody>
        ${rowsOf(view).map(({ label, points: row, lines, first }, at) => {
          const told = sides.filter(({ seat }) => lines[seat].length);
          const title = label ? html`<${Text} text=${label} />` : at + 1;
          return html`<tr class=${at % 2 ? "" : "odd"}>
              <th scope="row">
                ${jump ? html`<button class="jump" onClick=${() => jump(first)}>${title}</button>` : title}
              </th>
              ${sides.map(({ seat }) => html`<td class=${row[seat] ? "" : "soft"}>${figure(row[seat])}</td>`)}
            </tr>
            ${
              told.length > 0 &&
              html`<tr class="reasons ${at % 2 ? "" : "odd"}">
                <td colspan=${sides.length + 1}>
                  ${told.map(({ seat, name }) => html`<${Reasons} name=${name} lines=${lines[seat]} />`)}
                </td>
              </tr>`
            }`;
        })}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" aria-label="Total">Σ</th>
          ${sides.map(({ seat }) => html`<td>${figure(view.totals[seat] ?? 0)}</td>`)}
        </tr>
      </tfoot>
    </table>
  </div>`;
}

/** @param {{ view: View, seats: Seat[] }} props */
export function LastTrick({ view: { last_trick: trick }, seats }) {
  if (!trick) return null;
  return html`<section class="last-trick">
    <h2>Last trick</h2>
    <ol>
      ${trick.cards.map((card, at) => {
        const seat = trick.seats?.[at] ?? (trick.leader + at) % seats.length;
        const took = seat === trick.taker;
        return html`<li class=${took ? "took" : ""}>
          <span role="img" aria-label="${spoken(card)}${took ? ", took the trick" : ""}"
            ><${Piece} piece=${card}
          /></span>
          <bdi>${seats[seat].name}</bdi>
        </li>`;
      })}
    </ol>
  </section>`;
}
