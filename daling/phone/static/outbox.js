// Sends taps and photos in the order that they were made, each until it is answered.
// An entry keeps its id through every retry and reload, so the server counts it once.

import { ask, mayPass } from "./server.js";
import * as store from "./store.js";
import { aimAnew, meaningOf, sharedRevisions } from "./taps.js";

const RETRY_MS = 1000;
const TAP_TIMEOUT_MS = 10000;
const UPLOAD_TIMEOUT_MS = 300000;

export class Outbox {
  entries = [];
  #sending = false;
  #lastMade = 0;

  // `listener` hears of each try, of each answer, and of taps that could not be made.
  constructor(listener) {
    this.listener = listener;
  }

  async resume() {
    this.entries = await store.load();
    this.#sendAll();
  }

  // An entry has `at` and `language`, and either a `tap` with what was `typed`, or `photos` and a `query`.
  add(entry) {
    if (this.#repeatsTheLast(entry)) return;
    entry.id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    entry.made = this.#lastMade = Math.max(Date.now(), this.#lastMade + 1);
    this.entries.push(entry);
    store.update({ keep: [entry] });
    this.#sendAll();
  }

  // People tap again when nothing seems to happen. Only on the keypad does that mean a second tile.
  #repeatsTheLast(entry) {
    const last = this.entries.at(-1);
    if (!last || entry.repeats || entry.photos?.length) return false;
    const gist = (one) => JSON.stringify([one.tap && meaningOf(one.tap), one.typed, one.query]);
    return gist(last) === gist(entry);
  }

  async #sendAll() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.entries.length) {
      const [entry] = this.entries;
      const answer = await send(entry);
      this.listener.tried(answer);
      if (mayPass(answer.trouble)) await new Promise((resume) => setTimeout(resume, RETRY_MS));
      else this.#finish(entry, answer);
    }
    this.#sending = false;
  }

  #finish(done, answer) {
    this.entries.shift();
    const follows = (entry) => done.tap && entry.tap && sharedRevisions(done.tap, entry.tap).length > 0;
    const followers = this.entries.filter(follows);
    const succeeded = answer.screen && !answer.screen.refused;
    const aimed = [];
    for (const entry of succeeded ? followers : []) {
      const tap = aimAnew(entry, done, answer.screen.html);
      if (!tap) break; // Later taps, such as Record, may count on this one.
      aimed.push(Object.assign(entry, { tap, at: answer.screen.location }));
    }
    const dropped = followers.slice(aimed.length);
    this.entries = this.entries.filter((entry) => !dropped.includes(entry));
    store.update({ keep: aimed, forget: [done, ...dropped] });
    this.listener.answered(done, answer, dropped);
  }
}

// The laptop remembers from whose seat each phone photographs the table.
function cameraId() {
  if (!localStorage.getItem("daling-camera")) localStorage.setItem("daling-camera", crypto.getRandomValues(new Uint32Array(1)));
  return localStorage.getItem("daling-camera");
}

function send({ id, at, language, tap, typed, photos, query }) {
  const common = new URLSearchParams({ request: id, at, language });
  if (tap) return ask("tap", common, { body: JSON.stringify({ ...typed, ...tap }), timeout: TAP_TIMEOUT_MS });
  const form = new FormData();
  for (const bytes of photos) form.append("photo", new Blob([bytes]));
  return ask("photos", `${common}&camera=${cameraId()}&${query}`, { body: form, timeout: UPLOAD_TIMEOUT_MS });
}
