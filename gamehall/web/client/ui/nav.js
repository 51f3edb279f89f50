// The ways to the hall's other pages, in the bar of every page but a table's.

import { state } from "../session/state.js";
import { html } from "../vendor/preact.js";
import { Icon } from "./icons.js";

/** @type {{ label: string, icon: import("./icons.js").Name, pages: string[] }[]} Each leads to the first of its pages. */
const WAYS = [];

export const Nav = () =>
  html`<nav aria-label="The hall">
    ${WAYS.map(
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
