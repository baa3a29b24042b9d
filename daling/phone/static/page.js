// Turns what a player does into taps, photos and moves for session.js.

import { isSecondHalf } from "./double-tap.js";
import { followCountdown } from "./live-countdown.js";
import { moveTo, onTravel } from "./places.js";
import { dialog, entryOf, unsavedForms } from "./screen.js";
import { chooseLanguage, complain, refresh, saveTyping, settings, start, submit, travel } from "./session.js";
import { shrunk } from "./shrink.js";
import { tapOf } from "./taps.js";

let pickedFor = "";

async function upload(files, query) {
  if (files.length > settings.mostPhotos) return complain("too_many");
  if (files.some((file) => file.size > settings.mostBytes)) return complain("too_large");
  // Read now: a file that fails while it is being sent looks just like a lost connection.
  const photos = await Promise.all(files.map((file) => file.arrayBuffer())).catch(() => null);
  return photos ? submit({ photos, query }) : complain("unreadable");
}

function follow(link) {
  // A panel takes one step of the history, however long one stays in it, so Back closes it.
  moveTo(link.getAttribute("href").slice(1), { replace: Boolean(dialog()) });
  travel({});
}

function fillAndSave(form, values) {
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  form.requestSubmit();
}

function press(button) {
  const wants = button.dataset;
  if (wants.tap) {
    submit({ tap: tapOf(button), repeats: "repeat" in wants, toTop: "top" in wants, opensCamera: "pick" in wants });
  }
  if (wants.fill) fillAndSave(button.form, JSON.parse(wants.fill));
  if ("sample" in wants) submit({ photos: [], query: `sample=${wants.sample}` });
  if (wants.language) chooseLanguage(wants.language);
  if (wants.pick) {
    saveTyping();
    pickedFor = wants.query ?? "";
    document.getElementById(wants.pick).click();
  }
}

addEventListener("click", (event) => {
  const control = event.target.closest("a[href], button");
  if (!control) return;
  if (isSecondHalf(event, control)) return event.preventDefault();
  if (control.matches("button")) return press(control);
  if (control.matches("[href^='#']") && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    follow(control);
  }
});

// A fold under a card that fills the screen would open out of sight.
addEventListener("click", (event) => {
  const fold = event.target.closest("summary")?.parentElement;
  if (fold) requestAnimationFrame(() => fold.scrollIntoView({ block: "nearest" }));
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const others = unsavedForms().filter((form) => form !== event.target);
  if (!others.every((form) => form.reportValidity())) return;
  saveTyping(others);
  submit(entryOf(event.target));
});

// "Saved" is no longer true of the page.
addEventListener("input", () => document.querySelector("form .saved")?.remove());

addEventListener("keydown", (event) => {
  if (event.key === "Escape") dialog()?.querySelector("[data-close]").click();
  if (event.key === "Enter" && event.repeat) event.preventDefault();
});

for (const input of document.querySelectorAll("body > input[type=file]")) {
  input.addEventListener("change", async () => {
    const [files, query] = [[...input.files], pickedFor];
    input.value = pickedFor = "";
    if (files.length) upload(input.id === "camera" ? await Promise.all(files.map(shrunk)) : files, query);
  });
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length) upload([...event.dataTransfer.files], "");
});

document.addEventListener("visibilitychange", () => document.hidden || refresh());
onTravel(travel);
start();
followCountdown();
