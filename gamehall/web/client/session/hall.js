// Keeps the connection where the address says that we are: in the lobby, or at a table.

/** @import { Message, Refusal, Request } from "../protocol.js" */

import { forgetSeat, keepSeat, keptSeats } from "./memory.js";
import { currentRoute, linkTo } from "./route.js";
import { hear, newSitting } from "./sitting.js";
import { Socket } from "./socket.js";
import { state, tell, update, updateSitting } from "./state.js";

const POLL_EVERY = 2000;
const GUEST = `Guest ${10 + Math.floor(Math.random() * 90)}`;

/** Whether this connection is at a table. A sitting outlasts a dropped connection. */
let seated = false;
/** The address for which we last asked. If it has changed since, the reply is not wanted. */
let awaited = state.route;

const socket = new Socket({
  opened() {
    // Whatever was said of the last connection, such as a restart, is over.
    update({ toast: null });
    socket.send({ type: "games" });
    catchUp();
  },
  closed() {
    seated = false;
    update({ link: "offline", entering: false });
  },
  received,
});

export function start() {
  addEventListener("hashchange", () => {
    leave();
    update({ route: currentRoute(), sitting: null, peeked: null, barred: null });
    catchUp();
  });
  setInterval(catchUp, POLL_EVERY);
  socket.start();
}

export const playerName = () => state.preferences.name.trim() || GUEST;

/**
 * Send something that the player asked for, or say why not.
 * @param {Request} request
 */
export function ask(request) {
  const sent = state.link === "online" && socket.send(request);
  if (!sent) tell("You are offline. Try again in a moment.");
  return sent;
}

/**
 * Open or join a table. A second click before the reply does nothing.
 * @param {Request} request
 */
export function enter(request) {
  if (!state.entering && ask({ ...request, name: playerName() })) update({ entering: true });
}

/** Go back to a table that we were sent away from. */
export function comeBack() {
  update({ barred: null });
  catchUp();
}

/** Ask for whatever the address needs. This is also how an "unavailable" request is retried. */
function catchUp() {
  const { route, barred, entering } = state;
  if (seated || entering || barred || route.page === "replay") return;
  const token = keptSeats().get(route.id)?.token;
  if (route.page === "lobby") socket.send({ type: "lobby" });
  else if (token) update({ entering: socket.send({ type: "resume", token }) });
  else if (route.page === "table") socket.send({ type: "peek", table: route.id });
  else update({ entering: socket.send({ type: "watch", table: route.id }) });
  awaited = route;
}

function leave() {
  if (seated) socket.send({ type: "leave" });
  seated = false;
}

/** @param {Message} message */
function received(message) {
  switch (message.type) {
    case "games":
      return update({ games: message.games, link: state.sitting ? state.link : "online" });
    case "lobby": {
      if (state.route.page === "lobby") return update({ tables: message.tables, link: "online" });
      const wanted = state.route.id.toLowerCase();
      const peeked = message.tables.find(({ code }) => code.toLowerCase() === wanted);
      if (peeked) arriveAt("table", peeked.code, { peeked, sitting: null, link: "online" });
      return;
    }
    case "seated":
      return sit(message.table, message.seat, message.token);
    case "left":
      if (seated) update({ sitting: null, barred: { gone: false, reason: message.reason } });
      seated = false;
      return;
    case "error":
      return refused(message);
    case "notice":
      tell(message.text, true);
  }
  if (seated && state.sitting) hear(state.sitting, message, (request) => socket.send(request));
}

/**
 * @param {string} code
 * @param {number | null} seat
 * @param {string | null} token
 */
function sit(code, seat, token) {
  seated = true;
  if (token) keepSeat(code, { token });
  if (awaited !== state.route) {
    leave();
    return update({ entering: false });
  }
  const before = state.sitting?.code === code ? state.sitting : newSitting(code);
  const sitting = { ...before, seat, n: null };
  arriveAt(seat === null ? "watch" : "table", code, { sitting, entering: false, link: "online" });
}

/**
 * Make the address name a table as the server spells it. Back then leads to the lobby.
 * @param {"table" | "watch"} page
 * @param {string} id
 * @param {Partial<typeof state>} patch
 */
function arriveAt(page, id, patch) {
  if (state.route.page === "lobby") history.pushState(null, "", linkTo(page, id));
  else if (location.href !== linkTo(page, id)) history.replaceState(null, "", linkTo(page, id));
  awaited = { page, id };
  update({ ...patch, route: awaited });
}

/** @param {Refusal} refusal */
function refused({ request, cause, reason }) {
  const unasked = ["resume", "watch", "peek", "lobby"].includes(request ?? "");
  // Without this table's own rule book, the usual one is shown.
  if (request === "rules") return;
  if (request !== "peek" && request !== "lobby") update({ entering: false });
  if (request === "answer") updateSitting({ answered: false });
  if (request === "answer" && cause === "stale") socket.send({ type: "sync" });
  else if (!unasked) tell(reason);
  else if (awaited !== state.route || request === "lobby") return;
  else if (cause === "unavailable" || cause === "limit") tell(reason);
  else if (request === "resume" && cause === "not_found") {
    forgetSeat(state.route.id);
    catchUp();
  } else {
    const gone = cause === "not_found" || cause === "malformed";
    update({ sitting: null, link: "online", barred: { gone, reason } });
  }
}
