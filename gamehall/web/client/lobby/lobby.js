/** @import { Game } from "../protocol.js" */

import { Piece, Text } from "../pieces/piece.js";
import { enter } from "../session/hall.js";
import { state } from "../session/state.js";
import { RuleBook } from "../table/about.js";
import { useDialogs } from "../ui/dialog.js";
import { chosenRobot, NameField, RobotField } from "../ui/fields.js";
import { Bar, feltOf } from "../ui/frame.js";
import { IconButton } from "../ui/icons.js";
import { html } from "../vendor/preact.js";
import { OpenForm } from "./open.js";
import { LiveTables, OurTables, RecentGames } from "./tables.js";

const SHOWN = ["TD", "JC", "KH", "QS", "AH"];

export function Lobby() {
  const [first, ...rest] = state.games;
  return html`<${Bar} />
    <main class="lobby">
      <section class="hero ${first ? feltOf(first.name) : ""}">
        <div class="welcome">
          <p class="eyebrow">Pull up a chair</p>
          <h1>${first?.title ?? "gamehall"}</h1>
          ${
            first &&
            html`<p class="pitch"><${Pitch} game=${first} /></p>
              <div class="line"><${NameField} /><${RobotField} game=${first} /></div>
              <${Ways} game=${first} />`
          }
        </div>
        <div class="spread" aria-hidden="true">
          ${SHOWN.map((card, at) => html`<span style=${{ "--offset": at - 2 }}><${Piece} piece=${card} /></span>`)}
        </div>
      </section>
      <${OurTables} />
      ${
        rest.length > 0 &&
        html`<section class="more">
          <h2>More games</h2>
          <div class="games">
            ${rest.map((game) => html`<${GameCard} key=${game.name} game=${game} />`)}
          </div>
        </section>`
      }
      <div class="columns"><${LiveTables} /><${RecentGames} /></div>
    </main>`;
}

/** @param {{ game: Game }} props */
const GameCard = ({ game }) =>
  html`<article class="game" aria-label=${game.title}>
    <div class="banner ${feltOf(game.name)}"><h3>${game.title}</h3></div>
    <p class="soft grows"><${Pitch} game=${game} /></p>
    <${RobotField} game=${game} />
    <${Ways} game=${game} />
  </article>`;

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
