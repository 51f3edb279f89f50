// A player's name plate, and what lies in front of them.

import { Text } from "../pieces/piece.js";
import { Avatar, standing } from "../ui/avatar.js";
import { figure } from "../ui/words.js";
import { html } from "../vendor/preact.js";
import { Clock } from "./clock.js";
import { PlaceView } from "./place.js";
import { colourOf, placesOf, useScene } from "./scene.js";

/** @param {{ seat: number }} props */
export function FarSeat({ seat }) {
  const { view, seats } = useScene();
  const places = placesOf(view, seat).filter(({ shape }) => shape !== "trick");
  return html`<section class="seat far" aria-label=${seats[seat].name}>
    <${Plate} seat=${seat} />
    <div class="belongings">
      ${places.map((place) => html`<${PlaceView} key=${place.name} place=${place} far />`)}
    </div>
    <${Note} seat=${seat} />
  </section>`;
}

/** @param {{ seat: number }} props */
export function NearSeat({ seat }) {
  const { view, seats, me } = useScene();
  /** @param {string[]} shapes */
  const laid = (...shapes) =>
    placesOf(view, seat)
      .filter(({ shape }) => shapes.includes(shape))
      .map((place) => html`<${PlaceView} key=${place.name} place=${place} />`);
  return html`<section class="seat near" aria-label=${seat === me ? "Your seat" : seats[seat].name}>
    ${laid("row", "grid", "hand")}
    <div class="belongings">
      <div>${laid("stack")}</div>
      <${Plate} seat=${seat} />
      <${Note} seat=${seat} />
    </div>
  </section>`;
}

/** @param {{ seat: number }} props */
function Plate({ seat }) {
  const { view, seats, me, waiting, clock, talk } = useScene();
  const player = seats[seat];
  const turn = waiting.includes(seat);
  // A bubble of our own would cover our hand.
  const said = seat !== me && talk.filter((line) => line.seat === seat).at(-1);
  const gain = view.scores.at(-1)?.[seat];
  const absent = player.status === "away" || player.status === "standin";
  return html`<div class="plate ${turn ? "turn" : ""}" data-seat=${seat} title=${standing(player)}>
    <${Avatar} seat=${player} colour=${colourOf(view, seat)} />
    <bdi class="name">${player.name}</bdi>
    ${view.scores.length > 0 && html`<span class="total"><span class="unseen">Score </span>${figure(view.totals[seat])}</span>`}
    ${turn && html`<span class="unseen">to move</span>`}
    ${turn && clock && html`<${Clock} key=${clock.deadline} ...${clock} />`}
    ${absent && html`<span class="absent">${standing(player)}</span>`}
    ${!!gain && html`<span class="gain" key=${`gain ${view.scores.length}`} aria-hidden="true">${gain > 0 && "+"}${figure(gain)}</span>`}
    ${said && html`<span class="bubble" key=${said.id} aria-hidden="true"><span>${said.kind === "game" ? html`${said.name} <${Text} text=${said.text} />` : said.text}</span></span>`}
  </div>`;
}

/** @param {{ seat: number }} props */
function Note({ seat }) {
  const note = useScene().view.notes[seat];
  return html`<p class="note">
    ${note && html`<span key=${note}><${Text} text=${note} /></span>`}
  </p>`;
}
