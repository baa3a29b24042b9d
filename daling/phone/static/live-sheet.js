// Shows the phone's page over the live view, since leaving the view would turn its camera off.

const sheet = document.querySelector("#sheet");
const back = sheet.querySelector("button");

export function openSheet(address, title) {
  const frame = Object.assign(document.createElement("iframe"), { src: address, title });
  // The page has links to the live view, which is already here.
  frame.addEventListener("load", () => frame.contentWindow.location.pathname === location.pathname && close());
  back.textContent = `← ${title}`;
  sheet.replaceChildren(back, frame);
  cover(true);
  back.focus();
}

function close() {
  sheet.replaceChildren(back);
  cover(false);
}

function cover(isCovered) {
  sheet.hidden = !isCovered;
  document.querySelector("main").inert = isCovered;
}

back.addEventListener("click", close);
