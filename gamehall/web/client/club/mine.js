// A member's tables and finished games.

/** @import { Mine, MyGame, MyTable } from "../protocol.js" */

import { guestRows } from "../lobby/tables.js";
import { call } from "../session/hall.js";
import { forgetGames, keptGames } from "../session/memory.js";
import { linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { timeLeft } from "../table/clock.js";
import { Names } from "../ui/avatar.js";
import { useAnswer, useNews } from "../ui/hooks.js";
import { counted, figure, when } from "../ui/words.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Joining } from "./gate.js";
import { Fault, MemberLink, Page, useAction, useRounds } from "./shared.js";

export { SHEETS } from "./shared.js";

/** How many tables the lobby lists. */
const FIRST = 4;
/** @type {Intl.DateTimeFormatOptions} */
const DUE = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
const OUTCOMES = { won: "Won", drawn: "Drawn", lost: "Lost", left: "Left", none: "No result" };

/** @type {(cause?: unknown) => { data?: Mine, error?: string }} A new `cause` asks again. */
export function useMine(cause) {
  const [claims, setClaims] = useState(0);
  useNews("claimed", () => setClaims((count) => count + 1));
  return useAnswer({ type: "mine" }, "mine", `${useRounds(10)} ${claims} ${cause}`);
}

export const MyGames = () => (state.member ? html`<${Listing} />` : html`<${Joining} />`);

function Listing() {
  const { data, error } = useMine();
  const waiting = data?.tables.filter(({ your_turn }) => your_turn) ?? [];
  const others = data?.tables.filter(({ your_turn }) => !your_turn) ?? [];
  // A game that was ours as a guest has been claimed.
  const claimed = (data?.games ?? []).map(({ id }) => id).filter((id) => keptGames().has(id));
  if (claimed.length) forgetGames(claimed);
  const earlier = guestRows();
  const none = data && !data.tables.length && !data.games.length;
  return html`<${Page} heading="My games">
    <${Fault} error=${error} />
    ${none && html`<p class="nothing">You have no games yet. <a href="#">Start one in the lobby.</a></p>`}
    <${Section} heading="Your turn" rows=${waiting.map(tableRow)} />
    <${Section} heading="Your tables" rows=${others.map(tableRow)} />
    ${data && html`<${Finished} key=${data.games[0]?.id} first=${data} />`}
    <${Section} heading="As a guest, in this browser" rows=${earlier} />
  <//>`;
}

/** @param {{ heading: string, rows: unknown[], children?: unknown }} props */
const Section = ({ heading, rows, children }) =>
  rows.length > 0 &&
  html`<section aria-label=${heading}>
    <h2>${heading}</h2>
    <ul class="list">
      ${rows}
    </ul>
    ${children}
  </section>`;

/** @param {MyTable} table */
function tableRow(table) {
  const { code, title, seats, seat, your_turn } = table;
  const people = seats.filter(({ name, status }, at) => at !== seat && name && status !== "robot");
  return html`<li key=${code} class="sat ${your_turn ? "yours" : ""}">
    <span class="grows"
      >${title}<span class="soft"
        >${people.length > 0 && " with "}<${Names} people=${people} /></span
      ><small>${progress(table)}</small></span
    >
    <a class="button ${your_turn ? "primary" : ""}" href=${linkTo("table", code)}
      >${your_turn ? "Play" : "Open"}</a
    >
  </li>`;
}

/** @param {MyTable} table */
function progress({ state, seats, seat, your_turn, due, days }) {
  if (state === "playing" && seats[seat].status === "standin") return "A robot is playing for you";
  const empty = seats.filter(({ status }) => status === "empty").length;
  if (your_turn && due)
    return `Your turn · ${timeLeft(Math.max(0, Math.round(due - Date.now() / 1000)))} left · due ${new Date(due * 1000).toLocaleString([], DUE)}`;
  if (your_turn) return state === "finished" ? "Another game is asked for" : "Your turn";
  const what =
    state === "playing"
      ? "In play"
      : state !== "waiting"
        ? "Between games"
        : empty
          ? `Waiting for ${counted(empty, "more player")}`
          : "Waiting for players";
  return days ? `${what} · ${counted(days, "day")} a move` : what;
}

/** @param {{ first: Mine }} props */
function Finished({ first }) {
  const [{ games, next }, setShown] = useState(first);
  const { error, doing } = useAction();
  async function more() {
    const older = await call({ type: "mine", before: next }, "mine");
    setShown({ ...older, games: [...games, ...older.games] });
  }
  return html`<${Section} heading="Finished" rows=${games.map(gameRow)}>
    <${Fault} error=${error} />
    ${next && html`<button class="button" onClick=${doing(more)}>Older games</button>`}
  <//>`;
}

/** @param {MyGame} game */
function gameRow({ id, title, ended, replay, seat, seats }) {
  const { outcome, robot_share } = seats[seat];
  const placed = [...seats].sort((a, b) => (a.place ?? Infinity) - (b.place ?? Infinity) || 0);
  const notes = [
    when(ended * 1000),
    robot_share > 0 && `a robot made ${Math.ceil(robot_share * 100)}% of your moves`,
  ];
  return html`<li key=${id} class="ended">
    <div class="grows">
      ${title} <span class="outcome" data-outcome=${outcome}>${OUTCOMES[outcome]}</span>
      <ol class="players">
        ${placed.map(
          ({ name, member, robot, total }) =>
            html`<li>
              ${member ? html`<${MemberLink} id=${member} name=${name} />` : html`<span><bdi>${name}</bdi>${" "}<span class="soft">(${robot ? "robot" : "guest"})</span></span>`}
              ${seats.some((each) => each.total) && total !== null && html`<b>${figure(total)}</b>`}
            </li>`,
        )}
      </ol>
      <small>${notes.filter(Boolean).join(" · ")}</small>
    </div>
    ${replay && html`<a class="button" href="${linkTo("replay", id)}&seat=${seat}">Replay</a>`}
  </li>`;
}

/** For the lobby. */
export function InBrief() {
  const { tables = [], games = [] } = useMine().data ?? {};
  const rows = [...tables.map(tableRow), ...(tables.length ? [] : games.slice(0, 1).map(gameRow))];
  return (
    rows.length > 0 &&
    html`<section class="ours">
      <h2>Your games</h2>
      <a class="chip" href="#mine">${tables.length > FIRST ? `All ${tables.length}` : "See all"}</a>
      <ul class="list">
        ${rows.slice(0, FIRST)}
      </ul>
    </section>`
  );
}

/** Leads on to the game that most needs us. */
export const Next = () => (state.member ? html`<${Leading} />` : html`<${Joining} />`);

function Leading() {
  const { data, error } = useMine();
  useEffect(() => {
    const table = data?.tables.find(({ your_turn }) => your_turn);
    if (data || error) location.replace(table ? linkTo("table", table.code) : "#mine");
  }, [data, error]);
  return null;
}
