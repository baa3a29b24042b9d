// A tap carries the revisions of what its screen showed, and the server refuses a stale one.
// A tap that waited behind this phone's own earlier tap is stale through no one's fault, so it is aimed anew.

const isRevision = (name) => name.endsWith("revision");

export const tapOf = (element) => JSON.parse(element.dataset.tap);

// What a tap means, whichever revision it is made on.
export const meaningOf = (tap) => JSON.stringify(Object.entries(tap).filter(([name]) => !isRevision(name)));

// The revisions that two taps share. Doing one moves them on under the other.
export function sharedRevisions(one, other) {
  const subjectOf = (tap) => tap.draft ?? tap.round;
  return Object.keys(other).filter(
    (name) =>
      isRevision(name) && one[name] === other[name] && (name !== "revision" || subjectOf(one) === subjectOf(other)),
  );
}

// The waiting entry's tap as the new screen offers it, or null if it no longer does.
export function aimAnew(entry, done, html) {
  const screen = new DOMParser().parseFromString(html, "text/html");
  const isSame = (element) => meaningOf(tapOf(element)) === meaningOf(entry.tap);
  const element = [...screen.querySelectorAll("[data-tap]:not(:disabled)")].find(isSame);
  if (!element) return null;
  // A revision that the earlier tap did not vouch for stays as seen, so another phone's change is still noticed.
  const moved = sharedRevisions(done.tap, entry.tap);
  const asSeen = Object.entries(entry.tap).filter(([name]) => isRevision(name) && !moved.includes(name));
  return { ...tapOf(element), ...Object.fromEntries(asSeen) };
}
