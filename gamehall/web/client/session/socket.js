// A WebSocket that mends itself, and notices a network that has died without a word.

/** @import { Message, Request } from "../protocol.js" */

const PING_EVERY = 10_000;
const PATIENCE = 10_000;
const LONGEST_WAIT = 3_000;

export class Socket {
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #retry = 0;
  #watchdog = 0;
  #listener;

  /** @param {{ opened(): void, closed(): void, received(message: Message): void }} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  start() {
    const wake = () => (this.#socket ? this.#ping() : this.#connect());
    addEventListener("online", wake);
    addEventListener("offline", () => this.drop());
    document.addEventListener("visibilitychange", () => document.hidden || wake());
    setInterval(() => this.#ping(), PING_EVERY);
    this.#connect();
  }

  /**
   * @param {Request} request
   * @returns {boolean} Whether there was a connection to send it on.
   */
  send(request) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(request));
    return true;
  }

  /** Hang up and call again, which the server takes for a dropped connection. */
  redial() {
    this.#hangUp();
    this.#connect();
  }

  #connect() {
    clearTimeout(this.#retry);
    const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#expectNews();
    socket.onopen = () => this.#listener.opened();
    socket.onclose = () => this.drop();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type !== "error") this.#failures = 0;
      this.#stopExpecting();
      this.#listener.received(message);
    };
  }

  #hangUp() {
    const socket = this.#socket;
    if (!socket) return;
    socket.onopen = socket.onclose = socket.onmessage = this.#socket = null;
    socket.close();
    this.#stopExpecting();
  }

  /** Hang up, and call again after a wait. */
  drop() {
    if (!this.#socket) return;
    this.#hangUp();
    // Chance spreads out the browsers that one restart has dropped together.
    const wait = Math.min(250 * 2 ** this.#failures++, LONGEST_WAIT) * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(() => this.#connect(), wait);
    this.#listener.closed();
  }

  #ping() {
    if (this.send({ type: "ping" })) this.#expectNews();
  }

  #expectNews() {
    this.#watchdog ||= setTimeout(() => this.drop(), PATIENCE);
  }

  #stopExpecting() {
    clearTimeout(this.#watchdog);
    this.#watchdog = 0;
  }
}
