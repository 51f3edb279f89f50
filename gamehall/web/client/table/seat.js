// A player's name plate, and what lies in front of them.

import { Text } from "../pieces/piece.js";
import { arrange } from "../session/answers.js";
import { state } from "../session/state.js";
import { Avatar, standing } from "../ui/avatar.js";
import { IconButton } from "../ui/icons.js";
import { figure } from "../ui/words.js";
import { html } from "../vendor/preact.js";
import { Clock } from "./clock.js";
import { countersOf, CounterView } from "./counter.js";
import { Cover } from "./lying.js";
import { PlaceView } from "./place.js";
import { colourOf, placesOf, useScene } from "./scene.js";

/** @param {{ seat: number }} props */
export function FarSeat({ seat }) {
  const scene = useScene();
  const { name } = scene.seats[seat];
  return html`<section
    class="seat far ${scene.view.out.includes(seat) ? "out" : ""}"
    aria-label=${name}
  >
    <${Plate} seat=${seat} />
    <div class="belongings">
      ${placesOf(scene, seat).map((place) => html`<${PlaceView} key=${place.name} place=${place} far />`)}
      <${Counters} seat=${seat} />
    </div>
    <${Note} seat=${seat} />
    <${Cover} thing=${{ seat }} label=${name} />
  </section>`;
}

/** @param {{ seat: number, children: unknown }} props The children are tools, by the name plate. */
export function NearSeat({ seat, children }) {
  const scene = useScene();
  const { seats, me, orders } = scene;
  /** @param {string[]} shapes */
  const laid = (...shapes) =>
    placesOf(scene, seat)
      .filter(({ shape }) => shapes.includes(shape))
      .map((place) => html`<${PlaceView} key=${place.name} place=${place} />`);
  const arranged = Object.keys(orders).filter((place) => orders[place].length);
  const sort = () => arranged.forEach((place) => arrange(place, []));
  return html`<section
    class="seat near ${scene.view.out.includes(seat) ? "out" : ""}"
    aria-label=${seat === me ? "Your seat" : seats[seat].name}
  >
    ${laid("row", "hand")}
    <div class="belongings">
      <div>
        ${children}
        ${arranged.length > 0 && html`<${IconButton} name="sort" label="Sort your hand" onClick=${sort} />`}
        ${laid("stack")}<${Counters} seat=${seat} />
      </div>
      <div class="self">
        <${Plate} seat=${seat} /><${Cover} thing=${{ seat }} label=${seats[seat].name} />
      </div>
      <${Note} seat=${seat} />
    </div>
  </section>`;
}

/** @param {{ seat: number }} props */
function Plate({ seat }) {
  const scene = useScene();
  const { view, seats, me, waiting, clock, talk } = scene;
  const player = seats[seat];
  const game = state.games.find(({ name }) => name === scene.game);
  const turn = waiting.includes(seat);
  // A bubble of our own would cover our hand.
  const said =
    seat !== me &&
    talk.filter((line) => line.seat === seat && line.kind === "chat" && !line.old).at(-1);
  const gain = view.scores.at(-1)?.[seat];
  const absent = player.status === "away" || player.status === "standin";
  const chips = countersOf(view, seat).some(({ look }) => look === "chips");
  return html`<div
    class="plate ${turn ? "turn" : ""}"
    data-seat=${seat}
    title=${standing(player, game)}
  >
    <${Avatar} seat=${player} colour=${colourOf(view, seat)} />
    <bdi class="name">${player.name}</bdi>
    ${view.scores.length > 0 && !chips && html`<span class="total"><span class="unseen">Score </span>${figure(view.totals[seat])}</span>`}
    ${player.member && html`<span class="unseen">member</span>`}
    ${turn && html`<span class="unseen">to move</span>`}
    ${view.out.includes(seat) && html`<span class="unseen">out</span>`}
    ${turn && clock && html`<${Clock} key=${clock.deadline} ...${clock} />`}
    ${absent && html`<span class="absent">${standing(player)}</span>`}
    ${!!gain && !chips && html`<span class="gain" key=${`gain ${view.scores.length}`} aria-hidden="true">${gain > 0 && "+"}${figure(gain)}</span>`}
    ${said && html`<span class="bubble" key=${said.id} aria-hidden="true"><span>${said.among && html`<span class="among">${said.among}</span>${" "}`}${said.text}</span></span>`}
  </div>`;
}

/** @param {{ seat: number }} props */
function Counters({ seat }) {
  const counters = countersOf(useScene().view, seat);
  return (
    counters.length > 0 &&
    html`<div class="counters">
      ${counters.map((counter) => html`<${CounterView} key=${counter.name} counter=${counter} />`)}
    </div>`
  );
}

/** @param {{ seat: number }} props */
function Note({ seat }) {
  const { view, me } = useScene();
  const { notes, badges, teams } = view;
  const partner =
    seat !== me && teams.some((team) => team.includes(seat) && team.includes(me ?? -1));
  const note = notes[seat];
  const worn = Object.keys(badges).filter((text) => badges[text].includes(seat));
  return html`<p class="note">
    ${partner && html`<span class="partner">Partner</span>`}
    ${worn.map((text) => html`<span key="badge ${text}" class="badge"><${Text} text=${text} /></span>`)}
    ${note && html`<span key=${note}><${Text} text=${note} /></span>`}
  </p>`;
}
