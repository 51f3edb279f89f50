// Parts of the page that are fetched when they are first wanted.

import { update } from "../session/state.js";
import { html } from "../vendor/preact.js";

/** @type {Map<string, Record<string, unknown> | "coming" | "lost">} */
const modules = new Map();

/** @param {string} path */
const address = (path) => new URL(`../${path}`, import.meta.url).href;

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** @param {string} path */
function sheet(path) {
  const load = () =>
    new Promise((onload, onerror) => {
      const link = { rel: "stylesheet", href: address(path), onload, onerror };
      document.head.append(Object.assign(document.createElement("link"), link));
    });
  return sheets.get(path) ?? sheets.set(path, load()).get(path);
}

/**
 * A module that exports `SHEETS` is drawn once those style sheets have come too.
 * @param {{ from: string }} props "folder/module.js#Component", and that component's props.
 */
export function Lazy({ from, ...props }) {
  const [path, name] = from.split("#");
  const module = modules.get(path);
  if (typeof module === "object") return html`<${module[name]} ...${props} />`;
  // A browser never asks again for a module that has failed.
  if (module === "lost")
    return html`<p class="nothing" role="alert">
      This could not be fetched.${" "}
      <button class="button" onClick=${() => location.reload()}>Try again</button>
    </p>`;
  if (module) return null;
  modules.set(path, "coming");
  import(address(path))
    .then((came) => Promise.all((came.SHEETS ?? []).map(sheet)).then(() => came))
    .catch(() => "lost")
    .then((came) => modules.set(path, came) && update({}));
  return null;
}
