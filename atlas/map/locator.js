// A small map of the surroundings, for when a map is too close to tell where it is.

import { h } from "../lib/dom.js";
import { BaseMap } from "./base_map.js";
import { frameAround, Pen } from "./pen.js";

/** @import { Place } from "./geo.js" */

const FROM_ZOOM = 8;
const OWN_ZOOM = 3.4;

export class Locator {
  element = h("canvas", { class: "map-locator", hidden: true, "aria-hidden": "true" });
  #base = new BaseMap(() => this.#paint(), false);
  /** @type {Place | undefined} */
  #center;

  /**
   * @param {Place} center Of the large map.
   * @param {number} zoom
   */
  show(center, zoom) {
    const { latitude, longitude } = this.#center ?? {};
    const moved = center.latitude !== latitude || center.longitude !== longitude;
    this.element.hidden = zoom < FROM_ZOOM;
    this.#center = this.element.hidden ? undefined : center;
    if (moved) this.#paint();
  }

  #paint() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!this.#center || width === 0) return;
    const pen = Pen.clearing(this.element, frameAround(OWN_ZOOM, this.#center, width, height));
    this.#base.paint(pen);
    pen.dot(this.#center, { fill: "var(--ink)", stroke: "var(--surface)", radius: 4 });
  }
}
