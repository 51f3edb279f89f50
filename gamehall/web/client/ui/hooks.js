import { useEffect, useState } from "../vendor/preact.js";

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
 * Fetch JSON from the server.
 * @template T
 * @param {string} path
 * @returns {{ data?: T, error?: string }} Neither while it is on its way.
 */
export function useFetched(path) {
  const [outcome, setOutcome] = useState({});
  useEffect(() => {
    fetch(path)
      .then(async (reply) =>
        reply.ok ? { data: await reply.json() } : { error: await reply.text() },
      )
      .catch(() => ({ error: "the server cannot be reached" }))
      .then(setOutcome);
  }, [path]);
  return outcome;
}
