// A duplicate round's deals, each beside everyone who held the same cards.

/** @import { Comparison, EventInfo, EventRow, Holder } from "../protocol.js" */

import { Fault, Page } from "../club/shared.js";
import { forShow, spoken } from "../pieces/names.js";
import { Piece } from "../pieces/piece.js";
import { details, linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { typed } from "../ui/fields.js";
import { feltOf } from "../ui/frame.js";
import { useAnswer } from "../ui/hooks.js";
import { figure } from "../ui/words.js";
import { html, useState } from "../vendor/preact.js";
import { closed, Missing, tenths, useEvent } from "./shared.js";

export { SHEETS } from "./shared.js";

/** How many holders a deal lists until all are asked for. */
const FIRST = 6;

/** @type {(event: string, round: number, member?: string) => string} */
export const compareLink = (event, round, member) =>
  `${linkTo("compare", event)}&round=${round}${member ? `&member=${member}` : ""}`;

/** @param {{ id: string }} props */
export function Compare({ id }) {
  const { event, standings, error } = useEvent(id);
  if (!event || !standings) return html`<${Missing} error=${error} />`;
  const round = Math.trunc(Number(details().get("round"))) || 1;
  const played = standings.rows.filter(({ rounds }) => rounds[round - 1]?.match);
  const wanted = details().get("member") ?? state.member?.id;
  const whose = played.find(({ member }) => member === wanted) ?? played.at(0);
  const rounds = Array.from({ length: event.round }, (_, at) => at + 1);
  const back = html`<a class="button" href=${linkTo("event", event.id)}>See the event</a>`;
  return html`<${Page} heading="The deals" aside=${back}>
    <p class="soft of-event"><bdi>${event.title}</bdi></p>
    <div class="choosing">
      ${
        whose &&
        html`<label class="field">
          The seat of
          <select
            value=${whose.member}
            onChange=${typed((member) => location.replace(compareLink(event.id, round, member)))}
          >
            ${played
              .sort((a, b) => a.name.localeCompare(b.name))
              .map(({ member, name }) => html`<option value=${member}>${name}</option>`)}
          </select>
        </label>`
      }
      ${
        event.rounds > 1 &&
        html`<nav class="periods" aria-label="Rounds">
          ${rounds
            .filter((each) => closed(event, each))
            .map(
              (each) =>
                html`<a
                  class="chip"
                  href=${compareLink(event.id, each, whose?.member)}
                  aria-current=${each === round}
                  >Round ${each}</a
                >`,
            )}
        </nav>`
      }
    </div>
    <${Deals} key="${round} ${whose?.member}" event=${event} round=${round} whose=${whose} />
  <//>`;
}

/** @param {{ event: EventInfo, round: number, whose?: EventRow }} props */
function Deals({ event, round, whose }) {
  const request = { type: "compare", event: event.id, round, member: whose?.member };
  /** @type {{ data?: Comparison, error?: string }} */
  const { data, error } = useAnswer(request, "comparison", closed(event, round));
  if (!data) return html`<${Fault} error=${error} />`;
  const { deals, holders, seat } = data;
  if (!holders.length) return html`<p class="nothing">No game of this round was finished.</p>`;
  /** @type {(holder: Holder, step: number) => string} */
  const replay = ({ match }, step) => `${linkTo("replay", match)}&step=${step + 1}&near=${seat}`;
  const whole = holders.map((holder) => ({
    holder,
    score: holder.scores.reduce((sum, score) => sum + score),
    points: holder.mean,
    link: replay(holder, 0),
  }));
  return html`${
    deals.length > 1 &&
    html`<${Sheet}
      label=${event.rounds > 1 ? `All of round ${round}` : "All the deals"}
      lines=${whole}
      whose=${whose}
    />`
  }
  ${deals.map(({ label, hand }, at) => {
    const lines = holders.map((holder) => ({
      holder,
      score: holder.scores[at],
      points: holder.points[at],
      link: replay(holder, holder.steps[at]),
    }));
    return html`<${Sheet} label=${label} lines=${lines} whose=${whose}>
      ${hand.length > 0 && html`<${Hand} pieces=${hand} game=${event.game} />`}
    <//>`;
  })}`;
}

/** @param {{ pieces: string[], game: string }} props */
const Hand = ({ pieces, game }) =>
  html`<ul class="held ${feltOf(game)}" aria-label="The hand dealt">
    ${[...pieces].sort(forShow(pieces)).map(
      (piece) =>
        html`<li>
          <span role="img" aria-label=${spoken(piece)}
            ><${Piece} piece=${piece} game=${game}
          /></span>
        </li>`,
    )}
  </ul>`;

/** @typedef {{ holder: Holder, score: number, points: number, link: string }} Line */

/** @param {{ label: string, lines: Line[], whose?: EventRow, children?: unknown }} props */
function Sheet({ label, lines, whose, children }) {
  const [all, showAll] = useState(false);
  /** @param {Line} line */
  const own = ({ holder }) => whose && holder.member === whose.member;
  const shown = [...lines]
    .sort((a, b) => b.points - a.points)
    .filter((line, at) => all || at < FIRST || own(line));
  return html`<section class="card-like" aria-label=${label}>
    <h2>${label}</h2>
    ${children}
    <table class="ranks holders">
      <thead>
        <tr>
          <th>Played by</th>
          <th>Score</th>
          <th>Points</th>
          <td></td>
        </tr>
      </thead>
      <tbody>
        ${shown.map(
          (line) =>
            html`<tr key=${line.holder.match} aria-current=${own(line)}>
              <th scope="row" class=${line.holder.member ? "" : "soft"}>
                <bdi>${line.holder.name}</bdi>
              </th>
              <td>${figure(line.score)}</td>
              <td>
                <span class="share" style=${{ "--share": `${line.points}%` }} /><b
                  >${tenths(line.points)}</b
                >
              </td>
              <td>
                <a
                  class="chip"
                  href=${line.link}
                  target="_blank"
                  aria-label="Replay: ${line.holder.name}"
                  >Replay</a
                >
              </td>
            </tr>`,
        )}
      </tbody>
    </table>
    ${shown.length < lines.length && html`<button class="button" onClick=${() => showAll(true)}>Show all ${lines.length}</button>`}
  </section>`;
}
