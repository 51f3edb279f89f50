import { html, useEffect, useState } from "../vendor/preact.js";

const URGENT = 10;

/** @param {{ deadline: number, seconds: number }} props `seconds` is a whole turn's. */
export function Clock({ deadline, seconds }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, Math.ceil((deadline - now) / 1000));
  return html`<span
    class="clock ${left <= URGENT ? "urgent" : ""}"
    role="timer"
    style=${{ "--left": `${left / Math.max(seconds, left, 1)}turn` }}
  >
    ${timeLeft(left)}
  </span>`;
}

/** @param {number} seconds */
export function timeLeft(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours >= 10) return `${hours}h`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
