// A board of cells, and a sheet, which is a board of words.

/** @import { Place } from "../protocol.js" */

import { longest } from "../pieces/faces.js";
import {
  columnName,
  DRAWN,
  faceOf,
  isCard,
  isCell,
  isPebble,
  spokenText,
} from "../pieces/names.js";
import { Text } from "../pieces/piece.js";
import { html } from "../vendor/preact.js";
import { itemsOf, Lying, thingOf } from "./lying.js";
import { useScene } from "./scene.js";

/** With more legal cells than this, Tab stops at the first alone. */
const MOST_STOPS = 12;

/** @param {{ place: Place }} props */
export function Board({ place }) {
  const { bottom, offer } = useScene();
  const { columns, look, names } = place;
  const rows = Math.ceil(place.pieces.length / columns);
  const turned = place.turned.includes(bottom);
  /** @type {<T>(list: T[]) => T[]} */
  const facing = (list) => (turned ? list.reverse() : list);
  const items = facing(itemsOf(place));
  const byColumn = offer?.ways.some(({ presses }) =>
    presses.some((each) => each.place === place.name && each.column !== undefined),
  );
  const legal = items.filter((item) => offer?.invites(thingOf(place, item)));
  const entries = byColumn ? legal.filter(({ at }) => at < columns) : legal;
  const stops =
    entries.length && entries.length <= MOST_STOPS
      ? entries
      : [entries[0] ?? items.find(({ piece }) => piece !== "@")];
  /** @type {(side: string, length: number, name: (at: number) => unknown) => unknown} */
  const ruler = (side, length, name) =>
    html`<span class="ruler ${side}" aria-hidden="true">
      ${facing(Array.from({ length }, (_, at) => html`<span>${name(at)}</span>`))}
    </span>`;
  const ruled = place.rows > 5 && columns > 5 && !names.length && look !== "holes";
  return html`<div
    class="pieces ${look || "plain"} ${place.color} ${ruled ? "ruled" : ""} ${byColumn ? "by-column" : ""}"
    style=${{ "--columns": columns, "--rows": rows, "--shape": shapeOf(place.pieces) }}
  >
    ${items.map((item) => {
      const { at, piece } = item;
      const [x, y] = [at % columns, Math.floor(at / columns)];
      if (piece === "@") return html`<span key=${at} class="no-cell"></span>`;
      return html`<${Lying}
        key=${at}
        place=${place}
        item=${item}
        extra=${(x + y) % 2 ? "odd" : ""}
        style=${names[at] && { "--name": `"${CSS.escape(names[at])}"` }}
        stop=${stops.includes(item)}
        label=${byColumn && !y && legal.includes(item) ? `column ${x + 1}` : undefined}
      />`;
    })}
    ${look === "lines" && html`<${Lines} place=${place} turned=${turned} />`}
    ${ruled && [ruler("across", columns, columnName), ruler("down", rows, (y) => y + 1)]}
  </div>`;
}

/**
 * The lines between a board's points: its links or, if it has none, the rows and columns.
 * @param {{ place: Place, turned: boolean }} props
 */
function Lines({ place: { columns, pieces, names, links }, turned }) {
  const points = [...pieces.keys()].filter((at) => names[at] !== "");
  const beside = () =>
    points
      .flatMap((at) => [[at, at + columns], ...((at + 1) % columns ? [[at, at + 1]] : [])])
      .filter(([, other]) => other < pieces.length && names[other] !== "");
  /** @param {number} at */
  const centre = (at) => {
    const seen = turned ? pieces.length - 1 - at : at;
    return `${(seen % columns) + 0.5} ${Math.floor(seen / columns) + 0.5}`;
  };
  const pairs = links.length ? links : beside();
  return html`<svg
    class="links"
    viewBox="0 0 ${columns} ${pieces.length / columns}"
    preserveAspectRatio="none"
    aria-hidden="true"
  >
    <path d=${pairs.map((pair) => `M${pair.map(centre).join("L")}`).join("")} />
    ${links.length > 0 && html`<path class="points" d=${points.map((at) => `M${centre(at)}h0`).join("")} />`}
  </svg>`;
}

/**
 * A cell's width over its height: words need more, and cards less.
 * @param {string[]} pieces
 */
function shapeOf(pieces) {
  if (pieces.every((piece) => isCard(piece) || faceOf(piece)?.kind === "card")) return 0.75;
  /** @param {string} piece */
  const words = (piece) =>
    isCell(piece) || isPebble(piece) ? "" : (faceOf(piece)?.big ?? piece.split(DRAWN)[0]);
  return pieces.some((piece) => longest(words(piece)) > 4) ? 1.45 : 1;
}

/** @param {{ place: Place }} props Its first row and its first column are headings. */
export function Sheet({ place }) {
  const { offer, waiting } = useScene();
  const { columns } = place;
  const items = itemsOf(place);
  const rows = Array.from({ length: items.length / columns }, (_, y) =>
    items.slice(y * columns, (y + 1) * columns),
  );
  const half = Math.ceil(rows.length / 2);
  /** @param {number} at */
  const text = (at) => (isCell(items[at].piece) ? "" : items[at].piece);
  /** @param {import("./lying.js").Item} item */
  const cell = (item) => {
    const { at } = item;
    const x = at % columns;
    const words = html`<span><${Text} text=${text(at)} /></span>`;
    const thing = thingOf(place, item);
    const usable = offer?.starts(thing) || offer?.continues(thing) || offer?.picks(thing);
    const turn = waiting.some((seat) => text(x) === `{seat:${seat}}`);
    return html`<div
      role=${at < columns && text(at) ? "columnheader" : !x && text(at) ? "rowheader" : "cell"}
      class="${turn ? "turn" : ""} ${place.lit.includes(at) ? "lit" : ""}"
    >
      ${usable ? html`<${Lying} place=${place} item=${item} label=${spokenText(text(at - x))}>${words}<//>` : words}
    </div>`;
  };
  /** @type {(row: typeof items, extra: string) => unknown} */
  const line = (row, extra) => html`<div role="row" class=${extra}>${row.map(cell)}</div>`;
  return html`<div
    class="pieces"
    role="table"
    style=${{ "--columns": columns - 1, "--rows": rows.length, "--half": rows.length - half + 1 }}
  >
    ${rows.map((row, y) => [y === half && line(rows[0], "head again"), line(row, y ? "" : "head")])}
  </div>`;
}
