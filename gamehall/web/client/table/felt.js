// The table itself: seats around the edge, the common places in the middle, and ours below.

/** @import { View } from "../protocol.js" */
/** @import { Scene } from "./scene.js" */

import { Text } from "../pieces/piece.js";
import { feltOf } from "../ui/frame.js";
import { Icon } from "../ui/icons.js";
import { html } from "../vendor/preact.js";
import { Motion } from "./motion.js";
import { Narration } from "./narration.js";
import { PlaceView } from "./place.js";
import { placesOf, SceneContext, towards } from "./scene.js";
import { NearSeat, FarSeat } from "./seat.js";

/** @param {{ scene: Scene, children: unknown }} props The children lie just above our hand. */
export function Felt({ scene, children }) {
  const { view, seats, prompt } = scene;
  const bottom = scene.me ?? 0;
  const others = seats.slice(1).map((_, at) => (bottom + 1 + at) % seats.length);
  const common = placesOf(view, null);
  const tricks = Object.values(view.places).filter(({ shape }) => shape === "trick");
  const layout = layoutOf(view);
  const aside = layout === "ring" && others.length > 1 ? Math.ceil(others.length / 5) : 0;
  /** @type {(edge: string, seats: number[]) => unknown} */
  const side = (edge, seats) =>
    html`<div class="edge ${edge}">
      ${seats.map((seat) => html`<${FarSeat} key=${seat} seat=${seat} />`)}
    </div>`;
  return html`<${SceneContext.Provider} value=${scene}>
    <${Motion} events=${scene.events} class="felt ${feltOf(scene.game)} ${layout}">
      ${side("left", others.slice(0, aside))}
      ${side("top", others.slice(aside, others.length - aside))}
      ${side("right", others.slice(others.length - aside))}
      <p class="caption" key=${view.caption}><${Text} text=${view.caption} /></p>
      <div class="middle" style=${{ "--places": common.length }}>
        ${[...new Set([...common, ...tricks])].map(
          (place) => html`<${PlaceView} key=${place.name} place=${place} />`,
        )}
        ${
          prompt?.to != null &&
          html`<span class="direction" style=${towards(scene, prompt.to)}
            ><${Icon} name="arrow"
          /></span>`
        }
      </div>
      <div class="ours">
        <div class="dock">${children}</div>
        <${NearSeat} seat=${bottom} />
      </div>
    <//>
    <${Narration} />
  <//>`;
}

/**
 * Seats ring a middle of piles and tricks. Anything else needs the whole width, so the others sit
 * along the top; and with rows there but no hand of cards to fan, our things go in a tray.
 * @param {View} view
 */
function layoutOf(view) {
  const shapes = placesOf(view, null).map(({ shape }) => shape);
  if (shapes.every((shape) => shape === "stack" || shape === "trick")) return "ring";
  const fans = placesOf(view, 0).some(({ shape, seen }) => shape === "hand" && seen !== "all");
  return shapes.includes("row") && !shapes.includes("grid") && !fans ? "board rows" : "board";
}
