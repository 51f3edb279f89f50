// Tells a screen reader what others see happen.

/** @import { Event, View } from "../protocol.js" */
/** @import { Scene } from "./scene.js" */

import { BACK, cellName, isCell, spoken, spokenText } from "../pieces/names.js";
import { fold } from "../session/fold.js";
import { listed } from "../ui/words.js";
import { html, useMemo, useRef } from "../vendor/preact.js";
import { useScene } from "./scene.js";

const KEPT = 12;

export function Narration() {
  const scene = useScene();
  const log = useRef({
    count: 0,
    view: scene.view,
    lines: /** @type {{ id: number, text: string }[]} */ ([]),
  }).current;
  /** @param {string[]} texts */
  const add = (...texts) => {
    const lines = texts.filter(Boolean).map((text) => ({ id: ++log.count, text }));
    log.lines = [...log.lines, ...lines].slice(-KEPT);
  };
  const chat = scene.talk.filter(({ kind, old }) => kind === "chat" && !old).at(-1);
  const prompt = scene.offer?.prompt;
  useMemo(() => add(...told(scene, log.view)), [scene.events]);
  log.view = scene.view;
  useMemo(() => chat && add(`${chat.name} says: ${chat.text}`), [chat]);
  useMemo(() => prompt && add(`Your turn: ${spokenText(prompt.text)}`), [prompt]);
  return html`<div class="unseen" role="log" aria-label="What happens">
    ${log.lines.map(({ id, text }) => html`<p key=${id}>${text}</p>`)}
  </div>`;
}

/**
 * A `put` does not say what has left its cell, so boards are followed from the view before.
 * @type {(scene: Scene, before: View) => string[]}
 */
function told(scene, before) {
  return scene.events.map((event, index) => {
    if (event.is !== "put" || !before.places[event.place]) return narrate(scene, event);
    const { at, pieces } = event;
    const board = before.places[event.place];
    const [top, below] = [board.pieces[at], board.under[at] ?? []];
    before = fold(before, [event], "all");
    if (isCell(top) || board.look === "sheet" || `${pieces}` !== `${below}`) {
      return narrate(scene, event);
    }
    const next = scene.events[index + 1];
    const travels = next?.is === "put" && next.place === event.place && next.source === at;
    return travels ? "" : `${spoken(top)} taken from ${cellName(board, at)}`;
  });
}

/**
 * @param {Scene} scene
 * @param {Event} event
 */
function narrate({ view, seats, me }, event) {
  /** @param {number | null} seat */
  const name = (seat) => (seat === null ? "" : seats[seat].name);
  switch (event.is) {
    case "move": {
      if (event.pieces.includes(BACK)) return "";
      const pieces = listed(event.pieces.map(spoken));
      const [from, to] = [event.source, event.target].map((at) =>
        at === null ? null : view.places[at],
      );
      if (!to && from?.owner === null) return "";
      if (to?.shape === "hand")
        return `${to.owner === me ? "You get" : `${name(to.owner)} gets`} ${pieces}`;
      return from?.owner == null ? pieces : `${name(from.owner)} plays ${pieces}`;
    }
    case "lay": {
      const { shape, columns } = view.places[event.place];
      if (shape !== "grid" || event.pieces.length > 25) return "";
      return event.pieces
        .map((piece, at) => spoken(piece) + ((at + 1) % columns ? "," : "."))
        .join(" ");
    }
    case "put": {
      const place = view.places[event.place];
      const piece = event.pieces.at(-1);
      if (!piece || piece === BACK || place.look === "sheet") return "";
      const from = event.source == null ? "on" : `from ${cellName(place, event.source)} to`;
      return `${spoken(piece)} ${from} ${cellName(place, event.at)}`;
    }
    case "show": {
      const pieces = listed(Object.values(event.shown).map(spoken));
      return pieces && `${name(view.places[event.place].owner)} shows ${pieces}`.trim();
    }
    case "count": {
      const { owner, label, look } = view.counters[event.name];
      return label && look === "plain"
        ? `${name(owner)} ${spokenText(label)} ${event.value}`.trim()
        : "";
    }
    case "take":
      return `${name(event.trick.taker)} takes the trick`;
    case "note":
    case "say":
      return `${name(event.seat)} ${spokenText(event.text)}`.trim();
    case "score":
      return `Scores: ${listed(event.totals.map((total, seat) => `${name(seat)} ${total}`))}`;
    default:
      return "";
  }
}
