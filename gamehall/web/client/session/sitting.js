// What each message from a table does to our sitting.

/** @import { Event, Message, Request, Seat, Step, View } from "../protocol.js" */
/** @import { Line, Sitting } from "./state.js" */

import { keysOf } from "../pieces/names.js";
import { playSound, SOUNDS } from "../ui/sounds.js";
import { fold } from "./fold.js";
import { keepSeat } from "./memory.js";
import { updateSitting } from "./state.js";

const MOST_LINES = 200;
const NO_PROMPT = { prompt: null, answered: false, hint: [] };

let lines = 0;

/**
 * @param {string} code
 * @returns {Sitting}
 */
export const newSitting = (code) => ({
  ...NO_PROMPT,
  code,
  seat: null,
  room: null,
  players: [],
  view: null,
  n: null,
  events: [],
  waiting: [],
  deadline: null,
  picked: [],
  received: [],
  talk: [],
});

/**
 * @param {Sitting} sitting
 * @param {Message} message
 * @param {(request: Request) => void} send
 */
export function hear(sitting, message, send) {
  switch (message.type) {
    case "table": {
      const { title, state, seats } = message.table;
      if (sitting.seat !== null) keepSeat(sitting.code, { title, playing: state === "playing" });
      const players = state === "finished" ? whoPlayed(sitting.players, seats) : seats;
      return updateSitting({ room: message, players, ...(state === "stopped" ? NO_PROMPT : {}) });
    }
    case "view": {
      const reset = { ...NO_PROMPT, events: [], picked: [], received: [] };
      return updateSitting({ ...reset, ...stepTo(message), view: message.view });
    }
    case "events":
      if (sitting.n === null || !sitting.view) return;
      if (message.n === sitting.n + 1) return updateSitting(step(sitting, sitting.view, message));
      send({ type: "sync" });
      return updateSitting({ n: null });
    case "prompt": {
      const { id, choices, automatic = false } = message;
      if (automatic) send({ type: "answer", prompt: id, answer: choices });
      return updateSitting({ prompt: message, answered: automatic, hint: [], picked: [] });
    }
    case "hint":
      if (message.prompt !== sitting.prompt?.id) return;
      return updateSitting({
        hint: message.answer,
        picked: sitting.prompt.count > 1 ? keysOf(message.answer) : [],
      });
    case "chat": {
      const { seat, name, sound } = message;
      if (sound) playSound(sound);
      const text = message.text || `♪ ${SOUNDS.get(sound ?? "") ?? ""}`;
      return updateSitting({ talk: add(sitting, [{ kind: "chat", seat, name, text }]) });
    }
    case "notice": {
      const { text } = message;
      updateSitting({ talk: add(sitting, [{ kind: "notice", seat: null, name: "", text }]) });
    }
  }
}

/**
 * A result keeps its names, whoever leaves the table or comes to it afterwards.
 * @type {(before: Seat[], now: Seat[]) => Seat[]}
 */
const whoPlayed = (before, now) =>
  now.map((seat, at) => ({ ...seat, name: before[at]?.name || seat.name || `Seat ${at + 1}` }));

/** @param {Step} step */
const stepTo = ({ n, waiting, clock }) => ({
  n,
  waiting,
  deadline: clock === null ? null : Date.now() + clock * 1000,
});

/**
 * @param {Sitting} sitting
 * @param {View} before
 * @param {Step & { events: Event[] }} message
 * @returns {Partial<Sitting>}
 */
function step(sitting, before, message) {
  const { events, waiting } = message;
  const view = fold(before, events, sitting.seat);
  let { received, picked } = sitting;
  /** @type {Omit<Line, "id">[]} */
  const said = [];
  for (const event of events) {
    if (event.is === "deal") received = [];
    if (event.is === "mark" && event.pieces.length) {
      const { owner, shape } = view.places[event.place];
      if (owner === sitting.seat && shape === "hand") received = event.pieces;
    }
    if (event.is === "say") {
      const name = event.seat === null ? "" : (sitting.room?.table.seats[event.seat].name ?? "");
      said.push({ kind: "game", seat: event.seat, name, text: event.text });
    }
  }
  const closed = sitting.seat === null || !waiting.includes(sitting.seat);
  // Cards that we have passed stay raised until everyone has passed and they move.
  if (closed && events.length) picked = [];
  const talk = add(sitting, said);
  return { ...stepTo(message), ...(closed ? NO_PROMPT : {}), view, events, received, picked, talk };
}

/**
 * @param {Sitting} sitting
 * @param {Omit<Line, "id">[]} said
 */
const add = ({ talk }, said) =>
  [...talk, ...said.map((line) => ({ ...line, id: ++lines }))].slice(-MOST_LINES);
