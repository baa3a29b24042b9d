// Puts a screen's HTML on the page, and carries the focus and unsaved typing across.

import { pageOf } from "./places.js";
import { meaningOf, tapOf } from "./taps.js";

const holder = document.querySelector("#screen");
const CONTROLS = "a[href], button, input, select, summary";
const unsaved = new Map(); // by page, the fields with typing in them as that page was last drawn
const saved = new WeakMap(); // by field, the value that was saved from it
let dialogOpener = null;

export const dialog = () => holder.querySelector("[role=dialog]");
export const isTyping = () => document.activeElement.matches("#screen :is(input, select)");
// An id outlasts a change to what the form's tap says, such as the amount that is owed.
const formName = (form) => form.id || meaningOf(tapOf(form));
export const entryOf = (form) => ({ tap: tapOf(form), typed: Object.fromEntries(new FormData(form)), form: formName(form) });
// Those that save by themselves, and have typing in them.
export const unsavedForms = () => [...new Set(changedFields().map((field) => field.form))].filter((form) => "saves" in form.dataset);

// `samePage` keeps the scroll. After a `conflict`, a field that another screen has changed shows its new value.
export function draw({ html, location }, { samePage, toTop, keepUnfolded, conflict }) {
  const hadDialog = Boolean(dialog());
  const dialogScroll = dialog()?.scrollTop;
  const focused = holder.contains(document.activeElement) ? identity(document.activeElement) : null;
  const before = holder.querySelector("main")?.dataset.at;
  if (before !== undefined) unsaved.set(pageOf(before), changedFields());
  const folds = () => [...holder.querySelectorAll("details")];
  const unfolded = samePage && keepUnfolded ? folds().map((one) => one.open) : [];
  // A tile that is changed there is seldom the only one.
  const showsEveryHand = samePage && holder.querySelector("#every-hand")?.open;

  holder.innerHTML = html;
  folds().forEach((one, index) => (one.open ||= unfolded[index]));
  if (showsEveryHand) holder.querySelector("#every-hand")?.toggleAttribute("open", true);
  holder.querySelector("main").dataset.at = location;
  unsaved.get(pageOf(location))?.filter(isUnsaved).forEach((old) => retype(old, conflict));
  if (toTop || !samePage) scrollTo(0, 0);

  if (dialog()) {
    if (hadDialog) dialog().scrollTop = dialogScroll;
    else dialogOpener = focused;
    makeModal(dialog());
    focus(find(focused, dialog()) ?? dialog());
  } else {
    const kept = samePage ? find(hadDialog ? dialogOpener : focused, holder) : null;
    // Never another button: a second Enter would answer a question that has not been read.
    focus(kept ?? holder.querySelector(".question") ?? holder.querySelector("main"));
  }
}

// For an entry that has been saved. Anything typed since it was sent is still unsaved.
export function noteSaved({ at, form, typed }) {
  for (const field of [...changedFields(), ...(unsaved.get(pageOf(at)) ?? [])]) {
    if (formName(field.form) === form) saved.set(field, typed[field.name]);
  }
}

// What tells a control from the others, on this drawing and the next.
function identity(element) {
  if (!element.matches(CONTROLS)) return null;
  if (element.matches("summary")) return element.innerHTML;
  const { tap, ...data } = element.dataset;
  const form = element.form?.dataset.tap && formName(element.form);
  const action = tap && meaningOf(tapOf(element));
  return JSON.stringify([element.tagName, element.id, element.name, element.getAttribute("href"), form, action, data]);
}

function find(wanted, within) {
  return [...within.querySelectorAll(CONTROLS)].find((one) => !one.disabled && identity(one) === wanted);
}

function focus(element) {
  if (!element.matches(CONTROLS)) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

function makeModal(panel) {
  for (let inner = panel; inner !== holder; inner = inner.parentElement) {
    for (const sibling of inner.parentElement.children) sibling.toggleAttribute("inert", sibling !== inner);
  }
}

const asStored = (field) => field.defaultValue ?? field.querySelector("[selected]")?.value;
const isUnsaved = (field) => saved.get(field) !== field.value;

function changedFields() {
  const isChanged = (field) => {
    if (field.type === "checkbox") return field.checked !== field.defaultChecked;
    if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((one) => one.defaultSelected));
    return field.value !== field.defaultValue;
  };
  return [...holder.querySelectorAll("form :is(input, select)")].filter(isChanged).filter(isUnsaved);
}

function retype(old, conflict) {
  const field = find(identity(old), holder);
  if (!field || (conflict && asStored(field) !== asStored(old))) return;
  Object.assign(field, { value: old.value, checked: old.checked });
  field.closest("details")?.toggleAttribute("open", true);
}
