// The service worker. It shows the server's pushes, and keeps no files: the browser's cache does.

/** @type {any} The checker knows a window's globals, and not a worker's. */
const worker = self;

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (/** @type {any} */ event) =>
  event.waitUntil(worker.clients.claim()),
);

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, body, table } = event.data.json();
  const look = { body, tag: table, renotify: true, icon: "icon-192.png" };
  event.waitUntil(worker.registration.showNotification(title, look));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(openTable(event.notification.tag));
});

/** @param {string} code A window that is at another table is left alone. */
async function openTable(code) {
  const { scope } = worker.registration;
  const address = `${scope}#table=${code}`;
  /** @type {any[]} */
  const windows = await worker.clients.matchAll({ type: "window" });
  const there = windows.find(({ url }) => url === address);
  if (there) return there.focus();
  const idle = windows.find(({ url }) => url.split("#")[0] === scope && !url.includes("#table="));
  return idle ? (await idle.focus()).navigate(address) : worker.clients.openWindow(address);
}
