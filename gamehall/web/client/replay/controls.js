/** @import { Frame } from "./frames.js" */

import { typed } from "../ui/fields.js";
import { IconButton } from "../ui/icons.js";
import { html, useEffect, useMemo, useState } from "../vendor/preact.js";

const PACE = 900;

/**
 * @param {{ at: number, frames: Frame[], go: (to: number) => void, children: unknown }} props
 */
export function Controls({ at, frames, go, children }) {
  const count = frames.length;
  const parts = useMemo(
    () =>
      frames.map(
        ({ title }, at) =>
          title !== frames[at - 1]?.title && html`<option value=${at}>${title}</option>`,
      ),
    [frames],
  );
  const [playing, setPlaying] = useState(false);
  /** @param {number} to */
  const jump = (to) => {
    setPlaying(false);
    go(Math.max(0, Math.min(to, count - 1)));
  };
  useEffect(() => {
    if (at === count - 1) setPlaying(false);
    else if (playing) {
      const timer = setTimeout(() => go(at + 1), PACE);
      return () => clearTimeout(timer);
    }
  }, [playing, at]);
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    const pressed = ({ key, target, altKey }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (
        step &&
        !altKey &&
        !(target instanceof Element && target.closest("input, select, dialog"))
      )
        jump(at + step);
    };
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  });
  return html`<div class="controls">
    <div>
      <select
        aria-label="Position"
        value=${frames.findIndex(({ title }) => title === frames[at].title)}
        onChange=${typed((to) => jump(+to))}
      >
        ${parts}
      </select>
      ${children}
    </div>
    <div>
      <${IconButton} name="first" label="First step" onClick=${() => jump(0)} />
      <${IconButton} name="back" label="Previous step" onClick=${() => jump(at - 1)} />
      <${IconButton}
        name=${playing ? "pause" : "play"}
        label=${playing ? "Pause" : "Play"}
        onClick=${() => setPlaying(!playing)}
      />
      <${IconButton} name="next" label="Next step" onClick=${() => jump(at + 1)} />
      <${IconButton} name="last" label="Last step" onClick=${() => jump(count - 1)} />
      <input
        type="range"
        aria-label="Step"
        aria-valuetext=${frames[at].title}
        min="1"
        max=${count}
        value=${at + 1}
        onInput=${typed((to) => jump(+to - 1))}
      />
    </div>
  </div>`;
}
