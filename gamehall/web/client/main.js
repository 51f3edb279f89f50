import { Door } from "./lobby/door.js";
import { Lobby } from "./lobby/lobby.js";
import { Deck } from "./pieces/deck.js";
import { start } from "./session/hall.js";
import { PAGES } from "./session/route.js";
import { state, subscribe } from "./session/state.js";
import { TablePage } from "./table/page.js";
import { Alerts } from "./ui/alerts.js";
import { Lazy } from "./ui/lazy.js";
import { html, render } from "./vendor/preact.js";

function Page() {
  const { route, sitting } = state;
  if (route.page === "lobby") return html`<${Lobby} />`;
  const from = PAGES.get(route.page);
  if (from) return html`<${Lazy} key="${from} ${route.id}" from=${from} id=${route.id} />`;
  if (!sitting?.room) return html`<${Door} />`;
  return html`<${TablePage} sitting=${sitting} room=${sitting.room} />`;
}

function draw() {
  const { sitting, preferences } = state;
  const title = sitting?.room ? `${sitting.room.table.title} · gamehall` : "gamehall";
  document.title = sitting?.prompt && !sitting.answered ? `● Your turn · ${title}` : title;
  document.body.classList.toggle("four-colours", preferences.fourColours);
  render(html`<${Page} /><${Alerts} />${deck}`, root);
}

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
// Preact skips a node that it has seen before, so the deck is drawn only once.
const deck = html`<${Deck} />`;

subscribe(draw);
start();
