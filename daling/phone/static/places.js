// The screen's address, which stands after the #, and the browser's history of them.

let depth = history.state?.depth ?? 0;
history.replaceState({ depth }, "");

export const here = () => location.hash.slice(1) || "view=play";

// A draft with a panel open over it is still the same page.
export function pageOf(place) {
  const parts = new URLSearchParams(place);
  return `${parts.get("view")} ${parts.get("id")}`;
}

export const samePage = (one, other) => pageOf(one) === pageOf(other);

export function moveTo(place, { replace }) {
  if (place === here()) return;
  if (replace) history.replaceState({ depth }, "", `#${place}`);
  else history.pushState({ depth: ++depth }, "", `#${place}`);
}

// Calls `listener` when the browser moves by itself, with whether that was Back.
export function onTravel(listener) {
  addEventListener("popstate", () => {
    const before = depth;
    depth = history.state?.depth ?? depth + 1;
    history.replaceState({ depth }, "");
    listener({ back: depth < before });
  });
}

export const canGoBack = () => depth > 0;
