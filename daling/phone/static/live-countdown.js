// The countdown and its Stop, in a bar outside the page's screens: no scrolling, typing or dialog hides it.

import { ask } from "./server.js";

const TIMEOUT_MS = 2000;
const RETRY_MS = 300;
// The bar stays after a Stop, to say what came of it, and so that a second tap lands on nothing else.
const STOPPED_MS = 2500;
const TOO_LATE_MS = 15_000;

const bar = Object.assign(document.createElement("aside"), { id: "countdown", hidden: true });
const text = Object.assign(document.createElement("p"), { role: "timer" });
const button = Object.assign(document.createElement("button"), { id: "stop-countdown", className: "primary" });
bar.append(text, button);
document.body.prepend(bar);

let shown = null;
let stopping = null;
let heldUntil = 0;

// Resolves once no Stop is on its way.
export const stopHasArrived = () => stopping;

export function showCountdown(countdown) {
  // Another round's countdown is never hidden behind what was said of the last.
  const isOld = !countdown || countdown.round === shown?.round;
  if (stopping || (isOld && performance.now() < heldUntil)) return;
  shown = countdown;
  bar.hidden = !countdown;
  button.hidden = false;
  text.textContent = countdown?.text;
  button.textContent = countdown?.stop;
}

// For a page that asks nothing else of the live view.
export async function followCountdown() {
  for (;;) {
    const { screen: answer } = document.hidden ? {} : await request("countdown");
    if (answer) showCountdown(answer.countdown);
    await pause(answer?.pause ?? TIMEOUT_MS);
  }
}

async function stop() {
  text.textContent = shown.stopping;
  const tap = JSON.stringify({ do: "stop-countdown", round: shown.round });
  let answer;
  while (!(answer = (await request("tap", tap)).screen)) await pause(RETRY_MS);
  text.textContent = answer.notice ?? shown.stopped;
  button.hidden = true;
  heldUntil = performance.now() + (answer.notice ? TOO_LATE_MS : STOPPED_MS);
  stopping = null;
}

function request(route, body) {
  const query = new URLSearchParams({ language: document.documentElement.lang });
  return ask(`live/${route}`, query, { body, timeout: TIMEOUT_MS });
}

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

button.addEventListener("click", () => (stopping ??= stop()));
