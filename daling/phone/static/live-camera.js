// The camera, its frames as JPEG, and the screen that must stay awake for it.

// The long sides: of every frame, which only has to show movement, and of one that is to be read.
const SMALL = 480;
const DETAILED = 1920;
// A camera may take a moment to start, but none is this long between two frames.
const FROZEN_MS = 4000;

const video = document.querySelector("video");
const canvases = new Map([SMALL, DETAILED].map((side) => [side, document.createElement("canvas")]));
let wakeLock = null;
let lastFrameAt = 0;
let frameRequest = 0;

export const canRun = () => Boolean(navigator.mediaDevices);
export const isOn = () => Boolean(video.srcObject);
export const hasPicture = () => isOn() && video.videoWidth > 0 && !video.paused && !isStalled();

export function isStalled() {
  if (!isOn() || document.hidden) return false;
  return video.srcObject.getVideoTracks()[0].muted || performance.now() - lastFrameAt > FROZEN_MS;
}

function noteFrame() {
  lastFrameAt = performance.now();
  video.cancelVideoFrameCallback(frameRequest);
  frameRequest = video.requestVideoFrameCallback(noteFrame);
}

export async function turnOn(onLost) {
  const wishes = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1440 }, frameRate: { ideal: 15 } };
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wishes });
  video.srcObject.getVideoTracks()[0].addEventListener("ended", onLost);
  resume();
}

export function turnOff() {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  video.srcObject = null;
  wakeLock?.release();
}

// Both sizes are of one instant.
export function capture(inDetail) {
  const drawn = (inDetail ? [SMALL, DETAILED] : [SMALL]).map(draw);
  return Promise.all(drawn.map((canvas) => new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85))));
}

function draw(side) {
  const canvas = canvases.get(side);
  const scale = Math.min(1, side / Math.max(video.videoWidth, video.videoHeight));
  canvas.width = Math.round(video.videoWidth * scale);
  canvas.height = Math.round(video.videoHeight * scale);
  const pen = canvas.getContext("2d");
  pen.imageSmoothingQuality = "high";
  pen.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas;
}

// A hidden page loses its wake lock, and may have its video paused.
async function resume() {
  if (!isOn() || document.hidden) return;
  noteFrame();
  video.play().catch(() => {});
  // A phone that is saving its battery refuses, and the camera works all the same.
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

document.addEventListener("visibilitychange", resume);
