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
 * Fetch JSON from the server.
 * @template T
 * @param {string} path
 * @param {number} [round] A new number fetches it again.
 * @returns {{ data?: T, error?: string }} Neither while it is on its way.
 */
export function useFetched(path, round = 0) {
  const [outcome, setOutcome] = useState({});
  useEffect(() => {
    fetch(path)
      .then(async (reply) =>
        reply.ok ? { data: await reply.json() } : { error: await reply.text() },
      )
      .catch(() => ({ error: "the server cannot be reached" }))
      .then(setOutcome);
  }, [path, round]);
  return outcome;
}
