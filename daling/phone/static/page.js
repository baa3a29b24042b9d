// Shows the screens that the server draws, and forwards taps and photos. It holds no game state.

const POLL_MS = 2500;
const LONGEST_RETRY_MS = 3000;
const TAP_TIMEOUT_MS = 20000;
const UPLOAD_TIMEOUT_MS = 180000;

function start() {
  const root = document.createElement("div");
  root.id = "daling";
  // The inputs outlive every redraw, so a photo still arrives after minutes in the camera.
  root.innerHTML = `<div id="screen"></div><div id="banner" role="status" hidden></div>
    <input id="camera" type="file" accept="image/*" capture="environment" hidden>
    <input id="gallery" type="file" accept="image/*,.heic,.heif,.avif" multiple hidden>`;
  const [screen, banner, ...inputs] = root.children;
  let shown = { stamp: null, location: null, words: {} };
  let language = localStorage.getItem("daling-language") ?? "";
  let queue = Promise.resolve();
  let pending = 0;
  let pickedFor = "";

  const here = () => location.hash.slice(1);
  const pageOf = (place) => (place ?? "").split("&").slice(0, 2).join("&");
  const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  const address = (route, extra) => `/api/${route}?${new URLSearchParams({ at: here(), language })}&${extra}`;
  const typedFields = () => [...screen.querySelectorAll("input")].filter((field) => field.value !== field.defaultValue);

  function say(key) {
    banner.hidden = !key;
    banner.textContent = shown.words[key] ?? "…";
  }

  function show(next, { keepTyping = [], toTop = false } = {}) {
    if (next.location !== here()) {
      history[pageOf(next.location) === pageOf(here()) ? "replaceState" : "pushState"](null, "", `#${next.location}`);
    }
    screen.innerHTML = next.html;
    screen.querySelector("main").dataset.at = next.location;
    for (const old of keepTyping) {
      const field = screen.querySelector(`input[name="${old.name}"]`);
      if (field) field.value = old.value;
    }
    if (toTop || next.refused || pageOf(next.location) !== pageOf(shown.location)) root.scrollTo(0, 0);
    root.lang = next.language;
    document.title = next.words.title;
    shown = next;
  }

  // A request keeps its id through every retry, so the server counts it once.
  async function persist(url, options, timeout) {
    for (let wait = 250; ; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
      try {
        const response = await fetch(url, { ...options, signal: AbortSignal.timeout?.(timeout) });
        return response.ok ? await response.json() : null;
      } catch {
        say("offline");
        await new Promise((resume) => setTimeout(resume, wait));
      }
    }
  }

  function inTurn(work) {
    root.setAttribute("aria-busy", ++pending > 0);
    queue = queue.then(work).catch(() => null).then((answer) => {
      say(answer ? null : "failed");
      root.setAttribute("aria-busy", --pending > 0);
    });
  }

  async function ask(url, options, timeout, how) {
    const next = await persist(url, options, timeout);
    if (next) show(next, how?.(next));
    return next;
  }

  const redraw = () => inTurn(() => ask(address("screen", ""), {}, TAP_TIMEOUT_MS));

  function tap(fields, form) {
    if (pending) return;
    const typed = typedFields();
    const request = { method: "POST", body: JSON.stringify(fields) };
    inTurn(() => ask(address("tap", `request=${newId()}`), request, TAP_TIMEOUT_MS, (next) => ({
      keepTyping: typed.filter((field) => next.refused || field.form !== form),
      toTop: ["void", "restore", "add-tile"].includes(fields.do),
    })));
  }

  function upload(files, query) {
    inTurn(async () => {
      say("reading");
      const sizes = files.map((file) => file.size);
      // The sizes alone let the server refuse what is over its limits, with nothing sent.
      const fits = files.length <= 12 && sizes.every((size) => size <= 1e8);
      const body = new Blob(fits ? await Promise.all(files.map((file) => file.arrayBuffer())) : []);
      const url = address("photos", `request=${newId()}&sizes=${sizes}&${query}`);
      return ask(url, { method: "POST", body }, UPLOAD_TIMEOUT_MS, () => ({ toTop: true }));
    });
  }

  async function poll() {
    const busy = () => pending || typedFields().length || document.activeElement?.matches("#screen :is(input, select)");
    const before = shown;
    if (document.hidden || busy()) return;
    const response = await fetch(address("screen", `unless=${shown.stamp}`)).catch(() => null);
    const next = response?.status === 200 && (await response.json());
    if (next && !busy() && shown === before) show(next);
  }

  root.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    const wants = button?.dataset ?? {};
    // The second half of a double tap would land on whatever the first has just drawn there.
    if (event.detail > 1 && event.target.closest("a, button:not(.face)")) return event.preventDefault();
    if (wants.tap) tap(JSON.parse(wants.tap));
    if ("sample" in wants && !pending) upload([], "sample=1");
    if (wants.pick) {
      pickedFor = wants.query ?? "";
      root.querySelector(`#${wants.pick}`).click();
    }
    if (wants.language) {
      localStorage.setItem("daling-language", (language = wants.language));
      redraw();
    }
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    tap({ ...Object.fromEntries(new FormData(form)), ...JSON.parse(form.dataset.tap) }, form);
  });
  for (const input of inputs) {
    input.addEventListener("change", () => {
      if (input.files.length) upload([...input.files], pickedFor);
      input.value = pickedFor = "";
    });
  }
  root.addEventListener("dragover", (event) => event.preventDefault());
  root.addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) upload([...event.dataTransfer.files], "");
  });
  addEventListener("hashchange", redraw);
  setInterval(poll, POLL_MS);
  redraw();
  return root;
}

export default function mount({ parentElement }) {
  // Streamlit mounts the component anew after it reconnects; an upload under way must survive that.
  window.dalingRoot ??= start();
  const holder = parentElement.querySelector("div");
  if (!holder.contains(window.dalingRoot)) holder.append(window.dalingRoot);
}
