// The devices on which a member is signed in: adding one, and taking one away.

/** @import { Device } from "../protocol.js" */

import { call } from "../session/hall.js";
import { Clock } from "../table/clock.js";
import { Dialog } from "../ui/dialog.js";
import { useAnswer } from "../ui/hooks.js";
import { Copyable } from "../ui/share.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { QrCode } from "./qr.js";
import { day, Fault, useAction, useRounds } from "./shared.js";

/** @typedef {{ url: string, qr: string[], seconds: number, deadline: number, known: string[] }} Link */

export function Devices() {
  const [link, setLink] = useState(/** @type {Link | null} */ (null));
  const [leaving, setLeaving] = useState(/** @type {Device | null} */ (null));
  const round = useRounds(link ? 2 : 60);
  /** @type {{ data?: { devices: Device[] }, error?: string }} */
  const { data, error } = useAnswer({ type: "devices" }, "devices", `${round} ${leaving?.id}`);
  const devices = data?.devices ?? [];
  const adding = useAction();
  async function add() {
    const known = (await call({ type: "devices" }, "devices")).devices.map(
      (/** @type {Device} */ { id }) => id,
    );
    const made = await call({ type: "link", page: location.origin + location.pathname }, "link");
    setLink({ ...made, deadline: Date.now() + made.seconds * 1000, known });
  }
  const added = link && devices.find(({ id }) => !link.known.includes(id));
  return html`<section class="card-like">
    <h2>Devices</h2>
    <ul class="list">
      ${devices.map(
        (device) =>
          html`<li key=${device.id}>
            <span class="grows"
              ><bdi>${device.label || "A device"}</bdi>
              <small>${device.current ? "This device" : `Last used ${day(device.used)}`}</small>
              <small>Added ${day(device.added)}</small>
            </span>
            <button class="button" onClick=${() => setLeaving(device)}>
              ${device.current ? "Sign out" : "Revoke"}
            </button>
          </li>`,
      )}
    </ul>
    ${devices.length === 1 && html`<p class="soft">This browser is your only way in. Add another device, in case it is lost or cleared.</p>`}
    <${Fault} error=${adding.error || error} />
    <button class="button primary" onClick=${adding.doing(add)}>Add a device</button>
    ${
      link &&
      html`<${Dialog} title="Add a device" onClose=${() => setLink(null)}>
        ${
          added
            ? html`<p role="status"><bdi>${added.label || "The device"}</bdi> is now signed in.</p>`
            : html`<${Offered} key=${link.url} link=${link} renew=${adding.doing(add)} />`
        }
      <//>`
    }
    ${leaving && html`<${Revoke} device=${leaving} last=${devices.length === 1} close=${() => setLeaving(null)} />`}
  </section>`;
}

/** @param {{ link: Link, renew: (event: Event) => void }} props */
function Offered({ link: { url, qr, seconds, deadline }, renew }) {
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(true), deadline - Date.now());
    return () => clearTimeout(timer);
  }, []);
  if (expired)
    return html`<p role="status">The link has expired.</p>
      <button class="button primary" onClick=${renew}>Make a new one</button>`;
  return html`<p class="soft">
      Scan this with the other device, or open the link there. Whoever does is signed in as you.
    </p>
    <${QrCode} rows=${qr} />
    <${Copyable} label="Link" text=${url} />
    <p class="due expiry">
      It works once, within <${Clock} deadline=${deadline} seconds=${seconds} />
    </p>`;
}

/** @param {{ device: Device, last: boolean, close: () => void }} props */
function Revoke({ device: { id, label, current }, last, close }) {
  const { error, doing } = useAction();
  const revoke = () =>
    current
      ? call({ type: "sign_out" }, "guest")
      : call({ type: "revoke", device: id }, "devices").then(close);
  const verb = current ? "Sign out" : "Revoke";
  return html`<${Dialog} title=${current ? verb : "Revoke a device"} onClose=${close}>
    <p>
      ${
        last
          ? "This is your only device. Once it is signed out, only the hall's operator can let you back in."
          : html`<bdi>${current ? "This device" : label || "That device"}</bdi> will need a new link
              to sign in again.`
      }
    </p>
    <${Fault} error=${error} />
    <button class="button danger" onClick=${doing(revoke)}>${verb}</button>
  <//>`;
}
