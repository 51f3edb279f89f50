import { typed } from "../ui/fields.js";
import { IconButton } from "../ui/icons.js";
import { html, useEffect, useState } from "../vendor/preact.js";

const PACE = 900;

/** @param {{ at: number, count: number, go: (to: number) => void }} props */
export function Controls({ at, count, go }) {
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
      if (step && !altKey && !(target instanceof HTMLInputElement)) jump(at + step);
    };
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  });
  return html`<div class="controls">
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
      min="1"
      max=${count}
      value=${at + 1}
      onInput=${typed((to) => jump(+to - 1))}
    />
    <span class="soft">${at + 1} / ${count}</span>
  </div>`;
}
