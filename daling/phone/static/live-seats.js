// Naming a seat by pointing at the picture, and swapping two by their names.

const STEP = 0.04;
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };
// Two seats are never this near, as a share of the picture, so such a tap is the second half of a double one.
const SAME_SPOT = 0.05;

const picture = document.querySelector("#picture");
const cursor = document.querySelector("#cursor");
let asked = null;
let pointer = [0.5, 0.5];
let lastPlaced = { at: -Infinity, spot: [0, 0] };

export function askForSeat(player) {
  asked = player;
  picture.classList.toggle("seating", player !== null);
  if (player === null) picture.removeAttribute("tabindex");
  else picture.tabIndex = 0;
}

export function onSeats(send) {
  function place(spot) {
    const isNear = Math.hypot(spot[0] - lastPlaced.spot[0], spot[1] - lastPlaced.spot[1]) < SAME_SPOT;
    if (asked === null || (isNear && performance.now() - lastPlaced.at < 1000)) return;
    lastPlaced = { at: performance.now(), spot };
    const { width, height } = picture.getBoundingClientRect();
    const long = Math.max(width, height);
    send({ do: "seat", player: asked, x: (spot[0] * width) / long, y: (spot[1] * height) / long });
    askForSeat(null);
  }

  picture.addEventListener("click", ({ clientX, clientY }) => {
    const box = picture.getBoundingClientRect();
    place([(clientX - box.left) / box.width, (clientY - box.top) / box.height].map(within));
  });

  picture.addEventListener("keydown", (event) => {
    if (event.key === "Enter") place(pointer);
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    pointer = pointer.map((share, axis) => within(share + ARROWS[event.key][axis]));
    showPointer();
  });

  addEventListener("click", (event) => {
    const name = event.target.closest("[data-seat]");
    const chosen = document.querySelector("[data-seat][aria-pressed=true]");
    if (!name) return;
    (chosen ?? name).setAttribute("aria-pressed", !chosen);
    if (chosen && chosen !== name) send({ do: "swap", one: Number(chosen.dataset.seat), other: Number(name.dataset.seat) });
  });
  showPointer();
}

const within = (share) => Math.min(1, Math.max(0, share));

function showPointer() {
  Object.assign(cursor.style, { left: `${pointer[0] * 100}%`, top: `${pointer[1] * 100}%` });
}
