// Turns clicks on pieces and choices into answers.

/** @import { Place } from "../protocol.js" */

import { pieceOf } from "../pieces/names.js";
import { ask } from "./hall.js";
import { state, tell, update, updateSitting } from "./state.js";

/** @param {string[]} pieces The pieces picked, or the one choice. */
export function answer(pieces) {
  const { prompt, answered } = state.sitting ?? {};
  if (prompt && !answered && ask({ type: "answer", prompt: prompt.id, answer: pieces })) {
    updateSitting({ answered: true, received: [] });
    if (!state.toast?.notice) update({ toast: null });
  }
}

/**
 * @param {Place} place
 * @param {string} key Which of the place's pieces.
 */
export function pick(place, key) {
  if (!state.sitting || state.sitting.answered) return;
  const { prompt, picked } = state.sitting;
  const piece = pieceOf(key);
  if (!prompt) return tell("It is not your turn");
  if (prompt.place !== place.name) {
    return prompt.choices.includes(piece) ? answer([piece]) : tell(prompt.text);
  }
  if (!prompt.pieces.includes(piece)) return tell(prompt.why || "That may not be picked now");
  if (prompt.count === 1) return answer([piece]);
  if (picked.includes(key)) return updateSitting({ picked: picked.filter((k) => k !== key) });
  if (picked.length === prompt.count) return tell(`Pick only ${prompt.count}: put one back first`);
  updateSitting({ picked: [...picked, key] });
}
