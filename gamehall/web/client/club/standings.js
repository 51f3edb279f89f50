// A game's members by rating. The address holds the dates and the page, so that it can be shared.

import { details, linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { Download } from "../ui/download.js";
import { typed } from "../ui/fields.js";
import { useFetched } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { figure } from "../ui/words.js";
import { html } from "../vendor/preact.js";
import { Fault, MemberLink, Page } from "./shared.js";

export { SHEETS } from "./shared.js";

/** @typedef {{ rank: number, member: string, name: string, rating: number, games: number, won: number, drawn: number, lost: number }} Row */

/** @param {Record<string, string | number>} fields Those that are empty are left out. */
const query = (fields) =>
  String(
    new URLSearchParams(
      Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])),
    ),
  );

/** @param {{ id: string }} props */
export function Standings({ id }) {
  const { games, preferences } = state;
  const game = id || (games.find(({ name }) => name === preferences.game) ?? games.at(0))?.name;
  return game ? html`<${Chosen} game=${game} />` : html`<${Page} heading="Standings" />`;
}

/** @param {{ game: string }} props */
function Chosen({ game }) {
  const [from, to, page] = ["from", "to", "page"].map((name) => details().get(name) ?? "");
  /** @type {{ data?: { page: number, more: boolean, rows: Row[] }, error?: string }} */
  const { data, error } = useFetched(`api/standings/${game}?${query({ from, to, page })}`);
  /** @type {(changes: Record<string, string | number>, of?: string) => string} */
  const address = (changes, of = game) =>
    [linkTo("standings", of), query({ from, to, ...changes })].filter(Boolean).join("&");
  const today = new Date().toISOString();
  const periods = {
    "All time": "",
    "This year": `${today.slice(0, 4)}-01-01`,
    "This month": `${today.slice(0, 7)}-01`,
  };
  /** @type {(label: string, name: string, value: string) => unknown} */
  const date = (label, name, value) =>
    html`<label class="field"
      >${label}
      <input
        type="date"
        max="9999-12-31"
        value=${value}
        onChange=${typed((day) => day[0] === "0" || location.replace(address({ [name]: day })))}
      />
    </label>`;
  const csv = html`<${Download}
    class="button"
    href="api/standings/${game}.csv?${query({ from, to })}"
    download="${[game, "standings", from, to].filter(Boolean).join("-")}.csv"
    ><${Icon} name="download" />CSV<//
  >`;
  return html`<${Page} heading="Standings" aside=${csv}>
    <section class="filters" aria-label="Which standings">
      <label class="field"
        >Game
        <select value=${game} onChange=${typed((name) => location.assign(address({}, name)))}>
          ${state.games.map(({ name, title }) => html`<option value=${name}>${title}</option>`)}
        </select>
      </label>
      ${date("From", "from", from)} ${date("To", "to", to)}
      <div class="periods">
        ${Object.entries(periods).map(([label, start]) => html`<a class="chip" href=${address({ from: start, to: "" })} aria-current=${from === start && !to}>${label}</a>`)}
      </div>
    </section>
    <${Fault} error=${error} />
    ${data && (data.rows.length ? html`<${Ranks} rows=${data.rows} />` : html`<p class="nothing">No rated game ${from || to ? "was played between these dates" : "has been played yet"}. A game is rated when members play against each other.</p>`)}
    ${
      data &&
      (data.more || data.page > 1) &&
      html`<div class="actions">
        ${data.page > 1 && html`<a class="button" href=${address({ page: data.page - 1 })}>Higher</a>`}
        ${data.more && html`<a class="button" href=${address({ page: data.page + 1 })}>Lower</a>`}
      </div>`
    }
  <//>`;
}

/** @param {{ rows: Row[] }} props */
const Ranks = ({ rows }) =>
  html`<table class="ranks">
    <thead>
      <tr>
        <th><abbr title="Rank">#</abbr></th>
        <th>Member</th>
        <th>Rating</th>
        <th class="roomy">Games</th>
        ${["Won", "Drawn", "Lost"].map((word) => html`<th aria-label=${word}>${word[0]}<span class="roomy">${word.slice(1)}</span></th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        ({ rank, member, name, rating, games, won, drawn, lost }) =>
          html`<tr key=${member} aria-current=${member === state.member?.id}>
            <td>${rank}</td>
            <th scope="row"><${MemberLink} id=${member} name=${name} /></th>
            <td><b>${figure(rating)}</b></td>
            <td class="roomy">${games}</td>
            <td>${won}</td>
            <td>${drawn}</td>
            <td>${lost}</td>
          </tr>`,
      )}
    </tbody>
  </table>`;
