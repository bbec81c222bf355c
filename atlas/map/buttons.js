// The buttons in a map's corner.

import { h, svg } from "../lib/dom.js";
import { button } from "../lib/widgets.js";

/**
 * @param {HTMLElement} map
 * @param {{zoomBy: (step: number) => void, reset: () => void}} actions
 */
export function mapButtons(map, { zoomBy, reset }) {
  // A slider beneath the map comes along, so that a talk can play the tracks.
  const toggleFullScreen = () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : (map.closest(".stage") ?? map).requestFullscreen();
  return h(
    "div",
    { class: "map-buttons" },
    iconButton("Zoom in", "M8 3v10M3 8h10", () => zoomBy(1)),
    iconButton("Zoom out", "M3 8h10", () => zoomBy(-1)),
    iconButton("Reset the map", "M2 8l6-5.5L14 8M4 7v6.5h8V7", reset),
    document.fullscreenEnabled &&
      iconButton("Full screen", "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4", toggleFullScreen),
  );
}

/**
 * @param {string} title
 * @param {string} path In a square of 16.
 * @param {() => unknown} action
 */
function iconButton(title, path, action) {
  const icon = svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: path }));
  return button(icon, action, { title, "aria-label": title });
}
