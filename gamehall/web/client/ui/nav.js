// The ways to the hall's other pages, in the bar of every page but a table's.

import { outside, state } from "../session/state.js";
import { html } from "../vendor/preact.js";
import { Icon } from "./icons.js";

/**
 * Each leads to the first of its pages.
 * @type {{ label: string, icon: import("./icons.js").Name, pages: string[], offered?: () => unknown }[]}
 */
const WAYS = [
  { label: "My games", icon: "cards", pages: ["mine"], offered: () => state.member },
  {
    label: "Events",
    icon: "calendar",
    pages: ["events", "event", "organise", "compare"],
    offered: () => state.events.length || state.member?.organiser,
  },
  { label: "Standings", icon: "cup", pages: ["standings", "member"] },
  { label: "Account", icon: "person", pages: ["account"] },
];

export const Nav = () =>
  !outside() &&
  !state.banned &&
  html`<nav aria-label="The hall">
    ${WAYS.filter(({ offered }) => !offered || offered()).map(
      ({ label, icon, pages }) =>
        html`<a
          class="round"
          href="#${pages[0]}"
          title=${label}
          aria-current=${pages.includes(state.route.page) ? "page" : null}
          ><${Icon} name=${icon} /><span>${label}</span></a
        >`,
    )}
  </nav>`;
