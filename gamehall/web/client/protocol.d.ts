// The JSON protocol, as gamehall/wires/json/messages.py defines it.

export type Value = boolean | number | string;

export interface Place {
  name: string;
  shape: "hand" | "trick" | "stack" | "row" | "grid";
  seen: "all" | "owner" | "none";
  owner: number | null;
  label: string;
  columns: number;
  pieces: string[];
  marked: string[];
}

export interface Trick {
  leader: number;
  cards: string[];
  taker: number;
}

export interface Result {
  winners: number[];
  totals: number[];
}

export interface View {
  places: Record<string, Place>;
  caption: string;
  notes: Record<number, string>;
  teams: number[][];
  last_trick: Trick | null;
  scores: number[][];
  totals: number[];
  result: Result | null;
}

export type Event =
  | { is: "open"; place: Place }
  | { is: "teams"; teams: number[][] }
  | { is: "deal" }
  | { is: "move"; source: string | null; target: string | null; pieces: string[] }
  | { is: "lay"; place: string; pieces: string[] }
  | { is: "mark"; place: string; pieces: string[] }
  | { is: "pass"; count: number; step: number }
  | { is: "take"; trick: Trick }
  | { is: "gather"; sources: string[]; target: string }
  | { is: "note"; text: string; seat: number | null }
  | { is: "say"; text: string; seat: number | null }
  | { is: "score"; points: number[]; totals: number[] }
  | { is: "pause"; beats: number }
  | { is: "end"; result: Result };

export interface Option {
  name: string;
  help: string;
  kind: "switch" | "number" | "choice";
  default: Value;
  least: number | null;
  most: number | null;
  values: { value: Value; label: string }[];
}

export interface Game {
  name: string;
  title: string;
  rule_book: string;
  options: Option[];
  robots: string[];
}

export interface Seat {
  name: string;
  status: "empty" | "present" | "away" | "standin" | "robot";
  robot: string | null;
  again: boolean;
}

export interface Table {
  code: string;
  game: string;
  title: string;
  public: boolean;
  state: "waiting" | "playing" | "finished" | "stopped";
  settings: Record<string, Value>;
  seats: Seat[];
}

export interface Room {
  table: Table;
  watchers: number;
  clock: number;
  match: string | null;
  seed_hash: string | null;
  seed: string | null;
}

export interface Prompt {
  id: number;
  text: string;
  place: string | null;
  pieces: string[];
  count: number;
  choices: string[];
  why: string;
  to: number | null;
  automatic?: boolean;
}

export interface Step {
  n: number;
  waiting: number[];
  clock: number | null;
}

export interface Refusal {
  cause: string;
  reason: string;
  request: string | null;
}

export type Message =
  | { type: "games"; games: Game[] }
  | { type: "lobby"; tables: Table[] }
  | { type: "seated"; table: string; seat: number | null; token: string | null }
  | ({ type: "table" } & Room)
  | ({ type: "view"; view: View } & Step)
  | ({ type: "events"; events: Event[] } & Step)
  | ({ type: "prompt" } & Prompt)
  | { type: "hint"; prompt: number; answer: string[] }
  | { type: "chat"; seat: number; name: string; text: string; sound: string | null }
  | { type: "notice"; text: string }
  | { type: "left"; reason: string }
  | ({ type: "error" } & Refusal)
  | { type: "pong" };

export interface Request {
  type: string;
  [field: string]: unknown;
}
