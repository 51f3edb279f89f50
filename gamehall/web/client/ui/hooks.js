import { news, OFFLINE } from "../session/calls.js";
import { call } from "../session/hall.js";
import { get } from "../session/member.js";
import { state } from "../session/state.js";
import { useEffect, useRef, useState } from "../vendor/preact.js";

/** @param {string} query */
export function useMedia(query) {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => setMatches(media.matches);
    return () => (media.onchange = null);
  }, [query]);
  return matches;
}

/**
 * The most that a number has been, so that room can be kept for it.
 * @param {number} now
 */
export function useMost(now) {
  const most = useRef(now);
  return (most.current = Math.max(most.current, now));
}

/**
 * @template T
 * @param {() => Promise<T>} fetching
 * @param {unknown[]} inputs It is fetched again when one changes, or when we become someone else.
 * @returns {{ data?: T, error?: string }} Neither until the first has come.
 */
function useOutcome(fetching, inputs) {
  const [outcome, setOutcome] = useState({});
  useEffect(() => {
    let wanted = true;
    fetching()
      .then(
        (data) => ({ data }),
        (refusal) =>
          refusal !== OFFLINE && { error: refusal.reason ?? "the server cannot be reached" },
      )
      .then((came) => wanted && came && setOutcome(came));
    return () => (wanted = false);
  }, [...inputs, state.member?.id]);
  return outcome;
}

/**
 * Fetch JSON from the server. A new `round` fetches it again.
 * @type {(path: string, round?: unknown) => { data?: any, error?: string }}
 */
export const useFetched = (path, round) =>
  useOutcome(() => get(path).then((reply) => reply.json()), [path, round]);

/**
 * The answer to a request, which is sent again on each new connection and for a new `round`.
 * @type {(request: import("../protocol.js").Request, answer: string, round?: unknown) => { data?: any, error?: string }}
 */
export const useAnswer = (request, answer, round) =>
  useOutcome(() => call(request, answer), [JSON.stringify(request), state.connection, round]);

/** @type {(type: string, hear: (message: any) => void) => void} Hear each message of a type. */
export function useNews(type, hear) {
  const latest = useRef(hear);
  latest.current = hear;
  useEffect(() => {
    /** @param {Event} event */
    const listener = (event) => latest.current(/** @type {CustomEvent} */ (event).detail);
    news.addEventListener(type, listener);
    return () => news.removeEventListener(type, listener);
  }, [type]);
}
