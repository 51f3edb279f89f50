// Tells a screen reader what others see happen.

/** @import { Event } from "../protocol.js" */
/** @import { Scene } from "./scene.js" */

import { BACK, cellName, spoken, spokenText } from "../pieces/names.js";
import { listed } from "../ui/words.js";
import { html, useMemo, useRef } from "../vendor/preact.js";
import { useScene } from "./scene.js";

const KEPT = 12;

export function Narration() {
  const scene = useScene();
  const log = useRef({
    count: 0,
    lines: /** @type {{ id: number, text: string }[]} */ ([]),
  }).current;
  /** @param {string[]} texts */
  const add = (...texts) => {
    const lines = texts.filter(Boolean).map((text) => ({ id: ++log.count, text }));
    log.lines = [...log.lines, ...lines].slice(-KEPT);
  };
  const chat = scene.talk.filter(({ kind, old }) => kind === "chat" && !old).at(-1);
  const prompt = scene.offer?.prompt;
  useMemo(() => add(...scene.events.map((event) => narrate(scene, event))), [scene.events]);
  useMemo(() => chat && add(`${chat.name} says: ${chat.text}`), [chat]);
  useMemo(() => prompt && add(`Your turn: ${spokenText(prompt.text)}`), [prompt]);
  return html`<div class="unseen" role="log" aria-label="What happens">
    ${log.lines.map(({ id, text }) => html`<p key=${id}>${text}</p>`)}
  </div>`;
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
