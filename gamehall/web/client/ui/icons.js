import { html } from "../vendor/preact.js";

const ICONS = {
  arrow: "M12 20V4M5 11l7-7 7 7",
  back: "M15 5l-7 7 7 7",
  chat: "M4 5h16v11h-9l-5 4v-4H4Z",
  close: "M6 6l12 12M18 6 6 18",
  crown: "M5 18 3 7l5.5 4L12 4l3.5 7L21 7l-2 11Z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  enlarge: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5 21 21M10.5 8v5M8 10.5h5",
  bell: "M5 17q2-2 2-7a5 5 0 0 1 10 0q0 5 2 7ZM10 20.5h4",
  calendar: "M4 6h16v14H4ZM4 11h16M8 3.5v4M16 3.5v4",
  screen: "M3 5h18v11H3ZM12 16v4M8 20h8",
  cards: "M9 4h11v15H9ZM6 7l-3 1 3.5 13 5-1.3",
  cup: "M7 4h10v6a5 5 0 0 1-10 0ZM7 6H4q0 5 3.5 5.5M17 6h3q0 5-3.5 5.5M12 15v5M8 20h8",
  person: "M12 4a4 4 0 1 0 .01 0M4.5 20q1-5 7.5-5t7.5 5",
  eye: "M2 12q10-13 20 0-10 13-20 0ZM12 9.5a2.5 2.5 0 1 0 .01 0",
  first: "M17 6l-6 6 6 6M7 6v12",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8ZM10 21h4",
  last: "M7 6l6 6-6 6M17 6v12",
  link: "M9 15l6-6M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  play: "M7 4.5v15L19 12Z",
  robot: "M5 9h14v10H5ZM12 9V5M11 4h2M9.5 13v1.5M14.5 13v1.5M2 13v2M22 13v2",
  rules: "M12 6q-4-2-9-1v13q5-1 9 1 4-2 9-1V5q-5-1-9 1Zv13",
  scores: "M4 4h16v16H4ZM4 9h16M12 4v16",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0M9 15a2 2 0 1 0 .01 0",
  sort: "M4 6h7M4 12h11M4 18h16",
};

/** @typedef {keyof typeof ICONS} Name */

/** @param {{ name: Name }} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

/** @param {{ name: Name, label: string }} props And any attributes of a button. */
export const IconButton = ({ name, label, ...rest }) =>
  html`<button type="button" class="round" aria-label=${label} title=${label} ...${rest}>
    <${Icon} name=${name} />
  </button>`;
