// A button with data-copy copies the text of the element that it names.

addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  getSelection().selectAllChildren(document.getElementById(button.dataset.copy));
  // navigator.clipboard is absent over plain HTTP. If this fails too, the text at least stays selected.
  if (!document.execCommand("copy")) return;
  getSelection().removeAllRanges();
  button.nextElementSibling.textContent = button.dataset.copied;
});
