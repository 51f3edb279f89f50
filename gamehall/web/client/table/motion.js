// Makes pieces travel. The table is always drawn as it now stands, and each piece that moved is
// then animated from where it was, so nothing ever waits for an animation.

/** @import { Event } from "../protocol.js" */

import { Component, html } from "../vendor/preact.js";

const TIMING = { duration: 340, easing: "cubic-bezier(.25, .8, .3, 1)" };
/** Milliseconds between the pieces of one move. */
const STAGGER = 24;

/**
 * @typedef {{ x: number, y: number, width: number }} Spot A centre, and a size.
 * @typedef {{ from: Spot, picture?: Element, piece?: string, target: string | null, delay: number }} Flight
 * @typedef {{ events: Event[], children: unknown }} Props
 */

/** @extends {Component<Props>} */
export class Motion extends Component {
  get felt() {
    return /** @type {HTMLElement} */ (this.base?.firstChild);
  }

  // The first deal may arrive together with the table.
  componentDidMount() {
    const before = { ...this.props, events: [] };
    this.componentDidUpdate(before, {}, this.getSnapshotBeforeUpdate(before));
  }

  /** @param {Props} before */
  getSnapshotBeforeUpdate(before) {
    const still = document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const { events } = this.props;
    return still || events === before.events ? null : departures(this.felt, events);
  }

  /** @type {(props: Props, state: object, flights: Flight[] | null) => void} */
  componentDidUpdate(_props, _state, flights) {
    if (!flights) return;
    arrive(this.felt, flights);
    playOnBoards(this.felt, this.props.events);
    pay(this.felt, this.props.events);
  }

  render() {
    return html`<div class="frame">${this.props.children}</div>`;
  }
}

/**
 * Where each moving piece is, before the table is redrawn.
 * @param {HTMLElement} felt
 * @param {Event[]} events
 * @returns {Flight[]}
 */
function departures(felt, events) {
  const claim = claimer(felt);
  const box = { ...spotOf(felt.querySelector(".middle") ?? felt), width: 40 };
  return events.flatMap(
    /** @returns {Flight[]} */ (event) => {
      if (event.is === "gather") {
        return event.sources
          .flatMap((source) => piecesIn(felt, source))
          .map((picture) => ({ from: spotOf(picture), picture, target: event.target, delay: 0 }));
      }
      if (event.is !== "move") return [];
      const { source, target, pieces } = event;
      return pieces.slice(0, 20).map((piece, at) => {
        const picture = claim(source, piece, event.at);
        return {
          from: picture ? spotOf(picture) : box,
          picture,
          piece,
          target,
          delay: at * STAGGER,
        };
      });
    },
  );
}

/**
 * @param {HTMLElement} felt
 * @param {Flight[]} flights
 */
function arrive(felt, flights) {
  const claim = claimer(felt);
  for (const { from, picture, piece, target, delay } of flights) {
    const landed = piece === undefined ? undefined : claim(target, piece);
    if (landed?.querySelector(".die") && !picture) {
      const tumble = { rotate: `${delay % 48 ? -1 : 1}turn`, translate: "0 -60%", scale: 0.4 };
      landed.animate([{ ...tumble, opacity: 0, offset: 0 }], {
        ...TIMING,
        duration: 520,
        delay,
        fill: "backwards",
      });
    } else if (landed) {
      const here = spotOf(landed);
      // Scaling a card also scales the transform that gives it its place in a fan.
      const { e, f } = new DOMMatrix(getComputedStyle(landed).transform);
      const drift = from.width / (here.width || 1) - 1;
      const drifted = { ...here, x: here.x + drift * e, y: here.y + drift * f };
      const start = { ...shift(drifted, from), opacity: picture ? 1 : 0, offset: 0 };
      landed.animate([start], { ...TIMING, delay, fill: "backwards" });
    } else if (picture) {
      const end = target === null ? felt.querySelector(".middle") : placeNamed(felt, target);
      vanish(felt, [...picture.children], from, { ...spotOf(end ?? felt), width: from.width / 2 });
    }
  }
}

/**
 * A piece slides along all the hops that it made, falls down an upright frame, or is set down.
 * @type {(felt: HTMLElement, events: Event[]) => void}
 */
function playOnBoards(felt, events) {
  /** @type {Map<Element | null | undefined, Element[]>} The cells left, by the cell reached. */
  const routes = new Map();
  for (const event of events) {
    if (event.is !== "put" || !event.pieces.length) continue;
    /** @param {number | null | undefined} at */
    const cell = (at) => placeNamed(felt, event.place)?.querySelector(`[data-at="${at}"]`);
    const from = cell(event.source);
    routes.set(cell(event.at), from ? [...(routes.get(from) ?? []), from] : []);
    if (from) routes.delete(from);
  }
  for (const [cell, route] of routes) {
    const picture = cell?.firstElementChild;
    if (!cell?.parentElement || !picture) continue;
    const here = spotOf(cell);
    if (route.length) {
      const hops = [...route, cell].map((each) => ({ ...shift(here, spotOf(each)), zIndex: 3 }));
      picture.animate(hops, { duration: 120 + 160 * route.length, easing: "ease-in-out" });
    } else if (cell.parentElement.matches(".holes")) {
      const fall = here.y - cell.parentElement.getBoundingClientRect().top + here.width / 2;
      const heights = [fall, 0, fall / 16, 0].map((height) => `0 ${-height}px`);
      picture.animate(
        {
          translate: heights,
          offset: [0, 0.7, 0.85, 1],
          easing: ["ease-in", "ease-out", "ease-in"],
        },
        480,
      );
    } else picture.animate([{ scale: 0.4, opacity: 0, offset: 0 }], TIMING);
  }
}

/**
 * A chip travels from the counter that pays to the one that gains.
 * @type {(felt: HTMLElement, events: Event[]) => void}
 */
function pay(felt, events) {
  /** @param {string} name */
  const coin = (name) => felt.querySelector(`[data-counter="${CSS.escape(name)}"] .coin`);
  for (const event of events) {
    const [from, to] =
      event.is === "count" && event.source ? [coin(event.source), coin(event.name)] : [];
    if (from && to) vanish(felt, [from], spotOf(from), spotOf(to));
  }
}

/**
 * Send a likeness of a piece to where it will not be seen, such as a pile of tricks.
 * @type {(felt: HTMLElement, parts: Element[], from: Spot, to: Spot) => void}
 */
function vanish(felt, parts, from, to) {
  const ghost = document.createElement("span");
  ghost.className = "ghost";
  ghost.ariaHidden = "true";
  ghost.append(...parts.map((part) => part.cloneNode(true)));
  const { x, y } = felt.getBoundingClientRect();
  ghost.style.cssText = `left: ${from.x - x}px; top: ${from.y - y}px; width: ${from.width}px`;
  felt.append(ghost);
  const frames = [
    { opacity: 1, offset: 0.75 },
    { ...shift(from, to), opacity: 0 },
  ];
  const flight = ghost.animate(frames, { duration: 420, easing: "ease-in-out" });
  flight.onfinish = flight.oncancel = () => ghost.remove();
}

/**
 * Finds a piece's element, or else a face-down one, and never the same element twice.
 * @param {HTMLElement} felt
 * @returns {(place: string | null, piece: string, at?: number | null) => HTMLElement | undefined}
 */
function claimer(felt) {
  const claimed = new Set();
  return (place, piece, at) => {
    const free = piecesIn(felt, place)
      .filter((each) => !claimed.has(each))
      .reverse();
    const found =
      free.find(({ dataset }) => dataset.at === `${at}`) ??
      free.find(({ dataset }) => dataset.piece === piece || dataset.piece === "?");
    claimed.add(found);
    return found;
  };
}

/** @type {(felt: HTMLElement, name: string) => Element | null} */
const placeNamed = (felt, name) => felt.querySelector(`[data-place="${CSS.escape(name)}"]`);

/** @type {(felt: HTMLElement, name: string | null) => HTMLElement[]} */
const piecesIn = (felt, name) =>
  name === null ? [] : Array.from(placeNamed(felt, name)?.querySelectorAll(".piece") ?? []);

/** @param {Element} element */
function spotOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, width: element.clientWidth };
}

/** @type {(here: Spot, there: Spot) => Keyframe} */
const shift = (here, there) => ({
  translate: `${there.x - here.x}px ${there.y - here.y}px`,
  scale: there.width / (here.width || 1),
});
