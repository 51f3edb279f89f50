// A member's page: how they have done at each game.

import { linkTo } from "../session/route.js";
import { Seal } from "../ui/avatar.js";
import { Bar, DeadEnd, feltOf } from "../ui/frame.js";
import { useFetched } from "../ui/hooks.js";
import { capitalised, figure } from "../ui/words.js";
import { html } from "../vendor/preact.js";
import { day, Page } from "./shared.js";

export { SHEETS } from "./shared.js";

/** @typedef {[time: number, rating: number]} Point */
/** @typedef {{ game: string, title: string, played: number, won: number, drawn: number, lost: number, rating: number | null, chart: Point[] }} AtGame */

/** @param {{ id: string }} props */
export function Record({ id }) {
  /** @type {{ data?: { name: string, joined: number, games: AtGame[] }, error?: string }} */
  const { data, error } = useFetched(`api/members/${id}`);
  if (error)
    return html`<${DeadEnd} heading="This page cannot be shown" text=${capitalised(error)} />`;
  if (!data) return html`<${Bar} />`;
  const since = html`<p class="soft">Member since ${day(data.joined)}</p>`;
  return html`<${Page} heading=${html`<bdi>${data.name}</bdi><${Seal} />`} aside=${since}>
    ${data.games.map((game) => html`<${GameRecord} key=${game.game} ...${game} />`)}
    ${!data.games.length && html`<p class="nothing">No finished games yet.</p>`}
  <//>`;
}

/** @param {AtGame} props */
function GameRecord({ game, title, played, won, drawn, lost, rating, chart }) {
  const figures = {
    Rating: rating === null ? "–" : figure(rating),
    Played: played,
    Won: won,
    Drawn: drawn,
    Lost: lost,
  };
  return html`<section class="card-like record ${feltOf(game)}" aria-label=${title}>
    <div class="page-head">
      <h2>${title}</h2>
      <a class="chip" href=${linkTo("standings", game)}>Standings</a>
    </div>
    <dl class="figures">
      ${Object.entries(figures).map(
        ([name, value]) =>
          html`<div>
            <dt>${name}</dt>
            <dd>${value}</dd>
          </div>`,
      )}
    </dl>
    ${chart.length > 0 && html`<${Chart} points=${chart} />`}
  </section>`;
}

/**
 * The points are evenly spaced, or an evening's games would be one upright line. Lengths are in
 * hundredths of the box, so that the words keep their size at any width.
 * @param {{ points: Point[] }} props
 */
function Chart({ points }) {
  const ratings = points.map(([, rating]) => rating);
  const [least, most] = [Math.min(...ratings), Math.max(...ratings)];
  const step = [10, 20, 50, 100, 200, 500].find((size) => most - least <= size * 3) ?? 1000;
  const [low, high] = [Math.ceil(least / step - 1) * step, Math.floor(most / step + 1) * step];
  const levels = Array.from({ length: (high - low) / step + 1 }, (_, at) => low + at * step);
  /** @param {number} at */
  const x = (at) => (points.length > 1 ? (100 * at) / (points.length - 1) : 50);
  /** @param {number} rating */
  const y = (rating) => (100 * (high - rating)) / (high - low);
  const line = ratings.map((rating, at) => `${x(at)},${y(rating)}`).join(" ");
  const [first, last] = [points[0], points[points.length - 1]];
  const words = `Rating from ${first[1]} on ${day(first[0])} to ${last[1]} on ${day(last[0])}; lowest ${least}, highest ${most}`;
  return html`<svg class="chart" role="img" aria-label=${words}>
    ${levels.map((level) => html`<line x2="100%" y1="${y(level)}%" y2="${y(level)}%" /><text dx="-8" dy="4" y="${y(level)}%" text-anchor="end">${figure(level)}</text>`)}
    <svg viewBox="0 0 100 100" preserveAspectRatio="none">
      <polygon points="${x(0)},100 ${line} ${x(points.length - 1)},100" />
      <polyline points=${line} />
    </svg>
    ${points.map(([time, rating], at) => html`<circle class=${points.length > 30 && at < points.length - 1 ? "faint" : ""} cx="${x(at)}%" cy="${y(rating)}%" r="3.5"><title>${rating} on ${day(time)}</title></circle>`)}
    <text y="100%" dy="18">${day(first[0])}</text>
    <text x="100%" y="100%" dy="18" text-anchor="end">${day(last[0])}</text>
  </svg>`;
}
