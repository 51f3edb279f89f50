// The page of a table that we sit at or watch.

/** @import { Room, Table, View } from "../protocol.js" */
/** @import { Sitting } from "../session/state.js" */
/** @import { Scene } from "./scene.js" */

import { cast } from "../pieces/names.js";
import { currentOffer } from "../session/answers.js";
import { ask } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { markRead } from "../session/sitting.js";
import { state } from "../session/state.js";
import { useDialogs } from "../ui/dialog.js";
import { Bar } from "../ui/frame.js";
import { useMedia } from "../ui/hooks.js";
import { Icon, IconButton } from "../ui/icons.js";
import { Lazy } from "../ui/lazy.js";
import { html, useEffect } from "../vendor/preact.js";
import { Fairness, RuleBook } from "./about.js";
import { Chat } from "./chat.js";
import { Felt } from "./felt.js";
import { People } from "./people.js";
import { Asking, Awaiting } from "./prompt.js";
import { Outcome, WayOut } from "./result.js";
import { LastTrick, ScoreSheet } from "./scores.js";
import { Invite, SeatOffer, vacant, Waiting } from "./waiting.js";

/** From this width the scores and the chat lie beside the table, not behind buttons. */
export const WIDE = "(min-width: 1000px)";

/** @param {{ sitting: Sitting, room: Room }} props */
export function TablePage({ sitting, room }) {
  const wide = useMedia(WIDE);
  const { table, watchers } = room;
  const { seat, talk, players } = sitting;
  const view = gathering(table, seat) ? null : sitting.view;
  const game = state.games.find(({ name }) => name === table.game);
  Object.assign(cast, { game: table.game, names: players.map(({ name }) => name) });
  const scored = view && (view.scores.length > 0 || view.last_trick !== null);
  const scores =
    scored &&
    html`<${ScoreSheet} view=${view} seats=${players} /><${LastTrick}
        view=${view}
        seats=${players}
      />`;
  const channels = Object.entries(view?.channels ?? {})
    .filter(([, seats]) => seat !== null && seats.includes(seat))
    .map(([name]) => name);
  const showPeople = () => dialogs.button("People").onClick();
  /** @type {unknown} */
  const chat = html`<${Chat} talk=${talk} seated=${seat !== null} channels=${channels}>
    <button class="chip" onClick=${showPeople}>People</button>
  <//>`;
  const dialogs = useDialogs({
    Scores: scores,
    Chat: chat,
    People: html`<${People} sitting=${sitting} room=${room} />`,
    Rules: html`<${RuleBook}
        game=${game}
        settings=${table.settings}
        book=${sitting.book}
        clock=${room.clock}
        days=${table.days}
      />
      <${Fairness} hash=${room.seed_hash} seed=${room.seed} />`,
    Invite: html`<p class="soft">Friends can take over a robot's seat, or watch.</p>
      <${Invite} table=${table} />`,
  });
  const latest = Math.max(0, ...talk.map(({ n = 0 }) => n));
  const unread = latest > sitting.read;
  const reading = wide || dialogs.open === "Chat";
  useEffect(() => {
    // An effect may run inside a drawing, which must end before the state changes.
    if (reading && unread) queueMicrotask(() => markRead(sitting, latest));
  }, [reading, latest]);
  const detail =
    (watchers > 0 || seat === null) &&
    html`<${Icon}
        name="eye"
      />${seat === null ? "Watching" : html`${watchers}<span class="unseen"> watching</span>`}`;
  return html`<div class="room">
    <${Bar}
      title=${table.title}
      detail=${table.event ? html`${detail}<${Lazy} key=${table.event} from="events/table.js#RoundTime" id=${table.event} />` : detail}
      back=${table.event ? { href: linkTo("event", table.event), label: "Leave for the standings" } : undefined}
      settings=${seat !== null && html`<${Lazy} from="club/slow.js#SeatSettings" />`}
    >
      ${!wide && scored && html`<${IconButton} name="scores" ...${dialogs.button("Scores")} />`}
      ${!wide && html`<${IconButton} name="chat" ...${dialogs.button("Chat")} data-unread=${unread} />`}
      ${view && !table.event && html`<${IconButton} name="link" ...${dialogs.button("Invite")} />`}
      <${IconButton} name="rules" ...${dialogs.button("Rules")} />
    <//>
    <main>
      ${
        view
          ? html`<${Felt} scene=${sceneOf(sitting, room, view)}
              ><${Dock} view=${view} room=${room} sitting=${sitting}
            /><//>`
          : table.state === "stopped"
            ? html`<div class="centred"><${Stopped} table=${table} /></div>`
            : html`<${Waiting} table=${table} game=${game} me=${seat} clock=${room.clock}>
                ${room.host === seat && seat !== null && html`<button class="button" onClick=${showPeople}>Remove someone, or lock the table</button>`}<//
              >`
      }
    </main>
    ${
      wide &&
      html`<aside>
        ${
          scores &&
          html`<section class="scores">
            <h2>Scores</h2>
            ${scores}
          </section>`
        }
        <section class="grows">
          <h2>Chat</h2>
          ${chat}
        </section>
        ${room.seed_hash && html`<p class="seed" title=${room.seed_hash}>Seed hash <code>${room.seed_hash}</code></p>`}
      </aside>`
    }
    ${dialogs.shown}
  </div>`;
}

/**
 * Whether the table is being filled: before its first game, or because we have asked for another
 * and someone has gone.
 * @type {(table: Table, me: number | null) => boolean}
 */
const gathering = ({ state, seats }, me) =>
  state === "waiting" ||
  (state === "finished" && me !== null && seats[me].again && seats.some(vacant));

/** @param {{ view: View, room: Room, sitting: Sitting }} props */
function Dock({ view, room, sitting: { seat, hurried, n } }) {
  if (room.table.state === "stopped") return html`<${Stopped} table=${room.table} />`;
  if (view.result)
    return html`<${Outcome} result=${view.result} room=${room} hurried=${hurried} />`;
  if (seat !== null && room.table.seats[seat].status === "standin") return html`<${StoodIn} />`;
  return currentOffer()
    ? html`<${Asking} />`
    : html`<${Awaiting} step=${n}
        ><${SeatOffer}
          table=${room.table}
          me=${seat}
        />${seat !== null && room.table.days && html`<${Lazy} from="club/slow.js#Meanwhile" />`}<//
      >`;
}

const StoodIn = () =>
  html`<div class="question stood-in" role="status">
    <strong>A robot is playing for you</strong>
    <div class="choices">
      <button class="button primary" onClick=${() => ask({ type: "back" })}>I'm back</button>
    </div>
  </div>`;

/** @param {{ table: Table }} props */
const Stopped = ({ table }) =>
  html`<section class="result" aria-label="Result">
    <div role="alert"><h2>This game has been stopped</h2></div>
    <div class="actions"><${WayOut} table=${table} /></div>
  </section>`;

/** @type {(sitting: Sitting, room: Room, view: View) => Scene} */
const sceneOf = (sitting, { table, clock }, view) => ({
  ...sitting,
  game: table.game,
  view,
  seats: sitting.players,
  me: sitting.seat,
  bottom: sitting.seat ?? 0,
  offer: currentOffer(),
  clock: sitting.deadline === null ? null : { deadline: sitting.deadline, seconds: clock },
});
