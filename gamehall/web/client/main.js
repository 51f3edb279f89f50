import { Door } from "./lobby/door.js";
import { Lobby } from "./lobby/lobby.js";
import { Deck } from "./pieces/deck.js";
import { calling } from "./session/events.js";
import { start } from "./session/hall.js";
import { PAGES, SECRET } from "./session/route.js";
import { outside, state, subscribe } from "./session/state.js";
import { TablePage } from "./table/page.js";
import { Alerts } from "./ui/alerts.js";
import { Centred } from "./ui/frame.js";
import { Lazy } from "./ui/lazy.js";
import { capitalised } from "./ui/words.js";
import { html, render } from "./vendor/preact.js";

function Page() {
  const { route, sitting, banned } = state;
  if (banned)
    return html`<${Centred}
      ><h1>You cannot come in</h1>
      <p class="soft">${capitalised(banned)}</p><//
    >`;
  if (outside() && !SECRET.includes(route.page)) return html`<${Lazy} from="club/gate.js#Gate" />`;
  if (route.page === "lobby") return html`<${Lobby} />`;
  const from = PAGES.get(route.page);
  if (from) return html`<${Lazy} key="${from} ${route.id}" from=${from} id=${route.id} />`;
  if (!sitting?.room) return html`<${Door} />`;
  return html`<${TablePage} sitting=${sitting} room=${sitting.room} />`;
}

function draw() {
  const { sitting, preferences, hall } = state;
  const title = sitting?.room ? `${sitting.room.table.title} · ${hall.title}` : hall.title;
  const due = calling()
    ? "Your round has started"
    : sitting?.prompt && !sitting.answered && "Your turn";
  document.title = due ? `● ${due} · ${title}` : title;
  document.body.classList.toggle("four-colours", preferences.fourColours);
  render(html`<${Page} /><${Alerts} />${deck}`, root);
}

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
// Preact skips a node that it has seen before, so the deck is drawn only once.
const deck = html`<${Deck} />`;

subscribe(draw);
start();
