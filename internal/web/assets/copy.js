// @ts-check
// Gives each snippet its copy button.

for (const button of document.querySelectorAll("button[data-copy]")) {
  const code = button.closest("figure")?.querySelector("code");
  if (!code) continue;
  button.removeAttribute("hidden");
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
