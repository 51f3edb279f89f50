// Keeps the connection where the address says that we are: in the lobby, or at a table.

/** @import { Message, Refusal, Request, Table } from "../protocol.js" */

import { capitalised } from "../ui/words.js";
import { abandonCalls, expect, OFFLINE, settle } from "./calls.js";
import { answerCall, hearOfEvents } from "./events.js";
import { keepKey, keptKey, keptMember } from "./member.js";
import { forgetSeat, keepGame, keepSeat, keptSeats } from "./memory.js";
import { atTable, currentRoute, linkTo } from "./route.js";
import { hear, newSitting, unhurried } from "./sitting.js";
import { Socket } from "./socket.js";
import { batch, outside, state, tell, update, updateSitting } from "./state.js";

const POLL_EVERY = 2000;
const GUEST = `Guest ${10 + Math.floor(Math.random() * 90)}`;

/** The key that this connection has, or is signing in with. */
let key = /** @type {string | undefined} */ (undefined);
/** Whether this connection has signed in, or need not. Nothing else is sent until then. */
let ready = false;
/** Whether this connection is at a table. A sitting outlasts a dropped connection. */
let seated = false;
/** The address for which we last asked. If it has changed since, the reply is not wanted. */
let awaited = state.route;
/** The tables that we have peeked at, or "" for the lobby. Replies to both look alike, and come in order. */
let looks = /** @type {string[]} */ ([]);
/** Whether our own tables have been looked at since we came to the lobby. */
let checked = false;

const socket = new Socket({
  opened() {
    // Whatever was said of the last connection, such as a restart, is over.
    update({ toast: null });
    [looks, checked] = [[], false];
    // A key that was refused is tried once for each load of the page.
    key = keptKey().refused && state.connection ? undefined : keptKey().key;
    socket.send({ type: "hall" });
    if (key) socket.send({ type: "sign_in", key });
  },
  closed() {
    seated = ready = false;
    abandonCalls();
    update({ link: "offline", entering: false });
  },
  received: (message) => batch(() => received(message)),
});

export function start() {
  addEventListener("hashchange", () => {
    leave();
    checked = false;
    scrollTo(0, 0);
    update({ route: currentRoute(), sitting: null, peeked: null, barred: null });
    catchUp();
  });
  // Another tab has signed in or out, or has changed what this one lists.
  addEventListener("storage", () => {
    const member = keptMember();
    if (ready && (member ? keptKey().key : undefined) !== key) redial();
    update({ member });
  });
  // The server sends a push only to someone who is not at the table.
  document.addEventListener("visibilitychange", () =>
    lookingAway() && keptKey().pushed ? leave() : catchUp(),
  );
  document.addEventListener("visibilitychange", answerCall);
  setInterval(catchUp, POLL_EVERY);
  socket.start();
}

function begin() {
  ready = true;
  if (!outside()) socket.send({ type: "games" });
  const link = outside() ? "online" : state.link;
  update({ connection: state.connection + 1, banned: "", link });
  catchUp();
  // A hall with no store refuses.
  if (!outside()) call({ type: "event_list" }, "event_list").catch(() => {});
  if (state.member) claimSeats();
}

/** Make the seats that this browser holds as a guest ours as a member. */
async function claimSeats() {
  for (const [code, { token, member, time }] of keptSeats()) {
    if (member !== undefined) continue;
    const cause = await call({ type: "claim", token }, "claimed").then(
      () => "",
      (refusal) => refusal.cause,
    );
    if (cause === "unavailable" || cause === "limit") return;
    if (cause === "not_found") forgetSeat(code);
    else keepSeat(code, { member: !cause, time });
    update({});
  }
}

/** @param {string} reason */
function becomeGuest(reason) {
  for (const [code, { member }] of keptSeats()) if (member) forgetSeat(code);
  key = undefined;
  if (state.member) tell(capitalised(reason), true);
  update({ member: null, events: [] });
}

/** A tab that is out of sight does not take a slow game back, perhaps from another device. */
const lookingAway = () => document.hidden && state.sitting?.room?.table.days;

/** The server takes this for a dropped connection. */
function redial() {
  seated = ready = false;
  abandonCalls();
  update({ entering: false });
  socket.redial();
}

export const playerName = () => state.member?.name ?? (state.preferences.name.trim() || GUEST);

/**
 * Send a request and await its answer. It rejects with the refusal, which is not shown.
 * @param {Request} request
 * @param {string} answer The type of message that answers it.
 * @returns {Promise<any>}
 */
export const call = (request, answer) =>
  ready && socket.send(request) ? expect(request.type, answer) : Promise.reject(OFFLINE);

/**
 * Send something that the player asked for, or say why not.
 * @param {Request} request
 */
export function ask(request) {
  const sent = ready && state.link === "online" && socket.send(request);
  if (!sent) tell(OFFLINE.reason);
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
  if (!ready || seated || entering || barred || outside() || lookingAway()) return;
  if (route.page !== "lobby" && !atTable(route)) return;
  const token = keptSeats().get(route.id)?.token;
  if (route.page === "lobby") lookAround();
  else if (route.page === "play")
    update({ entering: socket.send({ type: "play", event: route.id }) });
  else if (token) update({ entering: socket.send({ type: "resume", token }) });
  else if (route.page === "table") look(route.id);
  else update({ entering: socket.send({ type: "watch", table: route.id }) });
  awaited = route;
}

/** @param {string} code */
function look(code) {
  if (socket.send(code ? { type: "peek", table: code } : { type: "lobby" })) looks.push(code);
}

function lookAround() {
  look("");
  if (checked) return;
  for (const [code, { playing, member }] of keptSeats()) if (playing && !member) look(code);
  checked = true;
}

/**
 * Bring what we keep of one of our tables up to date.
 * @param {string} code
 * @param {Table} [table] None if it is gone.
 */
function revise(code, table) {
  const kept = keptSeats().get(code);
  if (!kept) return;
  const waiting = table?.state === "waiting";
  if (!table) forgetSeat(code);
  else if (waiting || table.state === "playing") keepSeat(code, { waiting, time: kept.time });
  else {
    keepGame(code);
    keepSeat(code, { playing: false, time: kept.time });
  }
  update({});
}

/** The last person to leave a waiting room would close it, so they drop, and their seat is held. */
function leave() {
  const table = state.sitting?.room?.table;
  const alone = table?.seats.every(
    ({ status }, at) => status !== "present" || at === state.sitting?.seat,
  );
  const closing = table?.state === "waiting" && !table.days && alone;
  if (seated && closing && state.sitting?.seat !== null) redial();
  else if (seated) socket.send({ type: "leave" });
  seated = false;
}

/** Give up our seat for good. */
export function giveUpSeat() {
  if (!state.sitting || !ask({ type: "leave", for_good: true })) return;
  seated = false;
  forgetSeat(state.sitting.code);
  location.hash = "";
}

/** @param {Message} message */
function received(message) {
  if (settle(message) && message.type === "error") return;
  switch (message.type) {
    case "member": {
      const { id, name, organiser } = message;
      key = message.key ?? key;
      keepKey({ key, id, name, organiser, pushed: keptKey().key === key && keptKey().pushed });
      update({ member: { id, name, organiser } });
      return message.key && begin();
    }
    case "guest":
      if (keptKey().key === key) keepKey({});
      return becomeGuest(message.reason);
    case "hall":
      update({ hall: message });
      return key || ready || begin();
    case "games":
      return update({ games: message.games, link: state.sitting ? state.link : "online" });
    case "lobby": {
      const code = looks.shift();
      if (!code) return update({ tables: message.tables, link: "online" });
      if (state.route.page === "lobby") return revise(code, message.tables[0]);
      const wanted = state.route.id.toLowerCase();
      const peeked = message.tables.find(({ code }) => code.toLowerCase() === wanted);
      return peeked && !seated && !state.entering && approach(peeked);
    }
    case "seated":
      return sit(message.table, message.seat, message.token);
    case "left": {
      const barred = {
        gone: false,
        reason: message.reason,
        event: state.sitting?.room?.table.event,
      };
      if (seated) update({ sitting: null, barred });
      seated = false;
      return;
    }
    case "event":
    case "event_list":
      return hearOfEvents(message);
    case "error":
      return refused(message);
    case "notice":
      tell(message.text, true);
  }
  if (seated && state.sitting) hear(state.sitting, message, (request) => socket.send(request));
}

/** @param {Table} table One for which we have no token. A member's seat needs none. */
function approach(table) {
  const ours = table.seats.find(({ id }) => id && id === state.member?.id);
  if (!ours)
    return arriveAt("table", table.code, {
      peeked: unhurried(table),
      sitting: null,
      link: "online",
    });
  update({ entering: socket.send({ type: "join", table: table.code }) });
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
  const patch = { sitting, entering: false, link: /** @type {const} */ ("online") };
  if (state.route.page === "play") update(patch);
  else arriveAt(seat === null ? "watch" : "table", code, patch);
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

/** @type {(cause: string, reason: string) => void} */
function notSignedIn(cause, reason) {
  if (cause === "not_now") return update({ banned: reason, link: "online" });
  if (cause === "limit" || cause === "unavailable") {
    tell(reason);
    return socket.drop();
  }
  if (keptKey().key === key) keepKey({ key, refused: true });
  becomeGuest(cause === "unknown" ? reason : "this device has been signed out");
  begin();
}

/** @param {Refusal} refusal */
function refused({ request, cause, reason }) {
  if (request === "sign_in" || request === "hall") return notSignedIn(cause, reason);
  const unasked = ["resume", "play", "watch", "peek", "lobby"].includes(request ?? "");
  // Without this table's own rule book, the usual one is shown.
  if (request === "rules" || request === "follow") return;
  const looked = request === "peek" || request === "lobby" ? looks.shift() : undefined;
  if (looked && looked !== state.route.id) return cause === "not_found" && revise(looked);
  if (looked === undefined) update({ entering: false });
  if (request === "chat" && !state.sitting?.draft) updateSitting({ draft: state.sitting?.sent });
  if (request === "answer") updateSitting({ answered: false });
  if (request === "answer" && cause === "stale") socket.send({ type: "sync" });
  else if (!unasked) tell(reason);
  else if (awaited !== state.route || request === "lobby") return;
  else if (cause === "unavailable" || cause === "limit") tell(reason);
  else if (request === "play") {
    // If the game ended while we were cut off, the standings say so.
    if (!state.sitting) tell(reason);
    update({ link: "online" });
    location.replace(linkTo("event", state.route.id));
  } else if (request === "resume" && cause === "not_found") {
    forgetSeat(state.route.id);
    catchUp();
  } else {
    const gone = cause === "not_found" || cause === "malformed";
    update({ sitting: null, link: "online", barred: { gone, reason } });
  }
}
