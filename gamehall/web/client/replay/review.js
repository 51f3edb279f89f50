// The decisions at which the game's best robot would have done better than one seat did.

import { Text } from "../pieces/piece.js";
import { useFetched } from "../ui/hooks.js";
import { capitalised } from "../ui/words.js";
import { html, useEffect, useState } from "../vendor/preact.js";

const POLL_EVERY = 1000;

/**
 * @typedef {object} Report
 * @property {"working" | "done"} state
 * @property {number} done
 * @property {number} total
 * @property {string} unit
 * @property {{ step: number, text: string, played: string, preferred: string, cost: number }[]} decisions
 */

/** @param {{ id: string, seat: number, show: (step: number) => void }} props */
export function Review({ id, seat, show }) {
  const [round, setRound] = useState(0);
  /** @type {{ data?: Report, error?: string }} */
  const { data, error } = useFetched(`api/games/${id}/review/${seat}`, round);
  useEffect(() => {
    if (data?.state !== "working") return;
    const timer = setTimeout(() => setRound(round + 1), POLL_EVERY);
    return () => clearTimeout(timer);
  }, [data]);
  if (error) return html`<p role="alert">${capitalised(error)}</p>`;
  /** @param {string} text */
  const about = (text) =>
    html`<p role="status"><${Text} text=${text.replace("WHO", `{seat:${seat}}`)} /></p>`;
  if (data?.state !== "done") {
    return html`${about("A robot is going over WHO's play…")}
      <progress
        aria-label="Decisions weighed"
        max=${data?.total || 1}
        value=${data?.done ?? 0}
      ></progress>`;
  }
  const { decisions, unit } = data;
  if (!decisions.length) return about("The robot found nothing to improve in WHO's play.");
  return html`${about("By the robot's estimate, these decisions cost WHO the most.")}
    <ol class="list review">
      ${decisions.map(
        ({ step, text, played, preferred, cost }) =>
          html`<li>
            <span class="grows">
              <${Text} text="${preferred} was better than ${played}" />
              <small
                ><${Text} text=${text} /> · about
                ${cost}${unit.startsWith("%") ? "" : " "}${unit}</small
              >
            </span>
            <button class="button" onClick=${() => show(step)}>Show</button>
          </li>`,
      )}
    </ol>`;
}
