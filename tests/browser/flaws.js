// What is wrong with the page as it is laid out now. A sound one gives an empty list.
() => {
  const all = (selector, root = document) =>
    [...root.querySelectorAll(selector)].filter((each) =>
      each.checkVisibility({ visibilityProperty: true }),
    );
  const name = (each) => `${each.className} "${each.ariaLabel ?? each.textContent.slice(0, 20)}"`;
  // A pane that scrolls hides what lies beyond its edge.
  const box = (each) => {
    const own = each.getBoundingClientRect();
    const pane = each.parentElement.closest(".middle, .others, .prompt > .choices");
    if (!pane || getComputedStyle(pane).overflowY === "visible") return own;
    const { left, top, right, bottom } = pane.getBoundingClientRect();
    const [x, y] = [Math.max(left, own.left), Math.max(top, own.top)];
    const [width, height] = [Math.min(right, own.right) - x, Math.min(bottom, own.bottom) - y];
    return width > 0 && height > 0 ? new DOMRect(x, y, width, height) : new DOMRect();
  };
  const flaws = [];

  const { clientWidth, clientHeight } = document.documentElement;
  for (const each of all("button, a, input, .piece, .plate")) {
    const { left, top, right, bottom } = box(each);
    const beyond = each.closest("[data-plan], .room > .bar") && !each.closest("dialog, .result");
    if (left < -1 || right > clientWidth + 1 || (beyond && (top < -1 || bottom > clientHeight + 1)))
      flaws.push(`${name(each)} is off the screen`);
  }

  // The cards of a fan, a pile or a trick cover each other on purpose.
  const parts = all(`[data-plan] :is(.piece, .slot, .plate, .counter, .label, .note > span,
    .caption:not(:empty), .question, .choice, .prompt :is(.button, .chip, input), .waiting-for,
    .result:not(:has(ol)), .round:not(.result *), .ledger [role=row], .news li)`);
  const boxes = parts.map(box);
  const heaps = parts.map((each) => each.closest(".fan, .backs, .stack > .pieces, .around"));
  parts.forEach((one, i) => {
    for (let j = i + 1; j < parts.length; j++) {
      const [a, b] = [boxes[i], boxes[j]];
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      const meant = (heaps[i] && heaps[i] === heaps[j]) || one.contains(parts[j]);
      if (across > 2 && down > 2 && !meant) flaws.push(`${name(one)} overlaps ${name(parts[j])}`);
    }
  });

  // A piece under 44 px takes a second tap, and may be as small as WCAG 2.5.8 allows.
  const touch = matchMedia("(pointer: coarse)").matches;
  for (const each of all(".room :is(button, input, a.round):not([aria-disabled=true], .tab .piece)")) {
    const least = each.matches(".piece, .cover") || !touch ? 24 : 44;
    if (Math.min(each.offsetWidth, each.offsetHeight) < least && !each.closest("dialog"))
      flaws.push(`${name(each)} is ${each.offsetWidth} by ${each.offsetHeight}`);
  }
  return flaws;
};
