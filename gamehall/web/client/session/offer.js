// What a prompt lets us do, given what we have pressed so far.

/** @import { Press, Prompt, View, Way } from "../protocol.js" */

/**
 * @typedef {object} Ending A button that sends an answer.
 * @property {string} label
 * @property {string[] | null} answer Null until the right things are pressed.
 * @property {boolean} [direct] The press that completes it is enough, without the button.
 */

/** The most buttons that are shown before they can be used. */
const MOST_FORESEEN = 3;

/**
 * A thing on the table has every field that is true of it, and a way's press names only some.
 * @type {(thing: Press, press: Press) => boolean}
 */
export const meets = (thing, press) =>
  thing.seat === press.seat &&
  thing.place === press.place &&
  (press.column === undefined || press.at !== undefined
    ? whole(thing) === whole(press) &&
      (press.at ?? thing.at) === thing.at &&
      (press.piece ?? thing.piece) === thing.piece
    : thing.column === press.column);

/** @param {Press} press */
export const whole = ({ at, piece, column }) => (at ?? piece ?? column) === undefined;

export class Offer {
  /**
   * @param {Prompt} prompt
   * @param {View} view
   * @param {Press[]} picked
   */
  constructor(prompt, view, picked) {
    this.prompt = prompt;
    this.view = view;
    this.picked = picked;
    const given = (prompt.ways ?? []).filter(({ presses }) => presses.length);
    const tied = new Set(given.map(({ choice }) => choice));
    const loose = drawnChoices(prompt).filter((choice) => !tied.has(choice));
    // A pile does not say what pressing it would do, so it has a button too.
    const piles = given.filter(
      ({ presses: [first, second], button }) => first.place && whole(first) && !second && !button,
    );
    /** The choices that are drawn as buttons. */
    this.buttons = [...new Set([...piles.map(({ choice }) => choice), ...loose])];
    this.ways = [...given, ...loose.flatMap((choice) => implied(choice, view))];
    /** The ways that begin as we have, each with what it still lacks. */
    this.begun = this.ways.flatMap((way) => {
      const rest = restOf(way, picked);
      return rest ? [{ way, rest }] : [];
    });
    this.most = prompt.most ?? prompt.count;
    this.least = prompt.most === undefined ? prompt.count : (prompt.least ?? 0);
    /** Whether pieces are gathered, and then sent with a button. */
    this.several = prompt.most !== undefined || prompt.count > 1;
    /** Whether all that we have pressed are among the prompt's pieces. */
    this.picking = picked.every((thing) => this.picks(thing));
  }

  /** @param {Press} thing */
  picks({ place, piece = "" }) {
    return place === this.prompt.place && this.prompt.pieces.includes(piece);
  }

  /** @param {Press} thing */
  continues(thing) {
    return this.begun.some(({ way, rest }) => comesNext(thing, way, rest));
  }

  /** @param {Press} thing */
  starts(thing) {
    return this.ways.some((way) => comesNext(thing, way, way.presses));
  }

  /**
   * Whether this is lit. Something that is not may still be pressed to start afresh.
   * @param {Press} thing
   */
  invites(thing) {
    const midway = this.picked.length > 0 && this.begun.some(({ rest }) => rest.length);
    return midway ? this.continues(thing) : this.picks(thing) || this.starts(thing);
  }

  /**
   * Whether any of a place's pieces has a part in an answer.
   * @param {string} name
   */
  concerns(name) {
    return (
      (name === this.prompt.place && this.prompt.pieces.length > 0) ||
      this.ways.some(({ presses }) => presses.some((each) => each.place === name && !whole(each)))
    );
  }

  /** @param {Press} thing */
  preview(thing) {
    const ends = this.picking ? this.ways.map((way) => ({ way, rest: way.presses })) : [];
    const found = [...this.begun, ...ends].find(
      ({ way, rest }) =>
        way.preview && rest.length < 2 && meets(thing, rest[0] ?? way.presses.at(-1)),
    );
    return found?.way.preview;
  }

  /**
   * The offer after a press, or null if the press means nothing.
   * @param {Press} thing
   */
  after(thing) {
    const { picked } = this;
    const at = picked.findIndex((each) => meets(thing, each));
    /** @param {Press[]} picked */
    const then = (picked) => new Offer(this.prompt, this.view, picked);
    // A route may come back to where it started, so going on comes before undoing.
    const route = this.begun.some(({ way }) => !way.any_order);
    if (this.continues(thing) && (at < 0 || route)) return then([...picked, thing]);
    if (at >= 0) return then(picked.filter((_, each) => (route ? each < at : each !== at)));
    if (this.picks(thing) && this.picking && this.most > 1) {
      return picked.length < this.most ? then([...picked, thing]) : null;
    }
    return this.picks(thing) || this.starts(thing) ? then([thing]) : null;
  }

  /** @returns {Ending[]} */
  get endings() {
    const { prompt, picked } = this;
    const done = this.begun.filter(({ rest }) => !rest.length).map(({ way }) => way);
    // A button that draws pieces is about one thing, so it waits until that is pressed.
    const verbs = [...new Set(this.ways.map(({ button = "" }) => button))].filter((label) =>
      /^[^{]+$/.test(label),
    );
    /** @type {Map<string, Ending>} */
    const endings = new Map();
    for (const label of verbs.length > MOST_FORESEEN ? [] : verbs) {
      endings.set(label, { label, answer: null });
    }
    for (const { choice, button } of done) {
      const label = button || choice;
      endings.set(label, { label, answer: [choice], direct: !button });
    }
    const enough = this.picking && picked.length >= this.least;
    const answer = enough ? picked.map(({ piece = "" }) => piece) : null;
    if (prompt.pieces.length && (this.several || answer)) {
      const direct = !this.several && !prompt.button;
      const usual = prompt.to === null ? "Done" : `Pass to {seat:${prompt.to}}`;
      const progress =
        !answer &&
        this.least === this.most &&
        `${this.picking ? picked.length : 0} of ${this.most}`;
      endings.set("", {
        label: progress || prompt.button || (direct ? "Confirm" : usual),
        answer,
        direct,
      });
    }
    return [...endings.values()];
  }

  /** The answer that the presses make by themselves, if they leave nothing to decide. */
  get settled() {
    const [only, other] = this.endings.filter(({ answer }) => answer);
    const open = this.begun.some(({ rest }) => rest.length);
    return only?.direct && !other && !open ? only.answer : null;
  }
}

/**
 * What to press for an answer of several pieces, or for one that ends with a button.
 * @type {(answer: string[], prompt: Prompt, view: View) => Press[]}
 */
export function pressesFor(answer, prompt, view) {
  const way = prompt.ways?.find(({ choice, button }) => button && choice === answer[0]);
  const { place } = prompt;
  const several = place && (prompt.most !== undefined || prompt.count > 1);
  const pieces = several ? answer.filter((piece) => prompt.pieces.includes(piece)) : [];
  /** @type {Press[]} */
  const presses = way?.presses ?? pieces.map((piece) => ({ place: place ?? "", piece }));
  /** @type {Press[]} */
  const found = [];
  for (const press of presses) {
    const things = (view.places[press.place ?? ""]?.pieces ?? []).map((piece, at) => ({
      place: press.place,
      piece,
      at,
    }));
    const free = things.filter((thing) => !found.some((each) => meets(thing, each)));
    found.push(free.find((thing) => meets(thing, press)) ?? press);
  }
  return found;
}

/**
 * Where any number of pieces may be picked, those that the game has lit start out picked.
 * @type {(prompt: Prompt, view: View | null) => Press[]}
 */
export function kept({ place, pieces, most = 0 }, view) {
  const lying = view?.places[place ?? ""];
  const things = lying?.lit.map((at) => ({ place: lying.name, piece: lying.pieces[at], at }));
  return (things ?? []).filter(({ piece }) => pieces.includes(piece)).slice(0, most);
}

/** @type {(thing: Press, way: Way, rest: Press[]) => boolean} */
const comesNext = (thing, way, rest) =>
  (way.any_order ? rest : rest.slice(0, 1)).some((press) => meets(thing, press));

/**
 * The presses that a way lacks after these, or null if it does not begin with them.
 * @type {(way: Way, picked: Press[]) => Press[] | null}
 */
function restOf(way, picked) {
  const rest = [...way.presses];
  for (const thing of picked) {
    if (!comesNext(thing, way, rest)) return null;
    rest.splice(
      rest.findIndex((press) => meets(thing, press)),
      1,
    );
  }
  return rest;
}

/**
 * Without the amounts and the line that are listed only for simpler clients.
 * @param {Prompt} prompt
 */
const drawnChoices = ({ choices, number, writing }) =>
  choices.slice(writing ? 1 : 0).filter((choice) => !number || !/^-?\d+$/.test(choice));

/**
 * A choice can also be made by pressing the piece that it names. "Draw a card" is the "Draw pile".
 * @type {(choice: string, view: View) => Way[]}
 */
const implied = (choice, view) =>
  Object.values(view.places).flatMap(({ name: place, shape, look, label, pieces }) => {
    if (shape === "stack" && label && label.split(" ")[0] === choice.split(" ")[0]) {
      return [{ choice, presses: [{ place }] }];
    }
    const named = look !== "sheet" && pieces.includes(choice);
    return named ? [{ choice, presses: [{ place, piece: choice }] }] : [];
  });
