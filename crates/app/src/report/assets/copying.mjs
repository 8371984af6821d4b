// Buttons that copy a text to the clipboard.

import { button } from "./dom.mjs";

const SHOWN_MILLISECONDS = 2000;

/**
 * @param {Element} source
 * @param {string} noun What it holds.
 */
export function copyButton(source, noun) {
  const label = `Copy ${noun}`;
  const copier = button(label, async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      copier.textContent = "Copied";
    } catch {
      // A page that is served without HTTPS has no clipboard.
      getSelection()?.selectAllChildren(source);
      copier.textContent = "Selected: copy it now";
    }
    setTimeout(() => (copier.textContent = label), SHOWN_MILLISECONDS);
  });
  copier.classList.add("copy");
  copier.ariaLive = "polite";
  return copier;
}

for (const command of document.querySelectorAll(".command")) {
  command.addEventListener("focus", () => getSelection()?.selectAllChildren(command));
  command.after(copyButton(command, "command"));
}
