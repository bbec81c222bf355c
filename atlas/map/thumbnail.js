// Small maps for lists, which may be long.

import { h } from "../lib/dom.js";
import { AtlasMap } from "./map.js";

/**
 * A still map that is made only when it scrolls into sight. It is decoration, so one that fails
 * stays blank: the view that it leads to tells why.
 * @param {AbortSignal} signal
 * @param {(map: AtlasMap) => Promise<void>} populate
 */
export function thumbnail(signal, populate) {
  const frame = h("div", { class: "thumbnail" });
  const sight = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    sight.disconnect();
    const map = new AtlasMap({ label: "Overview", signal, still: true });
    populate(map).then(
      () => frame.append(map.element),
      () => {},
    );
  });
  sight.observe(frame);
  signal.addEventListener("abort", () => sight.disconnect());
  return frame;
}
