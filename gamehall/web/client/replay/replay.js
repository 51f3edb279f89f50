// Steps through a finished game, with every hand shown or as one seat saw it.

/** @import { Event, Result, Seat } from "../protocol.js" */
/** @import { Scene } from "../table/scene.js" */

import { cast } from "../pieces/names.js";
import { keptGames } from "../session/memory.js";
import { details, linkTo } from "../session/route.js";
import { Fairness } from "../table/about.js";
import { Felt } from "../table/felt.js";
import { WIDE } from "../table/page.js";
import { LastTrick, ScoreSheet } from "../table/scores.js";
import { useDialogs } from "../ui/dialog.js";
import { Download } from "../ui/download.js";
import { typed } from "../ui/fields.js";
import { Bar, Centred, DeadEnd } from "../ui/frame.js";
import { useFetched, useMedia } from "../ui/hooks.js";
import { Icon, IconButton } from "../ui/icons.js";
import { Copyable } from "../ui/share.js";
import { capitalised, verdict } from "../ui/words.js";
import { html, useEffect, useMemo, useState } from "../vendor/preact.js";
import { Controls } from "./controls.js";
import { framesOf, seenBy } from "./frames.js";
import { Review } from "./review.js";

/**
 * @typedef {object} Export See gamehall/store/export.py.
 * @property {string} id
 * @property {string} game
 * @property {string} title
 * @property {string[]} names
 * @property {{ seat: number, name: string, member?: string }[]} [tenures]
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
 * @typedef {object} Away Of a game that no server has.
 * @property {string} link Its address, without a step.
 * @property {import("../ui/frame.js").Back} back
 * @property {{ step: number, text: string }[]} [notes] Each is shown from its step on.
 */

/** @param {{ record: Export, away?: Away }} props */
export function Viewer({ record, away }) {
  const { id, game, title, names, result } = record;
  const wide = useMedia(WIDE);
  const frames = useMemo(() => framesOf(record), [record]);
  /** @param {number} step How many steps have been made. */
  const frameAt = (step) => frames.filter((frame) => frame.step <= step).length - 1;
  const [{ at, stepped }, setPosition] = useState(() => ({
    at: Math.max(0, frameAt(Number(details().get("step")))),
    stepped: false,
  }));
  const [seat, setSeat] = useState(() => seatIn(details().get("seat"), names));
  const { view, events, step, talk } = frames[at];
  const [near] = useState(() => seatIn(details().get("near"), names));
  const whose = `${near ? `&near=${near}` : ""}${seat === null ? "" : `&seat=${seat}`}`;
  const link = `${away?.link ?? linkTo("replay", id)}&step=${step}${whose}`;
  useEffect(() => {
    // Safari throws if the address changes too often. By then, it may be another page's.
    const here = () => location.href.split("&")[0] === link.split("&")[0];
    const timer = setTimeout(() => here() && history.replaceState(null, "", link), 350);
    return () => clearTimeout(timer);
  }, [link]);
  const last = at === frames.length - 1;
  const notes = away?.notes?.filter((note) => frameAt(note.step) <= at).map(({ text }) => text);
  const ending = result ? verdict(names, result) : "The game was abandoned";
  const said = notes?.join(". ") || (last && ending);
  Object.assign(cast, { game, names });
  const next = frames[at + 1]?.seat ?? null;
  /** @type {Seat[]} */
  const seats = names.map((name, at) => ({
    ...{ name, status: "present", robot: null, again: false },
    member: record.tenures?.some((held) => held.member && held.seat === at && held.name === name),
  }));
  /** @param {{ to?: number[] | null }} said */
  const heard = ({ to }) => seat === null || !to || to.includes(seat);
  const told = useMemo(
    () => (stepped ? events.filter((event) => event.is !== "say" || heard(event)) : []),
    [events, stepped],
  );
  /** @type {Scene} */
  const scene = {
    ...{ game, seats, events: told, waiting: next === null ? [] : [next] },
    ...{
      view: seat === null ? view : seenBy(seat, view),
      bottom: seat ?? near ?? 0,
      talk: talk.filter(heard),
    },
    ...{ me: null, clock: null, offer: null, orders: {}, picked: [], hint: [], received: [] },
  };
  /** @param {number} to */
  const go = (to) => {
    setPosition({ at: to, stepped: to === at + 1 });
    dialogs.close();
  };
  /** @param {number} row To the start of the chapter that it scores. */
  const jump = (row) => go(frames.find((frame) => frame.view.scores.length > row)?.opening ?? 0);
  const scores = html`<${ScoreSheet}
      view=${frames[frames.length - 1].view}
      seats=${seats}
      jump=${jump}
    /><${LastTrick} view=${view} seats=${seats} />`;
  const about = html`<${Copyable} label="Link to this position" text=${link} />
    <${Fairness} hash=${record.seed_hash} seed=${record.seed} />`;
  const reviewed = seat ?? keptGames().get(id)?.seat ?? 0;
  /** @param {number} step */
  const show = (step) => {
    setSeat(reviewed);
    go(Math.max(0, frameAt(step)));
  };
  const review = html`<${Review} key=${reviewed} id=${id} seat=${reviewed} show=${show} />`;
  const dialogs = useDialogs(
    { Scores: scores, Share: about, Review: review },
    details().has("review") && !away ? "Review" : null,
  );
  return html`<div class="room replay">
    <${Bar} title=${title} detail=${wide && "Replay"} back=${away?.back}>
      ${!wide && html`<${IconButton} name="scores" ...${dialogs.button("Scores")} />`}
      ${
        !away &&
        html`<${IconButton} name="hint" ...${dialogs.button("Review")} />
          <${IconButton} name="link" ...${dialogs.button("Share")} />
          <${Download}
            class="round"
            href="api/games/${id}"
            download="${game}-${id}.json"
            aria-label="Download as JSON"
            title="Download as JSON"
            ><${Icon} name="download"
          /><//>`
      }
    <//>
    <main>
      <${Felt} scene=${scene}>
        ${said && html`<p class="question" role="status"><strong>${said}</strong></p>`}
      <//>
      <${Controls} at=${at} frames=${frames} go=${go}>
        <select
          aria-label="Seen by"
          value=${seat ?? ""}
          onChange=${typed((to) => setSeat(seatIn(to, names)))}
        >
          <option value="">All hands</option>
          ${names.map((name, seat) => html`<option value=${seat}>As ${name}</option>`)}
        </select>
      <//>
    </main>
    ${
      wide &&
      html`<aside>
        <section class="grows">
          <h2>Scores</h2>
          ${scores}
        </section>
      </aside>`
    }
    ${dialogs.shown}
  </div>`;
}

/** @type {(text: string | null, names: string[]) => number | null} */
const seatIn = (text, names) => (text && Object.hasOwn(names, +text) ? +text : null);
