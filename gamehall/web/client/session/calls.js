// Requests whose answers are awaited. The server answers a connection's requests in order.

/** @import { Message } from "../protocol.js" */

export const OFFLINE = { cause: "unavailable", reason: "you are offline. Try again in a moment." };

/** @type {{ request: string, answer: string, resolve(message: any): void, reject(refusal: unknown): void }[]} */
const calls = [];

/** Fires an event of each message's type, whose `detail` is the message. */
export const news = new EventTarget();

/** @type {(request: string, answer: string) => Promise<any>} By their types. */
export const expect = (request, answer) =>
  new Promise((resolve, reject) => calls.push({ request, answer, resolve, reject }));

/**
 * @param {Message} message
 * @returns {boolean} Whether it was awaited.
 */
export function settle(message) {
  const refused = message.type === "error";
  const at = calls.findIndex(({ request, answer }) =>
    refused ? request === message.request : answer === message.type,
  );
  if (at >= 0) calls.splice(at, 1)[0][refused ? "reject" : "resolve"](message);
  news.dispatchEvent(new CustomEvent(message.type, { detail: message }));
  return at >= 0;
}

export function abandonCalls() {
  for (const { reject } of calls.splice(0)) reject(OFFLINE);
}
