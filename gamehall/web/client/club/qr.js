import { html } from "../vendor/preact.js";

/** The light border that a QR code needs, in squares. */
const MARGIN = 4;

/** @param {{ rows: string[] }} props As the server gives them. */
export function QrCode({ rows }) {
  const side = rows.length + 2 * MARGIN;
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index }) => `M${index} ${y}h${run.length}v1H${index}Z`),
  );
  return html`<svg
    class="qr"
    viewBox="${-MARGIN} ${-MARGIN} ${side} ${side}"
    role="img"
    aria-label="The link as a QR code"
  >
    <path d=${squares.join("")} />
  </svg>`;
}
