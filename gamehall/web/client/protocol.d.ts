// The JSON protocol, as gamehall/hall/messages defines it.

export type Value = boolean | number | string;

export interface Place {
  name: string;
  shape: "hand" | "trick" | "stack" | "row" | "grid";
  seen: "all" | "owner" | "none";
  viewers: number[];
  owner: number | null;
  label: string;
  columns: number;
  pieces: string[];
  marked: string[];
  counted: boolean;
  slots: number;
  heaps: number;
  closed: boolean;
  rows: number;
  look: "" | "plain" | "chequered" | "holes" | "lines" | "sheet";
  color: string;
  names: string[];
  links: [number, number][];
  turned: number[];
  under: Record<number, string[]>;
  lit: number[];
  tags: Record<number, string>;
  groups: string[][];
  shown: Record<number, string>;
}

export interface Counter {
  name: string;
  value: number;
  owner: number | null;
  label: string;
  look: "plain" | "chips" | "bet";
  icon: string;
  seen?: "all" | "owner";
}

export interface Trick {
  leader: number;
  cards: string[];
  taker: number;
  seats?: number[];
}

export interface Result {
  winners: number[];
  totals: number[];
  ranks?: number[];
  shared?: "won" | "lost";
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
  counters: Record<string, Counter>;
  badges: Record<string, number[]>;
  channels: Record<string, number[]>;
  out: number[];
  score_notes: { label: string; reasons: string[] }[];
}

export type Event =
  | { is: "open"; place: Place }
  | { is: "teams"; teams: number[][] }
  | { is: "deal" }
  | {
      is: "move";
      source: string | null;
      target: string | null;
      pieces: string[];
      at?: number | null;
    }
  | { is: "put"; place: string; at: number; pieces: string[]; source?: number | null }
  | { is: "light"; place: string; at: number[] }
  | { is: "tag"; place: string; tags: Place["tags"] }
  | { is: "group"; place: string; groups: string[][] }
  | { is: "show"; place: string; shown: Place["shown"] }
  | { is: "close"; place: string; closed: boolean }
  | { is: "tally"; counter: Counter }
  | { is: "count"; name: string; value: number; source?: string | null }
  | { is: "badge"; text: string; seats: number[] }
  | { is: "channel"; name: string; seats: number[]; open: boolean }
  | { is: "out"; seats: number[] }
  | { is: "chapter"; title: string }
  | { is: "lay"; place: string; pieces: string[] }
  | { is: "mark"; place: string; pieces: string[] }
  | { is: "pass"; count: number; step: number }
  | { is: "take"; trick: Trick }
  | { is: "gather"; sources: string[]; target: string }
  | { is: "note"; text: string; seat: number | null }
  | { is: "say"; text: string; seat: number | null; to?: number[] | null }
  | { is: "score"; points: number[]; totals: number[]; label?: string; reasons?: string[] }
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
  emblem: string[];
  stamp: string;
  levels: { label: string; robot: string }[];
  teams: number[][];
}

export interface Seat {
  name: string;
  status: "empty" | "present" | "away" | "standin" | "robot";
  robot: string | null;
  again: boolean;
  member?: boolean;
  id?: string | null;
}

export interface Table {
  code: string;
  game: string;
  title: string;
  public: boolean;
  state: "waiting" | "playing" | "finished" | "stopped";
  settings: Record<string, Value>;
  seats: Seat[];
  clock: number;
  match: string | null;
  locked: boolean;
  days: number | null;
  event: string | null;
}

export interface Room {
  table: Table;
  watchers: number;
  clock: number;
  match: string | null;
  seed_hash: string | null;
  seed: string | null;
  names: string[] | null;
  hurry: number | null;
  host: number | null;
}

/** A whole place, a piece, a position or a column of it; or a seat. */
export interface Press {
  place?: string;
  piece?: string;
  at?: number;
  column?: number;
  seat?: number;
}

export interface Way {
  choice: string;
  presses: Press[];
  button?: string;
  preview?: string;
  any_order?: boolean;
}

export interface Amount {
  least: number;
  most: number;
  step?: number;
  named?: Record<string, number>;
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
  ways?: Way[];
  least?: number;
  most?: number;
  ordered?: boolean;
  button?: string;
  number?: Amount;
  writing?: number;
  secret?: boolean;
}

export interface Step {
  n: number;
  waiting: number[];
  clock: number | null;
}

export interface Chat {
  n: number;
  seat: number;
  name: string;
  text: string;
  sound: string | null;
  channel?: string | null;
  member?: string | null;
}

export interface Member {
  id: string;
  name: string;
  organiser: boolean;
}

export interface MyTable extends Table {
  seat: number;
  your_turn: boolean;
  due: number | null;
}

export interface MyGame {
  id: string;
  game: string;
  title: string;
  ended: number;
  replay: boolean;
  seat: number;
  seats: {
    name: string;
    member: string | null;
    robot: boolean;
    total: number | null;
    place: number | null;
    outcome: "won" | "drawn" | "lost" | "left" | "none";
    robot_share: number;
  }[];
}

export interface Mine {
  tables: MyTable[];
  games: MyGame[];
  next: string | null;
}

export interface Device {
  id: string;
  label: string;
  added: number;
  used: number;
  current: boolean;
}

export interface EventInfo {
  id: string;
  title: string;
  kind: "tables" | "solo";
  game: string;
  game_title: string;
  settings: Record<string, Value>;
  robot: string;
  duplicate: boolean;
  daily: boolean;
  state: "open" | "playing" | "closing" | "between" | "finished" | "cancelled";
  round: number;
  rounds: number;
  starts: number | null;
  ends: number | null;
  minutes: number;
  pause: number | null;
  clock: number;
  entrants: number;
  you: "out" | "entered" | "play" | "played" | "withdrawn";
  table: number | null;
}

export interface RoundScore {
  points: number;
  absent: boolean;
  corrected: boolean;
  match: string | null;
}

export interface EventRow {
  place: number | null;
  member: string;
  name: string;
  total: number;
  rounds: (RoundScore | null)[];
  absences: number;
  wins: number;
  withdrawn: boolean;
}

export interface EventTable {
  number: number;
  names: (string | null)[];
  finished: boolean;
  code: string | null;
}

export interface Correction {
  round: number;
  member: string;
  name: string;
  points: number | null;
  reason: string;
  by: string;
  time: number;
}

export interface EventStandings {
  event: string;
  rows: EventRow[];
  tables: EventTable[];
  corrections: Correction[];
  scoring: string;
  ties: string;
}

export interface Holder {
  name: string;
  member: string | null;
  match: string;
  scores: number[];
  points: number[];
  steps: number[];
  mean: number;
}

export interface Comparison {
  event: string;
  round: number;
  seat: number;
  deals: { label: string; hand: string[] }[];
  holders: Holder[];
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
  | ({ type: "chat" } & Chat)
  | { type: "history"; lines: Chat[] }
  | { type: "rules"; game: string; rule_book: string }
  | { type: "muted"; seats: number[] }
  | { type: "notice"; text: string }
  | { type: "left"; reason: string }
  | ({ type: "error" } & Refusal)
  | ({ type: "member"; key: string | null } & Member)
  | { type: "hall"; title: string; welcome: string; members_only: boolean }
  | { type: "guest"; reason: string }
  | { type: "event"; event: EventInfo; now: number }
  | { type: "event_list"; events: EventInfo[]; now: number }
  | { type: "pong" };

export interface Request {
  type: string;
  [field: string]: unknown;
}
