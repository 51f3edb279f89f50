// Whether this device is told when a slow game waits for us.

import { call } from "../session/hall.js";
import { keepKey, keptKey } from "../session/member.js";
import { tell, update } from "../session/state.js";
import { useAnswer } from "../ui/hooks.js";
import { Icon } from "../ui/icons.js";
import { html, useEffect } from "../vendor/preact.js";
import { Fault, useAction } from "./shared.js";

const BLOCKED =
  "This browser blocks the hall's notifications. Allow them in its settings for this site.";

/** Why there can be none here, if there cannot. */
function obstacle() {
  if (!isSecureContext) return "Notifications need the hall to be served over HTTPS.";
  if (!("PushManager" in window))
    return "This browser has no notifications. On an iPhone, add this page to the home screen and open it from there.";
  return Notification.permission === "denied" && BLOCKED;
}

/** @param {boolean} pushed */
function note(pushed) {
  keepKey({ ...keptKey(), pushed });
  update({});
}

const subscription = async () =>
  (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();

/** @param {string} key The server's, which alone can then send to us. */
async function subscribe(key) {
  // Safari asks only while the press is still being handled, so this comes first.
  if ((await Notification.requestPermission()) !== "granted") throw { reason: BLOCKED };
  await navigator.serviceWorker.register("worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An old one may be for another key, or another member.
  await (await pushManager.getSubscription())?.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys } = made.toJSON();
  await call({ type: "subscribe", endpoint, ...keys, site: location.origin }, "push");
  note(true);
}

async function unsubscribe() {
  await call({ type: "unsubscribe" }, "push");
  note(false);
  await (await subscription())?.unsubscribe();
}

function usePush() {
  /** @type {{ data?: { key: string, endpoint: string | null } }} */
  const { data } = useAnswer({ type: "push" }, "push");
  const barred = obstacle();
  // Either end may have let the subscription lapse.
  useEffect(() => {
    if (data && !barred) subscription().then((held) => note(held?.endpoint === data.endpoint));
  }, [data]);
  const on = !barred && !!keptKey().pushed;
  return { on, barred, toggle: data && (() => (on ? unsubscribe() : subscribe(data.key))) };
}

export function PushSwitch() {
  const { on, barred, toggle } = usePush();
  const { error, doing } = useAction();
  return html`<label class="field switch">
      Tell this device when it is my turn
      <input
        type="checkbox"
        role="switch"
        checked=${on}
        disabled=${barred || !toggle}
        onClick=${toggle && doing(toggle)}
      />
    </label>
    ${barred ? html`<p class="soft">${barred}</p>` : html`<${Fault} error=${error} />`}`;
}

export function PushOffer() {
  const { on, barred, toggle } = usePush();
  const { error, doing } = useAction();
  useEffect(() => void (error && setTimeout(() => tell(error))), [error]);
  if (on || barred || !toggle) return null;
  const turnOn = () =>
    toggle().then(() => tell("This device will be told when it is your turn", true));
  return html`<button class="button onward" onClick=${doing(turnOn)}>
    <${Icon} name="bell" />Notify me
  </button>`;
}
