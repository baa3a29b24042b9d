// Keeps the screen in step with the laptop. It holds no game state: the server draws every screen.

import { say } from "./banner.js";
import { noteAnswer } from "./double-tap.js";
import { Outbox } from "./outbox.js";
import { canGoBack, here, moveTo, samePage } from "./places.js";
import * as screen from "./screen.js";
import { ask, mayPass } from "./server.js";

const POLL_MS = 2000;
const SCREEN_TIMEOUT_MS = 5000;
// An answer that comes sooner than this needs no "waiting".
const PATIENCE_MS = 400;
const SCREENS_REMEMBERED = 20;

export const settings = JSON.parse(document.querySelector("#settings").textContent);
let language = localStorage.getItem("daling-language") ?? "";
let shown = null;
let travelling = false; // the address has changed, and its screen has not come yet
let wentBack = false;
let version = 0; // grows with each move and drawing, so that a late answer can be told
let cutOff = null; // why the laptop cannot be reached
let mishap = null; // what went wrong with the last thing done
let busySince = null;
let refusedTyping = null; // which is not sent again unasked, or the page could never be left
const remembered = new Map();
const leftBehind = new WeakSet(); // entries whose screen the player has since left

const outbox = new Outbox({
  tried({ trouble }) {
    cutOff = mayPass(trouble) ? trouble : null;
    report();
  },
  answered(entry, { screen: next, trouble }, dropped) {
    if (entry.form && next && !next.refused) screen.noteSaved(entry);
    else if (entry.form && next?.refused !== "stale") refusedTyping = typingOf(entry);
    const failed = trouble || next.refused ? [entry, ...dropped] : dropped;
    // The next round's photo is about to cover whatever else is said of this.
    if (failed.some((one) => one.opensCamera)) mishap = "not_recorded";
    else mishap = trouble ?? (dropped.length ? "overtaken" : mishap);
    if (next && (!leftBehind.has(entry) || next.refused || entry.photos)) showAnswer(entry, next);
    else refresh();
    report();
  },
});

export async function start() {
  travelling = true;
  report();
  await outbox.resume();
  for (;;) {
    if (!document.hidden || travelling) await refresh();
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
}

export function submit(entry) {
  if (entry.tap || mishap !== "not_recorded") mishap = null;
  // A tap belongs to the screen on show, even if another was asked for and has not come.
  if (travelling && shown) moveTo(shown.location, { replace: true });
  travelling = false;
  outbox.add({ ...entry, at: here(), language });
  report();
}

const typingOf = (entry) => JSON.stringify([entry.form, entry.typed]);

// A fee or a name that was typed and left is meant, so it is saved as if its button had been tapped.
export function saveTyping(forms = screen.unsavedForms()) {
  for (const entry of forms.filter((form) => form.checkValidity()).map(screen.entryOf)) {
    const tried = [refusedTyping, ...outbox.entries.map(typingOf)];
    if (!tried.includes(typingOf(entry))) outbox.add({ ...entry, at: shown.location, language });
  }
}

export function complain(key) {
  mishap = key;
  report();
}

export function chooseLanguage(chosen) {
  localStorage.setItem("daling-language", (language = chosen));
  remembered.clear();
  travel({});
}

// Shows the screen at the address, which has just changed.
export function travel({ back = false }) {
  saveTyping();
  version += 1;
  travelling = true;
  wentBack = back;
  mishap = null;
  for (const entry of outbox.entries) leftBehind.add(entry);
  if (cutOff) showRemembered();
  report();
  refresh();
}

export async function refresh() {
  const before = version;
  const unless = travelling ? "" : (shown?.stamp ?? "");
  const query = new URLSearchParams({ at: here(), language, unless });
  const { screen: next, trouble } = await ask("screen", query, { timeout: SCREEN_TIMEOUT_MS });
  if (version !== before) return;
  cutOff = trouble ?? null;
  if (trouble && travelling) showRemembered();
  else if (next && travelling && wentBack && leadsNowhere(next)) stepBack();
  else if (next && (travelling || !(outbox.entries.length || screen.isTyping()))) {
    show(next, { replace: true, keepUnfolded: !travelling });
  }
  report();
}

// A draft that was recorded or discarded is still in the history. Back steps over it.
const leadsNowhere = (next) => canGoBack() && (next.location === shown?.location || next.refused === "gone");

function stepBack() {
  version += 1;
  history.back();
}

function showRemembered() {
  const old = remembered.get(here());
  if (old) show({ ...old, stamp: null }, { replace: true });
}

function showAnswer(entry, next) {
  noteAnswer();
  const stays = samePage(next.location, here());
  if (!stays) remembered.delete(entry.at);
  show(next, { replace: stays, toTop: entry.toTop || Boolean(entry.photos), conflict: next.refused === "stale" });
}

function show(next, { replace, toTop, ...keeping }) {
  moveTo(next.location, { replace });
  document.documentElement.lang = next.language;
  document.title = settings.messages[next.language].title;
  const stays = shown !== null && samePage(next.location, shown.location);
  screen.draw(next, { samePage: stays, toTop: toTop || next.refused, ...keeping });
  shown = next;
  travelling = false;
  version += 1;
  remembered.delete(next.location);
  if (!next.refused) remembered.set(next.location, next);
  if (remembered.size > SCREENS_REMEMBERED) remembered.delete(remembered.keys().next().value);
}

function report() {
  const busy = travelling || outbox.entries.length > 0;
  if (busy && busySince === null) setTimeout(report, PATIENCE_MS + 10);
  busySince = busy ? (busySince ?? performance.now()) : null;
  document.body.setAttribute("aria-busy", busy);
  document.body.classList.toggle("cut-off", cutOff !== null);
  const messages = settings.messages[document.documentElement.lang];
  const lines = [mishap, status()].filter(Boolean).map((key) => messages[key]);
  say([...new Set(lines)].join(" "), { lasting: Boolean(cutOff ?? mishap) });
}

function status() {
  if (cutOff === "offline" && busySince !== null) return "held";
  if (cutOff) return cutOff;
  if (outbox.entries.some((entry) => entry.photos)) return "reading";
  return busySince !== null && performance.now() - busySince >= PATIENCE_MS ? "waiting" : null;
}
