// The one line at the top that says what is waiting or has gone wrong.

const banner = document.querySelector("#banner");

// A lasting message pushes the page down, so that it hides nothing. A passing one floats, so that nothing moves.
export function say(text, { lasting }) {
  if (banner.textContent !== text) banner.textContent = text;
  banner.classList.toggle("lasting", lasting);
}

new ResizeObserver(() => {
  const height = banner.classList.contains("lasting") ? banner.offsetHeight : 0;
  document.documentElement.style.setProperty("--banner", `${height}px`);
}).observe(banner);
