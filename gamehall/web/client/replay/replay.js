// Steps through a finished game, with every hand shown.

/** @import { Event, Result, Seat } from "../protocol.js" */
/** @import { Scene } from "../table/scene.js" */

import { cast } from "../pieces/names.js";
import { emptyView, fold } from "../session/fold.js";
import { linkTo } from "../session/route.js";
import { Fairness } from "../table/about.js";
import { Felt } from "../table/felt.js";
import { WIDE } from "../table/page.js";
import { LastTrick, ScoreSheet } from "../table/scores.js";
import { useDialogs } from "../ui/dialog.js";
import { Bar, Centred, DeadEnd } from "../ui/frame.js";
import { useFetched, useMedia } from "../ui/hooks.js";
import { Icon, IconButton } from "../ui/icons.js";
import { ShareLink } from "../ui/share.js";
import { capitalised, verdict } from "../ui/words.js";
import { html, useMemo, useState } from "../vendor/preact.js";
import { Controls } from "./controls.js";

/**
 * @typedef {object} Export See gamehall/store/export.py.
 * @property {string} id
 * @property {string} game
 * @property {string} title
 * @property {string[]} names
 * @property {string} seed
 * @property {string} seed_hash
 * @property {Result | null} result
 * @property {{ seat: number | null, events: Event[] }[]} steps
 */

/** @param {{ id: string }} props */
export function Replay({ id }) {
  /** @type {{ data?: Export, error?: string }} */
  const { data, error } = useFetched(`api/games/${id}`);
  if (error)
    return html`<${DeadEnd} heading="This game cannot be shown" text=${capitalised(error)} />`;
  return data
    ? html`<${Viewer} record=${data} />`
    : html`<${Centred}><h1>Fetching the game…</h1><//>`;
}

/**
 * The table after each step at which something happened.
 * @param {Export} record
 */
function framesOf({ names, steps }) {
  let view = emptyView(names.length);
  const frames = steps
    .filter(({ events }) => events.length)
    .map(({ seat, events }) => ({ seat, events, view: (view = fold(view, events, "all")) }));
  return frames.length ? frames : [{ seat: null, events: [], view }];
}

/** @param {{ record: Export }} props */
function Viewer({ record }) {
  const { id, game, title, names, result } = record;
  const wide = useMedia(WIDE);
  const frames = useMemo(() => framesOf(record), [record]);
  const [{ at, stepped }, setPosition] = useState({ at: 0, stepped: false });
  const { view, events } = frames[at];
  const last = at === frames.length - 1;
  Object.assign(cast, { game, names });
  const next = frames[at + 1]?.seat ?? null;
  /** @type {Seat[]} */
  const seats = names.map((name) => ({ name, status: "present", robot: null, again: false }));
  /** @type {Scene} */
  const scene = {
    ...{ game, view, seats, events: stepped ? events : [], waiting: next === null ? [] : [next] },
    ...{
      me: null,
      talk: [],
      clock: null,
      offer: null,
      orders: {},
      picked: [],
      hint: [],
      received: [],
    },
  };
  const scores = html`<${ScoreSheet} view=${view} seats=${seats} /><${LastTrick}
      view=${view}
      seats=${seats}
    />`;
  const about = html`<${ShareLink} label="Link to this game" link=${linkTo("replay", id)} />
    <${Fairness} hash=${record.seed_hash} seed=${record.seed} />`;
  const dialogs = useDialogs({ Scores: scores, Share: about });
  return html`<div class="room replay">
    <${Bar} title=${title} detail="Replay">
      ${!wide && html`<${IconButton} name="scores" ...${dialogs.button("Scores")} /><${IconButton} name="link" ...${dialogs.button("Share")} />`}
      <a
        class="round"
        href="api/games/${id}"
        download="${game}-${id}.json"
        aria-label="Download as JSON"
        title="Download as JSON"
        ><${Icon} name="download"
      /></a>
    <//>
    <main>
      <${Felt} scene=${scene}>
        ${last && html`<p class="question" role="status"><strong>${result ? verdict(names, result) : "The game was abandoned"}</strong></p>`}
      <//>
      <${Controls}
        at=${at}
        count=${frames.length}
        go=${(/** @type {number} */ to) => setPosition({ at: to, stepped: to === at + 1 })}
      />
    </main>
    ${
      wide &&
      html`<aside>
        <section class="scores">
          <h2>Scores</h2>
          ${scores}
        </section>
        <section>${about}</section>
      </aside>`
    }
    ${dialogs.shown}
  </div>`;
}
