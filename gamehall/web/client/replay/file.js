// Opens an exported game from a file. The file is read here, and is sent nowhere.

/** @import { Export } from "./replay.js" */

import { linkTo } from "../session/route.js";
import { Bar } from "../ui/frame.js";
import { Component, html, useEffect, useState } from "../vendor/preact.js";
import { framesOf } from "./frames.js";
import { Viewer } from "./replay.js";

const FORMAT_VERSION = 1;
const LARGEST_MIB = 64;
const MOST_SEATS = 100;
const KEPT = "gamehall.file";
const DAMAGED = "is damaged: its steps do not make a game";

/** @type {{ id: string, record: Export } | null} The game that was last opened in this tab. */
let opened = null;

/** @param {{ id: string, back?: import("../ui/frame.js").Back }} props */
export function FilePage({ id, back }) {
  const record = recalled(id);
  if (!record) return html`<${Chooser} back=${back} />`;
  const away = { link: linkTo("file", id), back: { href: "#file", label: "Open another file" } };
  return html`<${Guard} back=${back}><${Viewer} record=${record} away=${away} /><//>`;
}

/** @param {{ back?: import("../ui/frame.js").Back, trouble?: string }} props */
function Chooser({ back, trouble = "" }) {
  const [error, setError] = useState(trouble);
  /** @param {File | undefined} file */
  const open = (file) =>
    file && read(file).then(show, ({ message }) => setError(`${file.name} ${message}.`));
  /** @param {Event & { target: HTMLInputElement }} event */
  function chosen({ target }) {
    open(target.files?.[0]);
    target.value = ""; // So that the same file can be chosen again, once it is mended.
  }
  useEffect(() => {
    /** @param {DragEvent} event */
    const dragged = (event) => {
      event.preventDefault();
      if (event.type === "drop") open(event.dataTransfer?.files[0]);
    };
    document.ondragover = document.ondrop = dragged;
    return () => (document.ondragover = document.ondrop = null);
  }, []);
  return html`<${Bar} title="A game from a file" back=${back} />
    <main class="centred">
      <div class="panel">
        <h2>Open a game</h2>
        <p class="soft">
          Choose or drop a game that was downloaded from a replay or saved by the arena. It stays on
          this device.
        </p>
        <input id="file" type="file" accept=".json,application/json" hidden onChange=${chosen} />
        <button class="button primary" onClick=${() => document.getElementById("file")?.click()}>
          Choose a file
        </button>
        ${error && html`<p role="alert">${error}</p>`}
      </div>
    </main>`;
}

/** A file can hold anything, and some faults show only when their step is drawn. */
class Guard extends Component {
  componentDidCatch() {
    this.setState({ failed: true });
  }

  /**
   * @param {any} props
   * @param {any} state
   */
  render({ back, children }, { failed }) {
    return failed ? html`<${Chooser} back=${back} trouble="That file ${DAMAGED}." />` : children;
  }
}

/** @type {(file: File) => Promise<Export>} Its errors finish a sentence about the file. */
async function read(file) {
  if (file.size > LARGEST_MIB * 2 ** 20) throw new Error(`is larger than ${LARGEST_MIB} MiB`);
  const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Error("cannot be read")));
  const marked = { 0xff: "utf-16le", 0xfe: "utf-16be" }[new Uint8Array(bytes)[0]];
  let record;
  try {
    record = JSON.parse(new TextDecoder(marked).decode(bytes));
  } catch {
    throw new Error(file.size ? "is not an exported game: it is not whole JSON" : "is empty");
  }
  if (record?.format !== "gamehall") throw new Error("is not an exported game");
  if (record.format_version > FORMAT_VERSION) throw new Error("was exported by a newer gamehall");
  try {
    const { game, title, names } = record;
    const texts = [game, title, ...names].every((text) => typeof text === "string");
    if (texts && names.length && names.length <= MOST_SEATS && framesOf(record)) return record;
  } catch {
    // It is said below.
  }
  throw new Error(DAMAGED);
}

/** @param {Export} record */
function show(record) {
  opened = { id: Date.now().toString(36), record };
  try {
    sessionStorage.setItem(KEPT, JSON.stringify(opened));
  } catch {
    // It is too large to outlast a reload.
  }
  location.assign(linkTo("file", opened.id));
}

/** @param {string} id */
function recalled(id) {
  try {
    opened ??= JSON.parse(sessionStorage.getItem(KEPT) ?? "null");
  } catch {
    // Storage is refused.
  }
  return opened?.id === id ? opened.record : null;
}
