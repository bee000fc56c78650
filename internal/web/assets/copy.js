// Gives each snippet, and each block of code in running text, a button that copies it.

for (const block of document.querySelectorAll(".prose pre")) {
  const snippet = Object.assign(document.createElement("div"), { className: "snippet" });
  block.replaceWith(snippet);
  snippet.append(block);
}

for (const code of document.querySelectorAll(".snippet code")) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy", ariaLive: "polite" });
  code.closest(".snippet")?.append(button);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // A page on plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}
