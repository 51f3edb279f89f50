// The middle of the table: boards, common places, tricks, counters, and the game's own news.

/** @import { Place } from "../protocol.js" */
/** @import { Line } from "../session/state.js" */
/** @import { Scene } from "./scene.js" */

import { spokenText } from "../pieces/names.js";
import { Text } from "../pieces/piece.js";
import { Icon } from "../ui/icons.js";
import { Seal } from "../ui/avatar.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { countersOf, CounterView } from "./counter.js";
import { PlaceView } from "./place.js";
import { isCaption, placesOf, titleOf, towards, useScene } from "./scene.js";

/** With more seats than this, a trick's cards lie in a row. */
const MOST_AROUND = 5;
const MOST_NEWS = 4;
const MOST_IN_LINE = 7;

/** @param {Place} place */
export const isBoard = ({ shape, look }) => shape === "grid" && look !== "sheet";
/** @param {Place} place */
const isPlayed = ({ shape, owner }) => shape === "trick" && owner !== null;

/**
 * Tricks take no room until the deal's first card is led.
 * @param {Scene} scene
 */
export const inTricks = ({ view, offer }) =>
  view.last_trick !== null ||
  Object.values(view.places).some((place) => isPlayed(place) && place.pieces.length) ||
  offer?.prompt.to != null;

export function Middle() {
  const scene = useScene();
  const { view, offer, seats, talk, events } = scene;
  const places = placesOf(scene, null);
  const boards = places.filter(isBoard);
  const counters = countersOf(view, null);
  const [chosen, choose] = useState("");
  const wanted = boards.filter(({ name }) => offer?.concerns(name)).map(({ name }) => name);
  useLayoutEffect(() => {
    if (wanted.length && !wanted.includes(chosen)) choose(wanted[0]);
  }, [offer?.prompt]);
  const current = boards.find(({ name }) => name === chosen) ?? boards[0];
  /** @param {Place} place */
  const laid = (place) =>
    boards.length > 1 && isBoard(place)
      ? html`<${PlaceView}
          key=${place.name}
          place=${place}
          extra=${place === current ? "current" : "tab"}
        >
          ${place !== current && html`<button class="front" aria-label="Show ${spokenText(titleOf(scene, place))}" onClick=${() => choose(place.name)}></button>`}
        <//>`
      : html`<${PlaceView} key=${place.name} place=${place} />`;
  const news = talk.filter(({ kind }) => kind === "game");
  const told = Math.min(events.filter(({ is }) => is === "say").length, MOST_NEWS);
  const latest = useRef(/** @type {Line[]} */ ([]));
  if (told) latest.current = news.slice(-told);
  // A caption that is as new as the saying has yet to be read, so it is not covered.
  const covered = useRef(view.caption);
  useMemo(() => told && !events.some(isCaption) && (covered.current = view.caption), [events]);
  // With nothing there that everyone sees, the middle has room for what the game says.
  const quiet = places.every(({ viewers }) => viewers.length);
  const piles = places.filter(({ shape }) => shape === "stack");
  const lined = piles.length > 3 && piles.length <= MOST_IN_LINE ? piles : [];
  const loose = places.filter(
    (place) => !isPlayed(place) && !isBoard(place) && !lined.includes(place),
  );
  // Four cards leave a corner free for one small thing, such as the sign of trumps.
  const cornered =
    inTricks(scene) && seats.length === 4 && loose.length === 1 && loose[0].pieces.length === 1;
  const to = offer?.prompt.to;
  return html`<div
      class="middle"
      onFocusIn=${(/** @type {FocusEvent} */ { target }) => {
        const board = target instanceof Element && target.closest(".tab > .pieces")?.parentElement;
        if (board) choose(board.dataset.place ?? "");
      }}
    >
      ${counters.length > 0 && html`<div class="counters">${counters.map((counter) => html`<${CounterView} key=${counter.name} counter=${counter} />`)}</div>`}
      ${boards.length > 0 && html`<div class="boards">${boards.map(laid)}</div>`}
      ${lined.length > 0 && html`<div class="piles">${lined.map(laid)}</div>`}
      ${!cornered && loose.map(laid)}
      ${
        inTricks(scene) &&
        html`<div key="tricks" class="tricks ${seats.length > MOST_AROUND ? "" : "around"}">
          ${cornered && loose.map(laid)} ${places.filter(isPlayed).map(laid)}
          ${to != null && html`<span class="direction" style=${towards(scene, to)}><${Icon} name="arrow" /></span>`}
        </div>`
      }
      ${
        quiet &&
        html`<ol class="news" aria-hidden="true">
          ${news.slice(-MOST_NEWS).map((line) => html`<li key=${line.id}><${Said} line=${line} /></li>`)}
        </ol>`
      }
    </div>
    ${
      !quiet &&
      latest.current.length > 0 &&
      html`<div
        class="flash ${view.caption && view.caption !== covered.current ? "below" : ""}"
        key=${latest.current[0].id}
        aria-hidden="true"
      >
        ${latest.current.map((line) => html`<p><${Said} line=${line} /></p>`)}
      </div>`
    }`;
}

/** @param {{ line: Line }} props */
export const Said = ({ line: { kind, name, member, text, among } }) =>
  html`${among && html`<span class="among">${among}</span>${" "}`}
  ${name && html`<bdi class="who">${name}</bdi>${member && html`<${Seal} />`}${" "}`}
  ${kind === "game" ? html`<${Text} text=${text} />` : html`<bdi>${text}</bdi>`}`;
