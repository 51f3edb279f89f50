// The replay page of an arena's report, which has no server: see gamehall/web/alone.py.

import { Deck } from "../pieces/deck.js";
import { details, linkTo } from "../session/route.js";
import { state, subscribe, update } from "../session/state.js";
import { html, render } from "../vendor/preact.js";
import { FilePage } from "./file.js";
import { Viewer } from "./replay.js";

const STANDINGS = { href: "index.html", label: "Back to the standings" };

/** @type {Map<string, { record: object, notes: object[] } | null>} By number; null if missing. */
const games = new Map();

/**
 * A page from a file can fetch nothing, but it can run a script. Each game's calls `addGame`.
 * @param {string} number
 */
function fetchGame(number) {
  const script = Object.assign(document.createElement("script"), { src: `games/${number}.js` });
  script.onload = script.onerror = () => {
    games.set(number, games.get(number) ?? null);
    update({});
  };
  document.head.append(script);
}

function Page() {
  const [number, from, file] = ["game", "from", "file"].map((key) => details().get(key) ?? "");
  if (/^\d+$/.test(number) && !games.has(number)) return fetchGame(number);
  const { record, notes } = games.get(number) ?? {};
  if (!record) return html`<${FilePage} key=${file} id=${file} back=${STANDINGS} />`;
  const entrant = /^\d+$/.test(from);
  const back = entrant
    ? { href: `entrants/${from}.html`, label: "Back to the entrant" }
    : STANDINGS;
  const link = linkTo("game", number) + (entrant ? `&from=${from}` : "");
  return html`<${Viewer} key=${visits} record=${record} away=${{ link, back, notes }} />`;
}

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const deck = html`<${Deck} />`;
let visits = 0;

Object.assign(globalThis, { addGame: games.set.bind(games) });
addEventListener("hashchange", () => {
  visits++;
  update({});
});
subscribe(() => {
  document.body.classList.toggle("four-colours", state.preferences.fourColours);
  render(html`<${Page} />${deck}`, root);
});
