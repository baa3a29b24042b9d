// The live view: sends the camera's frames, or only follows another's, and shows what the laptop answers.

import { say } from "./banner.js";
import * as camera from "./live-camera.js";
import { showCountdown, stopHasArrived } from "./live-countdown.js";
import { askForSeat, onSeats } from "./live-seats.js";
import { openSheet } from "./live-sheet.js";
import { ask } from "./server.js";
import { hush, maySpeak, speak } from "./speech.js";

const FOLLOW_MS = 1000;
const TIMEOUT_MS = 20_000;
// A result that has only just come has not been read, so a tap on Record was meant for what stood there before.
const READING_MS = 700;

const settings = JSON.parse(document.querySelector("#settings").textContent);
const language = new URLSearchParams(location.search).get("language") ?? localStorage.getItem("daling-language") ?? "";
const id = [...crypto.getRandomValues(new Uint32Array(2))].join("-");
const drawn = new Map();
let state = {};
let announced; // the id of the last result; undefined until the first answer, which is old news
let resultDrawnAt = 0;
let lastAsked = "";
// A frame's answer that has crossed with a tap may be out of date, so taps are counted.
const taps = { sent: 0, answered: 0 };
let troubles = { connection: "", camera: "", frame: "", tap: "" };

const message = (key) => settings.messages[document.documentElement.lang][key];
const isMuted = () => localStorage.getItem("daling-mute") === "true";
const sayAloud = (lines) => isMuted() || speak(lines, state.language);

// One request at a time: a frame is taken only when the last is answered, so none ever queues.
async function run() {
  for (;;) {
    const began = performance.now();
    // Only a frame can end a countdown, so none goes until a Stop has arrived.
    await stopHasArrived();
    mindTheCamera();
    const before = taps.answered;
    const isSending = camera.hasPicture() && !document.hidden;
    const answer = isSending ? await sendFrame() : await request("state");
    if (before === taps.sent) show(answer, "frame");
    if (isSending && answer.screen?.detail) continue;
    const pause = camera.isOn() && answer.screen?.pause ? answer.screen.pause : FOLLOW_MS;
    await new Promise((resume) => setTimeout(resume, began + pause - performance.now()));
  }
}

async function sendFrame() {
  const pictures = await camera.capture(state.detail);
  return pictures.includes(null) ? {} : request("frame", new Blob(pictures), { small: pictures[0].size });
}

function request(route, body, more) {
  const query = new URLSearchParams({ camera: id, language, unless: state.stamp ?? "", ...more });
  return ask(`live/${route}`, query, { body, timeout: TIMEOUT_MS });
}

async function send(tap) {
  taps.sent += 1;
  const answer = await request("tap", JSON.stringify(tap));
  taps.answered += 1;
  show(answer, "tap");
  if (answer.trouble) complain(message("tap_lost"));
  if (answer.screen?.go) go(answer.screen.go);
}

const go = (address) => (camera.isOn() ? openSheet(address, message("title")) : (location.href = address));

// After a call, an iPhone's camera is neither on nor off. Its old picture must not run a countdown out.
function mindTheCamera() {
  const trouble = camera.isStalled() ? message("camera_stalled") : "";
  if (trouble && !troubles.camera) {
    sayAloud([trouble]);
    send({ do: "stop" });
  }
  troubles.camera = trouble;
}

function show({ screen: next, trouble }, cause) {
  if (next) document.documentElement.lang = next.language;
  troubles = { ...troubles, connection: trouble ? message(trouble) : "", [cause]: next?.notice ?? "" };
  if (next?.parts) {
    state = next;
    drawParts();
    showCountdown(state.countdown);
    announce();
    keepTheCamera();
  }
  report();
}

function drawParts() {
  for (const [name, html] of Object.entries(state.parts)) {
    if (drawn.get(name) === html) continue;
    const part = document.querySelector(`[data-part=${name}]`);
    const typing = document.activeElement.matches("input") && part.contains(document.activeElement);
    drawn.set(name, html);
    if (name === "result") resultDrawnAt = performance.now();
    part.innerHTML = html;
    if (typing) part.querySelector("input")?.focus();
  }
  document.title = message("title");
  drawMute();
  Object.assign(document.querySelector("#insecure"), { hidden: camera.canRun(), textContent: message("insecure") });
  document.querySelector("#start")?.toggleAttribute("hidden", !camera.canRun());
  askForSeat(camera.hasPicture() ? state.seating : null);
}

// Until the page has had a tap it may not speak, so the button asks for one.
function drawMute() {
  const button = document.querySelector("#mute");
  const asks = !maySpeak() && !isMuted();
  button.textContent = message(asks ? "sound_on" : "mute");
  button.classList.toggle("primary", asks);
  button.setAttribute("aria-pressed", isMuted());
}

function announce() {
  if (state.asks && state.asks !== lastAsked) sayAloud([state.asks]);
  lastAsked = state.asks;
  if (!("speech" in state)) return;
  if (state.speech && announced !== undefined && state.speech.id !== announced) {
    sayAloud(state.speech.lines);
    document.querySelector("[data-part=result]").scrollIntoView({ block: "nearest" });
  }
  announced = state.speech?.id ?? announced ?? null;
}

function keepTheCamera() {
  if (!camera.isOn() || state.mine || taps.answered < taps.sent) return;
  if (state.elsewhere) stopCamera("taken_over");
  // The app has been restarted, or has not heard from this page for a while.
  else if (camera.hasPicture() && !document.hidden) send({ do: "start" });
}

async function startCamera() {
  camera.turnOff();
  try {
    await camera.turnOn(() => stopCamera("camera_lost"));
  } catch (error) {
    return complain(message(error.name === "NotAllowedError" ? "camera_refused" : "no_camera"));
  }
  document.querySelector("#picture").hidden = false;
  send({ do: "start" });
}

async function stopCamera(why) {
  camera.turnOff();
  document.querySelector("#picture").hidden = true;
  await send({ do: "stop" });
  if (why) complain(message(why));
}

function complain(text) {
  troubles.tap = text;
  report();
}

function report() {
  say([...new Set(Object.values(troubles))].filter(Boolean).join(" "), { lasting: true });
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/table#']");
  if (link && camera.isOn()) {
    event.preventDefault();
    go(link.href);
  }
  const button = event.target.closest("button");
  if (!button || (button.id === "record" && performance.now() - resultDrawnAt < READING_MS)) return;
  if (button.dataset.tap) send(JSON.parse(button.dataset.tap));
  if (button.id === "start" && (!camera.isOn() || camera.isStalled())) startCamera();
  if (button.id === "stop") stopCamera();
  if (button.id === "mute") {
    if (!button.matches(".primary")) localStorage.setItem("daling-mute", !isMuted());
    if (isMuted()) hush();
    drawMute();
  }
});

addEventListener("submit", (event) => {
  event.preventDefault();
  send({ ...JSON.parse(event.target.dataset.tap), ...Object.fromEntries(new FormData(event.target)) });
});

// Leaving stops the countdown too, since nobody would see it.
addEventListener("pagehide", () => {
  if (camera.isOn()) navigator.sendBeacon(`/api/live/tap?camera=${id}`, JSON.stringify({ do: "stop" }));
  camera.turnOff();
  document.querySelector("#picture").hidden = true;
});

onSeats(send);
run();
