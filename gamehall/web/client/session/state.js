// All that the page knows. It is drawn afresh after every change.

/** @import { Event, EventInfo, Game, Member, Press, Prompt, Room, Seat, Table, View } from "../protocol.js" */

import { keptMember } from "./member.js";
import { recall, remember } from "./memory.js";
import { currentRoute } from "./route.js";

/**
 * @typedef {object} Line A line of the table's talk.
 * @property {number} id
 * @property {"chat" | "game" | "notice"} kind
 * @property {number | null} seat
 * @property {string} name
 * @property {string | null} [member] The id of the member who said it.
 * @property {string} text
 * @property {number} [n] A chat line's number.
 * @property {boolean} [old] Whether it was said before we came.
 * @property {string} [among] Who alone is told, if not everyone: a channel, or "private".
 */

/**
 * @typedef {object} Sitting Our stay at one table.
 * @property {string} code
 * @property {number | null} seat Null for a spectator.
 * @property {Room | null} room
 * @property {Seat[]} players The seats of the game in view. After it, people may come and go.
 * @property {View | null} view
 * @property {number | null} n The last step, or null while a whole view is awaited.
 * @property {Event[]} events Those of the last step, and of any before it that were not drawn.
 * @property {number[]} waiting
 * @property {number | null} deadline On the scale of `Date.now()`.
 * @property {number | null} hurried When the next game starts without those who have not asked.
 * @property {Prompt | null} prompt
 * @property {boolean} answered Whether an answer to the prompt is on its way.
 * @property {Press[]} picked What has been pressed so far.
 * @property {string[]} hint
 * @property {string[]} received Marked cards of our hand, which stay marked until we move.
 * @property {Record<string, string[]>} orders How we have arranged our hands, by place.
 * @property {string} book The rule book, as this table's options have it.
 * @property {Line[]} talk
 * @property {number[]} muted The seats whose people we have muted.
 * @property {number} read The number of the last chat line that we have seen.
 * @property {string} draft What we are writing in the chat.
 * @property {string} sent The last line that we sent, which is the draft again if it is refused.
 * @property {string} channel Where our chat goes, if not to the whole table.
 */

export const state = {
  route: currentRoute(),
  link: /** @type {"connecting" | "online" | "offline"} */ ("connecting"),
  /** Counts the connections on which we have signed in, or have been ready as a guest. */
  connection: 0,
  /** Who we are, from the start if this browser has a key. */
  member: /** @type {Member | null} */ (keptMember()),
  /** @type {{ title: string, welcome: string, members_only: boolean }} The page comes with it. */
  hall: JSON.parse(document.body.dataset.hall ?? ""),
  /** Why the hall will not have us, if it will not. */
  banned: "",
  games: /** @type {Game[]} */ ([]),
  tables: /** @type {Table[]} */ ([]),
  /** The deals of the day, and our events or, for an organiser, everyone's. */
  events: /** @type {EventInfo[]} */ ([]),
  /** The table that the address names, while we are not at it. */
  peeked: /** @type {Table | null} */ (null),
  /** Why we are not at that table, if we will not try again unasked. */
  barred: /** @type {{ gone: boolean, reason: string, event?: string | null } | null} */ (null),
  /** Whether a request to come to a table is on its way. */
  entering: false,
  sitting: /** @type {Sitting | null} */ (null),
  toast: /** @type {{ text: string, notice: boolean } | null} */ (null),
  preferences: {
    name: "",
    game: "",
    muted: false,
    fourColours: false,
    robots: /** @type {Record<string, string>} */ ({}),
    ...recall("preferences"),
  },
};

/** Whether only members may come in, and we are not one. */
export const outside = () => state.hall.members_only && !state.member;

let listener = () => {};
let batching = false;
/** The events of the latest drawing. */
let drawn = state.sitting?.events;
// Unlike a timer, a message is not put off in a tab that is out of sight.
const later = new MessageChannel();
let owed = false;
later.port1.onmessage = () => owed && draw();

function draw() {
  owed = false;
  drawn = state.sitting?.events;
  listener();
}

/** @param {() => void} drawing */
export function subscribe(drawing) {
  listener = drawing;
  draw();
}

/** @param {Partial<typeof state>} patch */
export function update(patch) {
  Object.assign(state, patch);
  if (!batching) return draw();
  if (!owed) later.port2.postMessage(null);
  owed = true;
}

/**
 * Make changes that are drawn once the messages now waiting are read, so that a slow phone never
 * falls behind a quick table.
 * @param {() => void} change
 */
export function batch(change) {
  batching = true;
  try {
    change();
  } finally {
    batching = false;
  }
}

/** @param {Event[]} events */
export const undrawn = (events) => (events === drawn ? [] : events);

/** @param {Partial<Sitting>} patch */
export function updateSitting(patch) {
  if (state.sitting) update({ sitting: { ...state.sitting, ...patch } });
}

/** @param {Partial<typeof state.preferences>} patch */
export function prefer(patch) {
  update({ preferences: { ...state.preferences, ...patch } });
  remember("preferences", state.preferences);
}

/**
 * Show a few words for a moment. The server's notices stay longer.
 * @param {string} text
 */
export function tell(text, notice = false) {
  const toast = { text, notice };
  update({ toast });
  setTimeout(() => state.toast === toast && update({ toast: null }), notice ? 6000 : 4000);
}
