// A piece's name says what it is: see gamehall/kit/pieces.py.

export const BACK = "?";
export const RANKS = [..."23456789TJQKA"];
/** @type {Record<string, string>} */
export const SUITS = { C: "clubs", D: "diamonds", S: "spades", H: "hearts" };
/** @type {Record<string, string>} */
export const SUIT_SIGNS = { "♣": "C", "♦": "D", "♠": "S", "♥": "H" };

const COLOURS = ["red", "green", "white", "yellow", "blue", "black", "orange", "purple"];
/** @type {Record<string, string>} */
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

/** Splitting a game's text by this leaves the pieces that it draws at the odd positions. */
export const DRAWN = /\{([^{}]+)\}/;

/** @param {string} piece */
export const isCard = (piece) => /^[2-9TJQKA][CDHS]$/.test(piece);
/** @param {string} piece */
export const isPebble = (piece) => COLOURS.includes(piece);
/** @param {string} piece */
export const isCell = (piece) => piece.startsWith("@");

/**
 * A piece as a screen reader should say it.
 * @param {string} piece
 * @returns {string}
 */
export function spoken(piece) {
  if (piece === BACK) return "face down";
  if (isCard(piece)) return `${RANK_NAMES[piece[0]] ?? piece[0]} of ${SUITS[piece[1]]}`;
  return isCell(piece) ? `empty ${piece.slice(1)}` : spokenText(piece);
}

/** @param {string} text */
export const spokenText = (text) =>
  text
    .split(DRAWN)
    .map((part, at) => (at % 2 ? spoken(part) : part.trim()))
    .filter(Boolean)
    .join(" ");

/**
 * Cards by suit, in alternate colours where the suits held allow it; then pebbles; then the rest.
 * @param {string[]} pieces
 */
export function sorted(pieces) {
  const held = new Set(pieces.filter(isCard).map((card) => card[1]));
  const suits = !held.has("D") ? "CHS" : !held.has("S") ? "DCH" : "CDSH";
  /** @param {string} piece */
  const position = (piece) => {
    if (isCard(piece)) return suits.indexOf(piece[1]) * 13 + RANKS.indexOf(piece[0]);
    return isPebble(piece) ? 52 + COLOURS.indexOf(piece) : 99;
  };
  return [...pieces].sort((a, b) => position(a) - position(b));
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

/** @param {string} key */
export const pieceOf = (key) => key.slice(key.indexOf(":") + 1);
