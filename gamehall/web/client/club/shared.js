// What the members' pages have in common.

import { linkTo } from "../session/route.js";
import { Seal } from "../ui/avatar.js";
import { Bar } from "../ui/frame.js";
import { capitalised } from "../ui/words.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";

export const SHEETS = ["club/club.css"];

/** @param {{ heading: unknown, aside?: unknown, children: unknown }} props */
export const Page = ({ heading, aside, children }) =>
  html`<${Bar} />
    <main class="page">
      <div class="page-head">
        <h1>${heading}</h1>
        ${aside}
      </div>
      ${children}
    </main>`;

/** @param {{ error?: string }} props */
export const Fault = ({ error }) =>
  error && html`<p class="fault" role="alert">${capitalised(error)}</p>`;

/** @param {{ id: string, name: string }} props */
export const MemberLink = ({ id, name }) =>
  html`<a class="member" href=${linkTo("member", id)}><bdi>${name}</bdi><${Seal} /></a>`;

/** @param {number} time In seconds since 1970. */
export const day = (time) => new Date(time * 1000).toLocaleDateString([], { dateStyle: "medium" });

/** Something that is done on a press. A second press does nothing until the first is answered. */
export function useAction() {
  const [error, setError] = useState("");
  const busy = useRef(false);
  /** @param {() => Promise<unknown>} act */
  const doing = (act) => async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (busy.current) return;
    busy.current = true;
    setError("");
    await act().catch(({ reason, message }) => setError(reason ?? message));
    busy.current = false;
  };
  return { error, doing };
}

/** @param {number} seconds A number that grows this often while the page is in sight, and as it comes into sight. */
export function useRounds(seconds) {
  const [round, setRound] = useState(0);
  useEffect(() => {
    const next = () => document.hidden || setRound((last) => last + 1);
    const timer = setInterval(next, seconds * 1000);
    document.addEventListener("visibilitychange", next);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", next);
    };
  }, [seconds]);
  return round;
}
