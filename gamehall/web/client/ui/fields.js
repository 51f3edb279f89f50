// Form fields that more than one page has.

/** @import { Game } from "../protocol.js" */

import { playerName } from "../session/hall.js";
import { prefer, state } from "../session/state.js";
import { html } from "../vendor/preact.js";

export const LONGEST_NAME = 32;

/**
 * An input handler that hands on the field's value.
 * @param {(value: string) => void} take
 * @returns {(event: Event) => void}
 */
export const typed = (take) => (event) =>
  take(/** @type {HTMLInputElement} */ (event.target).value);

export const NameField = () =>
  html`<label class="field">
    Your name
    <input
      readonly=${!!state.member}
      autocomplete="nickname"
      maxlength=${LONGEST_NAME}
      placeholder=${playerName()}
      value=${state.member?.name ?? state.preferences.name}
      onInput=${typed((name) => prefer({ name }))}
    />
  </label>`;

/**
 * The robot last chosen for a game, or else its default.
 * @param {Game} game
 */
export function chosenRobot({ name, robots, levels }) {
  const chosen = state.preferences.robots[name];
  return levels.some(({ robot }) => robot === chosen) ? chosen : robots[0];
}

/** @param {{ game: Game }} props */
export function RobotField({ game }) {
  /** @param {string} robot */
  const choose = (robot) => prefer({ robots: { ...state.preferences.robots, [game.name]: robot } });
  return html`<label class="field">
    Robots
    <select value=${chosenRobot(game)} onChange=${typed(choose)}>
      ${game.levels.map(({ robot, label }) => html`<option value=${robot}>${label}</option>`)}
    </select>
  </label>`;
}
