// The second half of a double tap would land on whatever the first has just drawn there.
// iOS never counts clicks in `event.detail`, so this goes by time and place.

const WITHIN_MS = 400;
const WITHIN_PIXELS = 40;
let last = null;

// A slow answer invites a second tap, which may come just after the screen has changed.
export function noteAnswer() {
  if (last) last.time = performance.now();
}

export function isSecondHalf(event, control) {
  const byKeyboard = event.detail === 0;
  if (byKeyboard) return false;
  const tap = { time: event.timeStamp, x: event.clientX, y: event.clientY, onKeypad: "repeat" in control.dataset };
  const isClose =
    last && tap.time - last.time < WITHIN_MS && Math.hypot(tap.x - last.x, tap.y - last.y) < WITHIN_PIXELS;
  if (isClose && !(tap.onKeypad && last.onKeypad)) return true;
  last = tap;
  return false;
}
