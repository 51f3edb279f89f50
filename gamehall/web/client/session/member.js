// This device's key, which all its tabs share.

/** @import { Member } from "../protocol.js" */

import { recall, remember } from "./memory.js";

/** Two halls may share a site, each under its own path. */
const KEPT = `member ${location.pathname}`;

/**
 * A key that the server does not know is still kept, since it may have the wrong store today.
 * @returns {Partial<Member> & { key?: string, refused?: boolean, pushed?: boolean }}
 */
export const keptKey = () => recall(KEPT);

/** @param {ReturnType<typeof keptKey>} kept */
export const keepKey = (kept) => remember(KEPT, kept);

/** @returns {Member | null} */
export function keptMember() {
  const { key, refused, id = "", name = "", organiser = false } = keptKey();
  return key && !refused ? { id, name, organiser } : null;
}

/**
 * Fetch from the server, as the member that we are.
 * @param {string} path Relative to the page.
 * @returns {Promise<Response>} Or rejects with a `reason`, as a refused request does.
 */
export async function get(path) {
  const { key, refused } = keptKey();
  const headers = key && !refused ? { "Game-Key": key } : undefined;
  const reply = await fetch(path, { headers }).catch(() => null);
  if (reply?.ok) return reply;
  throw { reason: reply ? await reply.text() : "the server cannot be reached" };
}
