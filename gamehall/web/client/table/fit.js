// Sizes the table by trial. Everything on the felt flows, so nothing can overlap: what does not fit
// makes the felt outgrow its frame. We look for the first plan, and the largest sizes, at which it
// does not. The plans themselves are in css/table.css.

/**
 * @typedef {object} Fit
 * @property {string} plan
 * @property {number} hand The width of a card in our hand. The seats' sizes follow from it.
 * @property {number} unit The width of a card in the middle. A board's cell is 0.6 of it.
 */

/** @typedef {Omit<Fit, "plan">} Sizes */

/** @type {Sizes} */
const LEAST = { hand: 44, unit: 40 };
const LARGEST_UNIT = 230;
/** The middle gets at least this share of our hand's size before the hand may grow. */
const SHARE = 0.62;
/** In a plan that scrolls, our hand has this share of its full size. */
const CRAMPED = 0.65;

/**
 * @param {HTMLElement} felt
 * @param {string[]} plans The best first. The last is kept even if the frame must scroll.
 * @param {number} comfort The unit that a plan must allow, if any does.
 * @param {Partial<Fit>} last We neither grow beyond this nor go back to an earlier plan, so that
 *   the table keeps still as prompts and pieces come and go.
 * @returns {Fit}
 */
export function fit(felt, plans, comfort, last) {
  const found = search(felt, plans, comfort, last);
  delete felt.dataset.trying;
  return found;
}

/** @type {typeof fit} */
function search(felt, plans, comfort, last) {
  const frame = /** @type {HTMLElement} */ (felt.parentElement);
  /** @type {(plan: string, sizes: Sizes) => boolean} */
  const fits = (plan, { hand, unit }) => {
    if (felt.dataset.plan !== plan) felt.dataset.plan = plan;
    felt.style.setProperty("--hand", `${hand}px`);
    felt.style.setProperty("--unit", `${unit}px`);
    return felt.offsetHeight <= frame.offsetHeight && felt.offsetWidth <= frame.offsetWidth;
  };
  const open = plans.slice(Math.max(0, plans.indexOf(last.plan ?? "")));
  const { offsetWidth: width, offsetHeight: height } = frame;
  const fullest = Math.max(
    LEAST.hand,
    Math.min(width * 0.19, Math.max(height * 0.145, 66), 128) | 0,
  );
  const most = { hand: last.hand ?? fullest, unit: last.unit ?? LARGEST_UNIT };
  if (last.hand && fits(open[0], most)) return { plan: open[0], ...most };

  felt.dataset.trying = "";
  const whole = open.filter((plan) => !plan.includes("scroll"));
  const plan =
    whole.find((each) => fits(each, { ...LEAST, unit: comfort })) ??
    whole.find((each) => fits(each, LEAST)) ??
    open[open.length - 1];
  if (!whole.includes(plan)) {
    const hand = Math.max(LEAST.hand, (fullest * CRAMPED) | 0);
    const sizes = { hand, unit: hand - LEAST.hand + LEAST.unit };
    fits(plan, sizes);
    return { plan, ...sizes };
  }
  if (plan !== last.plan && last.hand) return search(felt, plans, comfort, { plan });
  /** @param {number} hand */
  const due = (hand) => Math.min(Math.max(LEAST.unit, (hand * SHARE) | 0, hand - 30), most.unit);
  const hand = largest(LEAST.hand, most.hand, (hand) => fits(plan, { hand, unit: due(hand) }));
  const unit = largest(due(hand), most.unit, (unit) => fits(plan, { hand, unit }));
  fits(plan, { hand, unit });
  return { plan, hand, unit };
}

/** @type {(least: number, most: number, works: (size: number) => boolean) => number} */
function largest(least, most, works) {
  if (works(most)) return most;
  while (most - least > 1) {
    const middle = (least + most) >> 1;
    if (works(middle)) least = middle;
    else most = middle;
  }
  return least;
}
