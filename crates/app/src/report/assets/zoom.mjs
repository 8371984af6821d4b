// A drawing starts fitted to its frame, and can be zoomed by buttons and keys.

import { button, make } from "./dom.mjs";

const ZOOM_STEP = 1.5;
const SMALLEST_WIDTH = 100;
const LARGEST_SCALE = 4;

/**
 * @param {HTMLElement} frame
 * @param {SVGSVGElement} picture
 */
function addZoom(frame, picture) {
  const { width, height } = picture.viewBox.baseVal;
  const scale = () => {
    const shown = picture.getBoundingClientRect();
    return Math.min(shown.width / width, shown.height / height);
  };
  /**
   * What is in the middle of the frame stays there.
   * @param {number} wanted
   */
  const zoomTo = (wanted) => {
    const across = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const down = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    frame.classList.add("zoomed");
    picture.style.width = `${Math.max(SMALLEST_WIDTH, width * Math.min(wanted, LARGEST_SCALE))}px`;
    frame.scrollLeft = across * frame.scrollWidth - frame.clientWidth / 2;
    frame.scrollTop = down * frame.scrollHeight - frame.clientHeight / 2;
  };
  const fit = () => {
    frame.classList.remove("zoomed");
    picture.style.width = "";
  };
  /** @type {[label: string, keys: string, act: () => void][]} */
  const actions = [
    ["Zoom out", "-", () => zoomTo(scale() / ZOOM_STEP)],
    ["Zoom in", "+=", () => zoomTo(scale() * ZOOM_STEP)],
    ["Fit", "0", fit],
    ["100%", "1", () => zoomTo(1)],
  ];
  const buttons = actions.map(([label, keys, act]) =>
    Object.assign(button(label, act), { title: `Key ${keys[0]} in the drawing` }),
  );
  frame.before(make("div", "tools", ...buttons));
  frame.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (!ctrlKey && !metaKey) actions.find(([, keys]) => keys.includes(key))?.[2]();
  });
}

for (const picture of document.querySelectorAll(".drawing > svg")) {
  const frame = picture.parentElement;
  if (frame && picture instanceof SVGSVGElement) addZoom(frame, picture);
}
