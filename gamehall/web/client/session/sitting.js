// What each message from a table does to our sitting.

/** @import { Chat, Event, Message, Request, Step, Table, View } from "../protocol.js" */
/** @import { Line, Sitting } from "./state.js" */

import { BACK, cellName } from "../pieces/names.js";
import { verdict } from "../ui/words.js";
import { playSound, SOUNDS } from "../ui/sounds.js";
import { fold, whole } from "./fold.js";
import { keepGame, keepSeat, keptSeats } from "./memory.js";
import { kept, pressesFor } from "./offer.js";
import { tell, undrawn, updateSitting } from "./state.js";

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
  hurried: null,
  picked: [],
  received: [],
  orders: keptSeats().get(code)?.orders ?? {},
  book: "",
  talk: [],
  muted: [],
  read: keptSeats().get(code)?.read ?? 0,
  channel: "",
  draft: "",
  sent: "",
});

/**
 * @param {Sitting} sitting
 * @param {Message} message
 * @param {(request: Request) => void} send
 */
export function hear(sitting, message, send) {
  switch (message.type) {
    case "table": {
      const table = unhurried(message.table);
      const { game, title, state, seats, settings } = table;
      if (!sitting.book) send({ type: "rules", game, options: settings });
      if (sitting.seat !== null) {
        const waiting = state === "waiting";
        const playing = waiting || state === "playing";
        keepSeat(sitting.code, {
          title,
          playing,
          waiting,
          match: message.match,
          seat: sitting.seat,
          ...(seats[sitting.seat].member && { member: true }),
        });
      }
      // A result keeps its names, whoever leaves the table or comes to it afterwards.
      const names = state === "finished" ? message.names : null;
      const players = seats.map((seat, at) => ({ ...seat, name: names?.[at] || seat.name }));
      const news = { room: { ...message, table }, players, hurried: timeIn(message.hurry) };
      return updateSitting({ ...news, ...(state === "stopped" ? NO_PROMPT : {}) });
    }
    case "view": {
      const view = whole(message.view);
      const reset = {
        ...NO_PROMPT,
        events: [],
        picked: [],
        received: stillReceived(sitting, view),
      };
      keepResult(sitting, view);
      return updateSitting({ ...reset, ...stepTo(message), view });
    }
    case "events":
      if (sitting.n === null || !sitting.view) return;
      if (message.n === sitting.n + 1) return updateSitting(step(sitting, sitting.view, message));
      send({ type: "sync" });
      return updateSitting({ n: null });
    case "prompt": {
      const { id, choices, automatic = false } = message;
      if (automatic) send({ type: "answer", prompt: id, answer: choices });
      return updateSitting({
        prompt: message,
        answered: automatic,
        hint: [],
        picked: kept(message, sitting.view),
      });
    }
    case "hint":
      if (message.prompt !== sitting.prompt?.id || !sitting.view) return;
      return updateSitting({
        hint: message.answer,
        picked: pressesFor(message.answer, sitting.prompt, sitting.view),
      });
    case "rules":
      return updateSitting({ book: message.rule_book });
    case "chat":
      if (message.sound) playSound(message.sound);
      return updateSitting({ talk: add(sitting, [lineOf(message)]) });
    case "history": {
      const known = new Set(sitting.talk.map(({ n }) => n));
      const missed = message.lines.filter(({ n }) => !known.has(n));
      return updateSitting({
        talk: add(
          sitting,
          missed.map((line) => ({ ...lineOf(line), old: true })),
        ),
      });
    }
    case "muted": {
      /** @type {(line: Line) => boolean} */
      const theirs = ({ seat, name }) =>
        message.seats.some((at) => at === seat && sitting.room?.table.seats[at].name === name);
      const talk = sitting.talk.filter((line) => line.kind !== "chat" || !theirs(line));
      return updateSitting({ muted: message.seats, talk });
    }
    case "notice": {
      const { text } = message;
      updateSitting({ talk: add(sitting, [{ kind: "notice", seat: null, name: "", text }]) });
    }
  }
}

/** @type {(table: Table) => Table} At a slow table, to be away is nothing to remark on. */
export const unhurried = (table) => ({
  ...table,
  seats: table.seats.map((seat) =>
    table.days && seat.status === "away" ? { ...seat, status: "present" } : seat,
  ),
});

/**
 * The chat has been seen up to this line. A reload remembers.
 * @type {(sitting: Sitting, read: number) => void}
 */
export function markRead({ code, seat }, read) {
  if (seat !== null) keepSeat(code, { read });
  updateSitting({ read });
}

/** @type {(chat: Chat) => Omit<Line, "id">} */
const lineOf = ({ n, seat, name, text, sound, channel, member }) => ({
  kind: "chat",
  ...{ n, seat, name, member, among: channel ?? "" },
  text: text || `♪ ${SOUNDS.get(sound ?? "") ?? ""}`,
});

/** @param {number | null} seconds */
const timeIn = (seconds) => (seconds === null ? null : Date.now() + seconds * 1000);

/** @param {Step} step */
const stepTo = ({ n, waiting, clock }) => ({ n, waiting, deadline: timeIn(clock) });

/**
 * @param {Sitting} sitting
 * @param {View} before
 * @param {Step & { events: Event[] }} message
 * @returns {Partial<Sitting>}
 */
function step(sitting, before, message) {
  const { events, waiting } = message;
  const view = fold(before, events, sitting.seat);
  let { received, picked, orders } = sitting;
  /** @type {Omit<Line, "id">[]} */
  const said = [];
  for (const event of events) {
    if (event.is === "deal" || event.is === "end") {
      if (Object.keys(orders).length) keepSeat(sitting.code, { orders: {} });
      [received, orders] = [[], {}];
    }
    if (event.is === "mark" && event.pieces.length) {
      const { owner, shape } = view.places[event.place];
      if (owner === sitting.seat && shape === "hand") {
        received = event.pieces;
        keepSeat(sitting.code, { received: { hand: handOf(sitting, view), pieces: received } });
      }
    }
    if (event.is === "say") {
      const name = event.seat === null ? "" : (sitting.room?.table.seats[event.seat].name ?? "");
      const among = event.to ? "private" : "";
      said.push({ kind: "game", seat: event.seat, name, text: event.text, among });
    }
  }
  const closed = sitting.seat === null || !waiting.includes(sitting.seat);
  keepResult(sitting, view);
  tellOfLapse(sitting, view, events);
  // Cards that we have passed stay raised until everyone has passed and they move.
  if (closed && events.length) picked = [];
  const talk = add(sitting, said);
  const news = {
    view,
    events: [...undrawn(sitting.events), ...events],
    received,
    picked,
    orders,
    talk,
  };
  return { ...stepTo(message), ...(closed ? NO_PROMPT : {}), ...news };
}

/** @type {(sitting: Sitting, view: View) => string} */
const handOf = ({ seat }, { places }) =>
  Object.values(places)
    .flatMap(({ owner, shape, pieces }) => (owner === seat && shape === "hand" ? pieces : []))
    .join();

/** @type {(sitting: Sitting, view: View) => string[]} After a reload, if we have not moved since. */
function stillReceived(sitting, view) {
  const { received } = keptSeats().get(sitting.code) ?? {};
  return received?.hand === handOf(sitting, view) ? received.pieces : [];
}

/** @type {(sitting: Sitting, view: View) => void} */
function keepResult({ code, seat, room, players }, { result }) {
  if (!result || seat === null) return;
  keepGame(code, verdict(room?.names ?? players.map(({ name }) => name), result));
}

/** @type {(sitting: Sitting, view: View, events: Event[]) => void} Say what was played for us. */
function tellOfLapse({ prompt, answered, deadline, seat }, { places }, events) {
  if (!prompt || answered || deadline === null || Date.now() < deadline - 1000) return;
  const [move] = events.flatMap((event) => {
    if (event.is === "put" && event.pieces.length && places[event.place].look !== "sheet") {
      return cellName(places[event.place], event.at);
    }
    const ours = event.is === "move" && event.source && places[event.source].owner === seat;
    return ours && !event.pieces.includes(BACK)
      ? event.pieces.map((piece) => `{${piece}}`).join("")
      : [];
  });
  if (move) tell(`Your time ran out, so a robot played ${move}`);
}

/**
 * @param {Sitting} sitting
 * @param {Omit<Line, "id">[]} said
 */
const add = ({ talk }, said) =>
  [...talk, ...said.map((line) => ({ ...line, id: ++lines }))].slice(-MOST_LINES);
