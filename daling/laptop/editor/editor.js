// The label editor. A tile is {face, corners, doubtful}, with its corners in pixels of the photo.
const SVG = "http://www.w3.org/2000/svg";
const USUAL_LENGTH = 2.4;
const SHORTEST_DRAG = 8; // in pixels of the screen
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const plus = ([x, y], [right, down], times = 1) => [x + right * times, y + down * times];
const minus = (point, other) => plus(point, other, -1);
const size = (vector) => Math.hypot(...vector);
const middleOf = ({ corners }) => corners.reduce((sum, corner) => plus(sum, corner, 0.25), [0, 0]);

// The vectors across a tile and along it.
function axesOf({ corners }) {
  return [minus(corners[1], corners[0]), minus(corners[2], corners[1])].sort((a, b) => size(a) - size(b));
}

// The corners of a tile drawn from one end to the other. It takes its width and slant from a neighbour.
function cornersBetween(start, end, neighbour) {
  const along = minus(end, start);
  let across = plus([0, 0], [-along[1], along[0]], 1 / USUAL_LENGTH);
  if (neighbour) {
    const [short, long] = axesOf(neighbour);
    const cosine = (along[0] * long[0] + along[1] * long[1]) / (size(along) * size(long));
    across = Math.abs(cosine) > 0.9 ? short : plus([0, 0], across, size(short) / size(across));
  }
  return [plus(start, across, -0.5), plus(start, across, 0.5), plus(end, across, 0.5), plus(end, across, -0.5)];
}

function shape(name, attributes) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

class Editor {
  constructor(data, photo) {
    this.extent = [photo.naturalWidth, photo.naturalHeight];
    const inPixels = (corner) => corner.map((share, axis) => share * this.extent[axis]);
    this.tiles = data.tiles.map((tile) => ({ ...tile, corners: tile.corners.map(inPixels) }));
    Object.assign(this, { chosen: null, history: [], zoom: 1, firstDigit: null, isUnsaved: false });
  }

  // Streamlit may rebuild the page round the editor, or change its language.
  attach(root, data, tell) {
    const hadFocus = root.activeElement?.matches("polygon");
    Object.assign(this, { data, tell, find: (selector) => root.querySelector(selector) });
    this.svg = this.find("svg");
    const [width, height] = this.extent;
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.setAttribute("aria-label", data.words.photo);
    this.svg.style.setProperty("--aspect", width / height);
    this.find("image").replaceWith(shape("image", { href: data.photo, width, height }));
    this.find(".faces").replaceChildren(...Object.keys(data.copies).map((face) => this.faceButton(face)));
    for (const button of root.querySelectorAll("[data-do]")) {
      button.textContent = data.words[button.dataset.do];
      button.onclick = () => this.act(button.dataset.do);
    }
    this.svg.onpointerdown = (event) => this.beginDrag(event);
    this.find(".editor").onkeydown = (event) => this.press(event);
    this.draw(hadFocus);
  }

  faceButton(face) {
    const button = document.createElement("button");
    const picture = Object.assign(new Image(), { src: `/tiles/${face.replace(":", "")}.svg`, alt: "" });
    button.append(picture, face);
    button.onclick = () => this.name(face);
    return button;
  }

  get tile() {
    return this.tiles[this.chosen];
  }

  remember() {
    this.history.push(structuredClone(this.tiles));
    this.noteChange();
  }

  // Only the first change since a save is told, since each telling reruns the page.
  noteChange() {
    if (!this.isUnsaved) this.tell("changed", true);
    this.isUnsaved = true;
  }

  name(face) {
    this.remember();
    Object.assign(this.tile, { face, doubtful: false });
    this.draw(true);
  }

  add(start, end) {
    const distance = (tile) => size(minus(middleOf(tile), start));
    const [nearest] = [...this.tiles].sort((one, other) => distance(one) - distance(other));
    this.chosen = this.tiles.push({ face: null, corners: cornersBetween(start, end, nearest) }) - 1;
  }

  act(action) {
    if (action === "add") {
      const middle = plus([0, 0], this.extent, 0.5);
      const along = this.tiles.length ? axesOf(this.tile ?? this.tiles[0])[1] : [0, this.extent[1] / 8];
      this.remember();
      this.add(plus(middle, along, -0.5), plus(middle, along, 0.5));
    } else if (action === "remove") {
      this.remember();
      this.tiles.splice(this.chosen, 1);
      this.chosen = null;
    } else if (action === "undo") {
      [this.tiles, this.chosen] = [this.history.pop(), null];
      this.noteChange();
    } else if (action === "save") {
      const asShares = (corner) => corner.map((value, axis) => value / this.extent[axis]);
      this.isUnsaved = false;
      this.tell("saved", this.tiles.map(({ face, corners }) => ({ face, corners: corners.map(asShares) })));
    } else {
      this.zoomBy(action === "closer" ? 1.5 : 1 / 1.5);
    }
    this.draw(action === "add");
  }

  // About the chosen tile, or else about the middle of what shows.
  zoomBy(factor) {
    const frame = this.find(".window");
    const box = frame.getBoundingClientRect();
    const centre = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
    const [x, y] = this.tile ? middleOf(this.tile) : this.pointOf(centre);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), 8);
    this.draw();
    frame.scrollTo(x / this.pixel - box.width / 2, y / this.pixel - box.height / 2);
  }

  // A pixel of the screen, in pixels of the photo.
  get pixel() {
    return this.extent[0] / (this.svg.getBoundingClientRect().width || this.extent[0]);
  }

  pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  press(event) {
    if (!this.tile || event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^[1-6]$/.test(event.key)) {
      const halves = [this.firstDigit, event.key];
      this.firstDigit = this.firstDigit ? null : event.key;
      if (halves[0]) this.name(halves.sort().reverse().join(":"));
    } else if (event.key in ARROWS) {
      if (!event.repeat) this.remember();
      this.tile.corners = this.tile.corners.map((corner) => plus(corner, ARROWS[event.key], this.pixel));
      this.draw(true);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.act("remove");
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  // A corner or a tile is moved. A drag that begins anywhere else draws a new tile.
  beginDrag(down) {
    if (down.button) return;
    down.preventDefault();
    const { tile, corner } = down.target.dataset;
    const start = this.pointOf(down);
    if (corner === undefined) this.chosen = tile === undefined ? null : Number(tile);
    const before = this.tile?.corners;
    let isDragging = false;
    this.firstDigit = null;
    this.svg.setPointerCapture(down.pointerId);
    this.svg.onpointermove = (move) => {
      const point = this.pointOf(move).map((value, axis) => Math.min(Math.max(value, 0), this.extent[axis]));
      const step = minus(point, start);
      if (size(step) < (before ? 2 : SHORTEST_DRAG) * this.pixel) return;
      if (!isDragging) this.remember();
      if (before) {
        const moves = (number) => corner === undefined || number === Number(corner);
        this.tile.corners = before.map((old, number) => (moves(number) ? plus(old, step) : old));
      } else {
        if (isDragging) this.tiles.pop();
        this.add(start, point);
      }
      isDragging = true;
      this.draw();
    };
    this.svg.onlostpointercapture = () => {
      this.svg.onpointermove = null;
      this.draw(true);
    };
    this.draw();
  }

  draw(withFocus = false) {
    this.svg.style.setProperty("--zoom", this.zoom);
    const { pixel } = this;
    this.find(".tiles").replaceChildren(...this.tiles.map((tile, number) => this.outline(tile, number, pixel)));
    this.drawChoice();
    if (withFocus) this.find(".chosen polygon")?.focus({ preventScroll: true });
    const unnamed = this.tiles.filter((tile) => !tile.face).length;
    this.find("[data-do=undo]").disabled = !this.history.length;
    this.find("[data-do=save]").disabled = unnamed > 0;
    this.find(".tally").textContent = this.tally(unnamed);
  }

  drawChoice() {
    [...this.find(".tiles").children].forEach((group, number) => group.classList.toggle("chosen", number === this.chosen));
    const handle = ([cx, cy], number) => shape("circle", { cx, cy, r: 5 * this.pixel, "data-corner": number });
    this.find(".handles").replaceChildren(...(this.tile?.corners.map(handle) ?? []));
    for (const button of this.find(".faces").children) {
      button.disabled = !this.tile;
      button.setAttribute("aria-pressed", button.textContent === this.tile?.face);
    }
    this.find("[data-do=remove]").disabled = !this.tile;
  }

  outline(tile, number, pixel) {
    const face = tile.face ?? "?";
    const [x, y] = middleOf(tile);
    const group = shape("g", { class: tile.doubtful || !tile.face ? "doubtful" : "" });
    const polygon = shape("polygon", { points: tile.corners.join(" "), "data-tile": number, tabindex: 0, role: "button", "aria-label": face });
    polygon.addEventListener("focus", () => {
      if (this.chosen !== number) this.firstDigit = null;
      this.chosen = number;
      this.drawChoice();
    });
    const text = shape("text", { x, y, "font-size": 13 * pixel, "aria-hidden": true });
    text.textContent = face;
    group.append(polygon, text);
    return group;
  }

  // How the labels compare with one whole set, which shows up most slips.
  tally(unnamed) {
    const { words, copies } = this.data;
    const spare = (face) => this.tiles.filter((tile) => tile.face === face).length - copies[face];
    const lacking = Object.keys(copies).filter((face) => spare(face) < 0);
    const surplus = Object.keys(copies).filter((face) => spare(face) > 0);
    const sentences = [
      words.tiles.replace("{tiles}", this.tiles.length),
      unnamed > 0 && words.unnamed.replace("{tiles}", unnamed),
      surplus.length > 0 && words.surplus.replace("{faces}", surplus.join(", ")),
      lacking.length > 0 ? words.lacking.replace("{faces}", lacking.join(", ")) : !surplus.length && words.whole,
    ];
    return sentences.filter(Boolean).join(" ");
  }
}

// By photo, so that changes outlast a look at another part of the page.
const editors = (window.labelEditors ??= new Map());

export default function ({ data, parentElement, setTriggerValue }) {
  const photo = new Image();
  photo.onload = () => {
    if (!editors.has(data.id)) editors.set(data.id, new Editor(data, photo));
    editors.get(data.id).attach(parentElement, data, setTriggerValue);
  };
  photo.src = data.photo;
}
