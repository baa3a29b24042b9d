// Puts a screen's HTML on the page, and carries the focus and unsaved typing across.

import { meaningOf, tapOf } from "./taps.js";

const holder = document.querySelector("#screen");
const CONTROLS = "a[href], button, input, select, summary";
let dialogOpener = null;

export const dialog = () => holder.querySelector("[role=dialog]");
export const isTyping = () => document.activeElement.matches("#screen :is(input, select)");
export const formName = (form) => meaningOf(tapOf(form));

// `samePage` keeps the scroll, and what was typed outside the form named `forgetForm`.
export function draw({ html, location }, { samePage, toTop, forgetForm, keepUnfolded }) {
  const hadDialog = Boolean(dialog());
  const dialogScroll = dialog()?.scrollTop;
  const focused = holder.contains(document.activeElement) ? identity(document.activeElement) : null;
  const typed = samePage ? changedFields().filter((field) => formName(field.form) !== forgetForm) : [];
  const folds = () => [...holder.querySelectorAll("details")];
  const unfolded = samePage && keepUnfolded ? folds().map((one) => one.open) : [];

  holder.innerHTML = html;
  folds().forEach((one, index) => (one.open ||= unfolded[index]));
  holder.querySelector("main").dataset.at = location;
  for (const old of typed) retype(old);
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

function changedFields() {
  const isChanged = (field) => {
    if (field.type === "checkbox") return field.checked !== field.defaultChecked;
    if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((one) => one.defaultSelected));
    return field.value !== field.defaultValue;
  };
  return [...holder.querySelectorAll("form :is(input, select)")].filter(isChanged);
}

function retype(old) {
  const field = find(identity(old), holder);
  if (field) Object.assign(field, { value: old.value, checked: old.checked });
}
