'use strict';
// What both drivers share: seating, random choices, counters and the line protocol with speed.py.
// Usage: node <driver> PORT TABLES THINK_MS
// Prints "seated" once every table is dealt, then obeys "play", "reset" and "report" on stdin.

const readline = require('node:readline');
const { shuffle } = require('./rules');

const [port, tables, thinkMs] = process.argv.slice(2).map(Number);
const SEATING_BATCH = 20;

let held = []; // moves waiting for "play"; null afterwards
let latencies = [];
let games = 0;

/** Makes a move: at once, or after a random pause whose mean is THINK_MS. */
function act(move) {
  if (held) held.push(move);
  else if (thinkMs) setTimeout(move, Math.random() * 2 * thinkMs);
  else move();
}

function report() {
  const sorted = Float64Array.from(latencies).sort();
  const at = (q) => sorted[Math.floor(q * (sorted.length - 1))];
  return JSON.stringify({ cards: sorted.length, games, p50: at(0.5), p99: at(0.99) });
}

/** `openTable` resolves once four clients are seated at a new table and hold their cards. */
async function drive(openTable) {
  for (let open = 0; open < tables; open += SEATING_BATCH) {
    await Promise.all(Array.from({ length: Math.min(SEATING_BATCH, tables - open) }, openTable));
  }
  console.log('seated');
  for await (const command of readline.createInterface({ input: process.stdin })) {
    if (command === 'play') {
      const moves = held;
      held = null;
      moves.forEach(act);
    } else if (command === 'reset') {
      latencies = [];
      games = 0;
    }
    console.log(command === 'report' ? report() : 'ok');
  }
  process.exit(0);
}

module.exports = {
  url: `http://127.0.0.1:${port}`,
  act,
  drive,
  pickOne: (cards) => cards[Math.floor(Math.random() * cards.length)],
  pickThree: (cards) => shuffle([...cards]).slice(0, 3),
  cardConfirmed: (sentAt) => latencies.push(performance.now() - sentAt),
  gameFinished: () => { games += 1; },
  fail: (why) => { console.error(why); process.exit(1); },
};
