// A piece's name says what it is: see gamehall/kit/pieces.py.

/** @import { Place } from "../protocol.js" */

export const BACK = "?";
export const RANKS = [..."23456789TJQKA"];
/** @type {Record<string, string>} */
export const SUITS = { C: "clubs", D: "diamonds", S: "spades", H: "hearts" };
/** @type {Record<string, string>} */
export const SUIT_SIGNS = { "♣": "C", "♦": "D", "♠": "S", "♥": "H" };

const COLOURS = ["red", "green", "white", "yellow", "blue", "black", "orange", "purple"];
/** @type {Record<string, string>} */
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

const SEAT = /^seat:(\d+)$/;

/** The game that is being drawn: whose names its texts stand for, and where its images are. */
export const cast = { game: "", names: /** @type {string[]} */ ([]) };

/** Splitting a game's text by this leaves the pieces that it draws at the odd positions. */
export const DRAWN = /\{([^{}]+)\}/;

/** @param {string} piece */
export const isCard = (piece) => /^[2-9TJQKA][CDHS]$/.test(piece);
/** @param {string} piece */
export const isPebble = (piece) => COLOURS.includes(piece);
/** @param {string} piece */
export const isCell = (piece) => piece.startsWith("@");

/**
 * The player's name that "seat:2" stands for in a text.
 * @param {string} piece
 */
export function nameIn(piece) {
  const seat = SEAT.exec(piece)?.[1];
  return seat && (cast.names[+seat] || `Seat ${+seat + 1}`);
}

/**
 * @typedef {object} Face A die, a disc, or a tile or card of the game's own.
 * @property {string} kind
 * @property {string} colour
 * @property {string} big
 * @property {string} small
 * @property {number[]} pips
 * @property {string} image
 * @property {boolean} crown
 */

/**
 * @param {string} piece
 * @returns {Face | null}
 */
export function faceOf(piece) {
  if (!/^(die:\d|disc:|tile:|card:)/.test(piece)) return null;
  const [kind, ...fields] = piece.split(":").map(decoded);
  const [colour = "", big = "", small = "", pips = "", image = ""] =
    kind === "die" ? [fields[1], "", "", fields[0]] : fields.slice(0, kind === "disc" ? 1 : 5);
  return {
    ...{ kind, big, small, image, colour: isPebble(colour) ? colour : "" },
    pips: pips.split(",").filter(Boolean).map(Number),
    crown: kind === "disc" && fields[1] === "crown",
  };
}

/** @param {string} field A stored game's own text may look like a face, and hold a bare "%". */
function decoded(field) {
  try {
    return decodeURIComponent(field);
  } catch {
    return field;
  }
}

/** @type {(column: number) => string} */
export const columnName = (column) =>
  (column < 26 ? "" : columnName(Math.floor(column / 26) - 1)) + (10 + (column % 26)).toString(36);

/** @type {(board: Place, at: number) => string} Nothing where the board has no cell. */
export const cellName = ({ names, columns }, at) =>
  names[at] ?? columnName(at % columns) + (Math.floor(at / columns) + 1);

/** @type {(board: Place, at: number) => string} */
export const emptyCell = (board, at) => `@${cellName(board, at)}`;

/**
 * A piece as a screen reader should say it.
 * @param {string} piece
 * @returns {string}
 */
export function spoken(piece) {
  if (piece === BACK) return "face down";
  if (isCard(piece)) return `${RANK_NAMES[piece[0]] ?? piece[0]} of ${SUITS[piece[1]]}`;
  if (isCell(piece)) return `empty ${piece.slice(1)}`;
  const face = faceOf(piece);
  if (!face) return nameIn(piece) ?? spokenText(piece);
  const { kind, colour, big, small, pips, image, crown } = face;
  const noun = ["die", "disc"].includes(kind) || !(big || pips.length) ? kind : "";
  const picture = big || small ? "" : image.replace(/\.\w+$/, "");
  const words = [crown && "crowned", colour, picture, noun, big, pips.join(" and "), small];
  return words.filter(Boolean).join(" ");
}

/** @param {string} text */
export const spokenText = (text) =>
  text
    .split(DRAWN)
    .map((part, at) => (at % 2 ? spoken(part) : part.trim()))
    .filter(Boolean)
    .join(" ");

/**
 * Compares cards by suit and rank, then pebbles by colour, then the rest by name.
 * @param {string} suits
 * @returns {(a: string, b: string) => number}
 */
function comparing(suits) {
  /** @param {string} piece */
  const position = (piece) => {
    if (isCard(piece)) return suits.indexOf(piece[1]) * 13 + RANKS.indexOf(piece[0]);
    return isPebble(piece) ? 52 + COLOURS.indexOf(piece) : 99;
  };
  return (a, b) => position(a) - position(b) || byCodePoint(a, b);
}

/** @type {(a: string, b: string) => number} As Python compares, where `<` goes by UTF-16. */
function byCodePoint(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/**
 * The order in which the server keeps a hand, and counts its positions.
 * @param {string[]} pieces
 */
export const inOrder = (pieces) => [...pieces].sort(comparing("CDHS"));

/**
 * The order in which a hand is drawn: its suits alternate in colour, where those held allow it.
 * @param {string[]} pieces
 */
export function forShow(pieces) {
  const held = new Set(pieces.filter(isCard).map((card) => card[1]));
  return comparing(!held.has("D") ? "CHS" : !held.has("S") ? "DCH" : "CDSH");
}

/**
 * Keys that tell equal pieces apart: "0:red", "1:red".
 * @param {string[]} pieces
 */
export function keysOf(pieces) {
  const seen = new Map();
  return pieces.map((piece) => {
    const before = seen.get(piece) ?? 0;
    seen.set(piece, before + 1);
    return `${before}:${piece}`;
  });
}
