// A rule book's markup: headings, lists, tables, paragraphs and bold.

import { Text } from "../pieces/piece.js";
import { html } from "../vendor/preact.js";

const ITEM = /^(?:-|\d+\.) /;

/** @param {{ text: string }} props */
export const Prose = ({ text }) =>
  html`<div class="prose">
    ${text
      .replace(/^#.*$/gm, "\n$&\n")
      .trim()
      .split(/\n\s*\n/)
      .map(block)}
  </div>`;

/** @param {string} text */
function block(text) {
  if (/^#+ /.test(text)) return html`<h3>${words(text.replace(/^#+ /, ""))}</h3>`;
  if (ITEM.test(text)) {
    const items = text
      .split(/\n(?=(?:-|\d+\.) )/)
      .map((item) => html`<li>${words(item.replace(ITEM, ""))}</li>`);
    return text.startsWith("-")
      ? html`<ul>
          ${items}
        </ul>`
      : html`<ol>
          ${items}
        </ol>`;
  }
  if (!text.startsWith("|")) return html`<p>${words(text)}</p>`;
  const [head, ...rows] = text.split("\n").map((row) => row.trim().split("|").slice(1, -1));
  return html`<table>
    <thead>
      <tr>
        ${head.map((cell) => (cell.trim() ? html`<th>${words(cell)}</th>` : html`<td></td>`))}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${words(cell)}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

/** @param {string} text */
const words = (text) =>
  text
    .split(/\*\*(.+?)\*\*/s)
    .map((part, at) =>
      at % 2 ? html`<strong><${Text} text=${part} /></strong>` : html`<${Text} text=${part} />`,
    );
