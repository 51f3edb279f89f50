/** @import { Game } from "../protocol.js" */

import { Piece, Text } from "../pieces/piece.js";
import { enter } from "../session/hall.js";
import { prefer, state } from "../session/state.js";
import { RuleBook } from "../table/about.js";
import { useDialogs } from "../ui/dialog.js";
import { chosenRobot, NameField, RobotField } from "../ui/fields.js";
import { Bar, feltOf } from "../ui/frame.js";
import { IconButton } from "../ui/icons.js";
import { Lazy } from "../ui/lazy.js";
import { Prose } from "../ui/prose.js";
import { html } from "../vendor/preact.js";
import { OpenForm } from "./open.js";
import { LiveTables, OurTables, RecentGames } from "./tables.js";

const USUAL_EMBLEM = ["TD", "JC", "KH", "QS", "AH"];

export function Lobby() {
  const { games, preferences, hall, member } = state;
  const game = games.find(({ name }) => name === preferences.game) ?? games.at(0);
  return html`<${Bar} />
    <main class="lobby">
      ${hall.welcome && html`<section class="greeting" aria-label="Welcome"><${Prose} text=${hall.welcome} /></section>`}
      <section class="hero ${game ? feltOf(game.name) : ""}">
        <div class="welcome">
          <p class="eyebrow">Pull up a chair</p>
          <h1>${game?.title ?? hall.title}</h1>
          ${
            game &&
            html`<p class="pitch"><${Pitch} game=${game} /></p>
              <div class="line">
                <${NameField} /><${RobotField} key=${game.name} game=${game} />
              </div>
              <${Ways} game=${game} />`
          }
        </div>
        <${Emblem} pieces=${game?.emblem.length ? game.emblem : USUAL_EMBLEM} game=${game?.name} />
      </section>
      ${state.events.some(({ state }) => state !== "finished" && state !== "cancelled") && html`<${Lazy} from="events/list.js#InBrief" />`}
      ${member ? html`<${Lazy} from="club/mine.js#InBrief" />` : html`<${OurTables} />`}
      ${
        games.length > 1 &&
        html`<section class="games" aria-label="Games">
          ${games.map((each) => html`<${Box} key=${each.name} game=${each} chosen=${each === game} />`)}
        </section>`
      }
      <div class="columns"><${LiveTables} /><${RecentGames} /></div>
      <p><a class="button" href="#file">Open a game from a file</a></p>
    </main>`;
}

/** @param {{ game: Game, chosen: boolean }} props Pressing a game's box puts it on the table. */
function Box({ game, chosen }) {
  const choose = () => {
    prefer({ game: game.name });
    scrollTo(0, 0);
    /** @type {HTMLElement} */ (document.querySelector(".ways .primary")).focus();
  };
  return html`<button class="game ${feltOf(game.name)}" aria-pressed=${chosen} onClick=${choose}>
    <${Emblem} pieces=${game.emblem} game=${game.name} />
    <strong>${game.title}</strong> <small>${playersOf(game)}</small>
  </button>`;
}

/** @param {{ pieces: string[], game?: string }} props */
export const Emblem = ({ pieces, game }) =>
  html`<div class="spread" aria-hidden="true" style=${{ "--count": pieces.length }}>
    ${pieces.map(
      (piece, at) =>
        html`<span style=${{ "--offset": at - (pieces.length - 1) / 2 }}
          ><${Piece} piece=${piece} game=${game}
        /></span>`,
    )}
  </div>`;

/** @param {Game} game */
function playersOf({ options }) {
  const { least, most, values = [] } = options.find(({ name }) => name === "seats") ?? {};
  const counts = least && most ? [least, most] : values.map(({ value }) => +value);
  const [fewest, largest] = [Math.min(...counts), Math.max(...counts)];
  if (fewest < largest) return `${fewest} to ${largest} players`;
  return largest > 1 ? `${largest} players` : "1 player";
}

/**
 * A rule book's first paragraph says what the game is about.
 * @param {{ game: Game }} props
 */
const Pitch = ({ game }) => html`<${Text} text=${game.rule_book.split(/\n\s*\n/)[0]} />`;

/** @param {{ game: Game }} props */
function Ways({ game }) {
  const dialogs = useDialogs({
    "New table": html`<${OpenForm} game=${game} />`,
    Rules: html`<${RuleBook} game=${game} />`,
  });
  const play = () => enter({ type: "open", game: game.name, robot: chosenRobot(game), fill: true });
  return html`<div class="ways">
      <button class="button primary" onClick=${play}>Play now</button>
      <button class="button" onClick=${dialogs.button("New table").onClick}>New table</button>
      <${IconButton} name="rules" ...${dialogs.button("Rules")} />
    </div>
    ${dialogs.shown}`;
}
