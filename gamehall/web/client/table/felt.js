// The table itself: the other seats, the middle, the question and our own seat, by the plan that fits.

/** @import { Place } from "../protocol.js" */
/** @import { Fit } from "./fit.js" */
/** @import { Scene } from "./scene.js" */

import { isCard } from "../pieces/names.js";
import { Text } from "../pieces/piece.js";
import { feltOf } from "../ui/frame.js";
import { IconButton } from "../ui/icons.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { fit } from "./fit.js";
import { inTricks, isBoard, Middle } from "./middle.js";
import { Motion } from "./motion.js";
import { Narration } from "./narration.js";
import { placesOf, placesOn, SceneContext, useScene } from "./scene.js";
import { FarSeat, NearSeat } from "./seat.js";

/** The width that a seat needs in a strip. */
const SEAT = 84;
/** Below this unit a cell is under 40 px, and a board may be enlarged. */
const FINE = 67;
/** We go on to a later plan rather than have a unit smaller than this. */
const COMFORT = { cards: 42, cells: 48 };

/** @param {{ scene: Scene, children: unknown }} props The children are the question. */
export const Felt = ({ scene, children }) =>
  html`<${SceneContext.Provider} value=${scene}>
    <${Motion} events=${scene.events}><${Cloth}>${children}<//><//>
    <${Narration} />
  <//>`;

/** @param {{ children: unknown }} props */
function Cloth({ children }) {
  const scene = useScene();
  const { view, seats, bottom } = scene;
  const felt = useRef(/** @type {HTMLElement | null} */ (null));
  const { width, height } = useFrame(felt);
  const [enlarged, enlarge] = useState(false);
  const middle = placesOf(scene, null);
  const tall = width < height * 1.15;
  const short = height <= 430;
  const plans = plansFor(middle, { tall, short, enlarged, crowd: seats.length > 6 });
  const boards = middle.some(({ shape }) => shape === "grid");
  const contents = [placesOn(scene).map(({ name }) => name), inTricks(scene)];
  useFit(felt, plans, `${width} ${height} ${plans} ${contents}`, boards, tall && boards);

  const others = seats.slice(1).map((_, at) => (bottom + 1 + at) % seats.length);
  const count = others.length;
  const flank = count < 2 ? 0 : tall ? Math.floor((count + 1) / 3) : Math.ceil(count / 5);
  const span = width * (short && !tall ? 0.6 : 1);
  const across = Math.ceil(count / Math.ceil(count / Math.max(1, Math.floor(span / SEAT)))) || 1;
  /** @type {(edge: string, seats: number[]) => unknown} */
  const side = (edge, seats) =>
    html`<div class="edge ${edge}">
      ${seats.map((seat) => html`<${FarSeat} key=${seat} seat=${seat} />`)}
    </div>`;
  return html`<div class="felt ${feltOf(scene.game)}" ref=${felt}>
    <div
      class="others ${count === 1 ? "lone" : ""}"
      style=${{ "--across": across, "--share": `${span / across}px` }}
    >
      ${side("left", others.slice(0, flank))} ${side("top", others.slice(flank, count - flank))}
      ${side("right", others.slice(count - flank))}
    </div>
    <p class="caption" key=${view.caption}><${Text} text=${view.caption} /></p>
    <${Middle} />
    <div class="dock">${children}</div>
    <${NearSeat} seat=${bottom}>
      ${middle.some(isBoard) && html`<${IconButton} name="enlarge" label="Enlarge the board" data-enlarge aria-pressed=${enlarged} onClick=${() => enlarge(!enlarged)} />`}
    <//>
  </div>`;
}

/**
 * The plans worth trying, the best first. See css/table.css.
 * @type {(middle: Place[], table: Record<"tall" | "short" | "enlarged" | "crowd", boolean>) => string[]}
 */
function plansFor(middle, { tall, short, enlarged, crowd }) {
  const boards = middle.filter(isBoard).length;
  const sheet = middle.find(({ look }) => look === "sheet");
  if (boards || sheet) {
    const bases = tall ? ["strip"] : ["aside", "column"];
    const folded = `${boards > 1 ? " tabs" : ""}${sheet ? " split" : ""}`;
    if (enlarged) return [`${bases[0]}${folded} scroll enlarged`];
    // Two halves of a sheet have taller rows than the whole, which suits a finger.
    const ways = tall && !boards ? [folded, ""] : ["", folded];
    const plans = ways.flatMap((way) => bases.map((base) => base + way));
    const last = sheet && sheet.columns > 4 ? folded.replace(" split", "") : folded;
    return [...new Set(plans), `${bases[0]}${last} scroll`];
  }
  const spread = middle.some(
    ({ shape, pieces }) => shape === "row" && pieces.length > 9 && !pieces.every(isCard),
  );
  const broad = middle.some(
    ({ shape, pieces, slots }) => shape === "row" && Math.max(pieces.length, slots) > 3,
  );
  if (tall) return [...(broad ? [] : ["ring"]), "strip", "strip brief", "strip scroll"];
  const around = spread ? [] : short ? (broad || crowd ? [] : ["ring beside"]) : ["ring", "strip"];
  return [...around, "column", "beside", "column brief", "column scroll"];
}

/**
 * The size of the felt's frame. The table is also redrawn when the felt changes size by itself.
 * @param {{ current: HTMLElement | null }} felt
 */
function useFrame(felt) {
  const [size, setSize] = useState({ width: innerWidth, height: innerHeight });
  useLayoutEffect(() => {
    const frame = /** @type {HTMLElement} */ (felt.current?.parentElement);
    const measure = () => setSize({ width: frame.offsetWidth, height: frame.offsetHeight });
    // An observer may not itself resize what it observes.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    for (const each of [frame, ...frame.children]) observer.observe(each);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/**
 * Fit the felt after every drawing.
 * @param {{ current: HTMLElement | null }} felt
 * @param {string[]} plans
 * @param {string} scene When this changes, any plan may be chosen again. At a new deal, things may
 *   grow again within the plan.
 * @param {boolean} boards
 * @param {boolean} still Whether the question keeps the most room that it has needed, so that a
 *   board does not move between turns.
 */
function useFit(felt, plans, scene, boards, still) {
  const { events } = useScene();
  const last = useRef({ scene, events, fit: /** @type {Partial<Fit>} */ ({}) });
  useLayoutEffect(() => {
    const cloth = /** @type {HTMLElement} */ (felt.current);
    const dock = /** @type {HTMLElement} */ (cloth.querySelector(".dock"));
    const before = last.current;
    const dealt = events !== before.events && events.some(({ is }) => is === "deal");
    const kept = dealt ? { plan: before.fit.plan } : before.fit;
    const from = scene === before.scene ? kept : {};
    if (!from.hand) dock.style.minHeight = "";
    last.current = {
      scene,
      events,
      fit: fit(cloth, plans, boards ? COMFORT.cells : COMFORT.cards, from),
    };
    cloth.toggleAttribute("data-small", (last.current.fit.unit ?? 0) < FINE);
    // What scrolls must take the focus, for a keyboard to scroll it.
    for (const pane of cloth.querySelectorAll(".others, .middle")) {
      if (last.current.fit.plan?.includes("scroll")) pane.setAttribute("tabindex", "0");
      else pane.removeAttribute("tabindex");
    }
    if (still) dock.style.minHeight = `${dock.offsetHeight}px`;
  });
}
