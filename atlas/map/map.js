// A map. Leaflet gives it gestures, keys, a scale and tiles; layers are functions that draw.

import { fill, h } from "../lib/dom.js";
import { BaseMap } from "./base_map.js";
import { mapButtons } from "./buttons.js";
import { boundsOf, latitudeOf, wrap } from "./geo.js";
import { Locator } from "./locator.js";
import { frameAround, LABEL_HEIGHT, Pen } from "./pen.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Bounds, Place } from "./geo.js" */
/** @import { Frame } from "./pen.js" */
/** @typedef {(pen: Pen) => void} Painter */
/**
 * @typedef {object} Layer
 * @property {HTMLCanvasElement} canvas
 * @property {Painter} [painter]
 * @property {Pen} [pen] That of its last painting.
 * @property {boolean} stale
 */

const REACH_PIXELS = 14;
const MAX_FIT_ZOOM = 12;

export class AtlasMap {
  /** @type {Map<string, Layer>} */
  #layers = new Map();
  // Leaflet overrides the position of an element that is not yet in the page, unless it is inline.
  #surface = h("div", {
    class: "map-surface",
    role: "application",
    style: { position: "absolute" },
  });
  #legend = h("div", { class: "map-legend" });
  #credit = h("div", { class: "map-credit" });
  #tooltip = h("div", { class: "map-tooltip", hidden: true });
  #leaflet;
  #signal;
  #frameRequest = 0;
  /** Until it is, the zoom is not yet the right one, and painting would fetch the wrong base map. */
  #sized = false;
  /**
   * What to keep in sight as the size changes, until the user moves the map.
   * @type {Bounds | undefined}
   */
  #fitted;
  /** @type {Bounds} */
  #home = { west: -180, south: -55, east: 180, north: 70 };
  /** @type {Locator | undefined} */
  #locator;
  /**
   * Called for a click that hits no dot.
   * @type {((place: Place) => void) | undefined}
   */
  onClick;

  /**
   * @param {object} options
   * @param {string} options.label What it shows, for screen readers.
   * @param {AbortSignal} options.signal Ends the map.
   * @param {boolean} [options.still] Makes it a picture, which cannot be moved.
   * @param {boolean} [options.inText] Leaves the wheel to the page around it.
   */
  constructor({ label, signal, still = false, inText = false }) {
    this.#signal = signal;
    this.#surface.ariaLabel = label;
    this.element = h("div", { class: "map", inert: still }, this.#surface);
    this.element.append(this.#legend, this.#credit, this.#tooltip);
    this.#leaflet = L.map(this.#surface, {
      attributionControl: false,
      zoomControl: false,
      zoomAnimation: false,
      zoomSnap: 0,
      minZoom: 0,
      maxZoom: 17,
      trackResize: false,
      scrollWheelZoom: !inText,
      maxBounds: [
        [-86, -Infinity],
        [86, Infinity],
      ],
    }).setView([25, 0], 2);
    const onLoad = () => {
      this.redraw("base");
      this.redraw("names");
    };
    const base = new BaseMap(onLoad, !still);
    this.draw("base", (pen) => base.paint(pen));
    if (!still) {
      this.draw("names", (pen) => base.paintNames(pen));
      this.#addControls();
    }
    base.addTiles(this.#leaflet, signal).then((credit) => fill(this.#credit, credit));
    this.#listen();
  }

  /**
   * Sets what a layer shows, or clears it. Layers lie in the order in which they were first named.
   * @param {string} name
   * @param {Painter} [painter]
   */
  draw(name, painter) {
    const canvas =
      this.#layers.get(name)?.canvas ??
      this.#surface.appendChild(h("canvas", { "data-layer": name }));
    this.#layers.set(name, { canvas, painter, stale: true });
    this.redraw(name);
  }

  /**
   * Paints a layer again, or all.
   * @param {string} [name]
   */
  redraw(name) {
    for (const [key, layer] of this.#layers) layer.stale ||= name === undefined || key === name;
    if (!this.#frameRequest) this.#frameRequest = requestAnimationFrame(() => this.#paint());
  }

  /**
   * Brings places into sight.
   * @param {Place[]} places
   */
  fit(places) {
    if (places.length > 0) this.fitBounds(boundsOf(places));
  }

  /** @param {Bounds} bounds */
  fitBounds(bounds) {
    this.#fitted = this.#home = bounds;
    const { clientWidth: width, clientHeight: height } = this.#surface;
    if (width === 0 || this.#signal.aborted) return;
    const padding = Math.min(width, height) / 10;
    // A legend that spans the map would cover the top of the data.
    const top = this.#legend.offsetWidth > width / 2 ? this.#legend.offsetHeight + 24 : 0;
    const paddings = {
      paddingTopLeft: [padding, Math.max(padding, top)],
      paddingBottomRight: [padding, padding],
    };
    this.#leaflet.invalidateSize({ animate: false }).fitBounds(
      [
        [bounds.south, bounds.west],
        [bounds.north, bounds.east],
      ],
      { ...paddings, maxZoom: MAX_FIT_ZOOM, animate: false },
    );
  }

  get zoom() {
    return this.#leaflet.getZoom();
  }

  /** @returns {Place} */
  get center() {
    const { lat, lng } = this.#leaflet.getCenter();
    return { latitude: lat, longitude: wrap(lng) };
  }

  /**
   * What is in sight, with `west` from -180 to 180.
   * @returns {Bounds}
   */
  get bounds() {
    const { scale, left, top, width, height } = this.#frame();
    const west = wrap((left / scale - 0.5) * 360);
    const east = west + Math.min(360, (width / scale) * 360);
    const [north, south] = [latitudeOf(top / scale), latitudeOf((top + height) / scale)];
    return { west, south, east, north };
  }

  /**
   * Calls back whenever the map has come to rest.
   * @param {() => void} listener
   */
  onMoved(listener) {
    this.#leaflet.on("moveend", listener);
  }

  /**
   * Makes two maps move as one.
   * @param {AtlasMap} other
   */
  moveWith(other) {
    let following = false;
    for (const [leader, follower] of [
      [this, other],
      [other, this],
    ]) {
      leader.#leaflet.on("move", () => {
        if (following) return;
        following = true;
        const { lat, lng } = leader.#leaflet.getCenter();
        follower.#fitted = leader.#fitted;
        follower.#leaflet.setView([lat, lng], leader.zoom, { animate: false });
        following = false;
      });
    }
  }

  /** @param {Child[]} entries Mostly from `key`. */
  setLegend(...entries) {
    fill(this.#legend, ...entries);
    this.redraw("names");
  }

  #addControls() {
    L.control.scale({ position: "bottomleft", imperial: false }).addTo(this.#leaflet);
    const zoomBy = (/** @type {number} */ step) => {
      this.#fitted = undefined;
      this.#leaflet.setZoom(this.zoom + step, { animate: false });
    };
    const reset = () => this.fitBounds(this.#home);
    this.#locator = new Locator();
    this.element.append(mapButtons(this.element, { zoomBy, reset }), this.#locator.element);
  }

  #listen() {
    const signal = this.#signal;
    this.#leaflet.on("move zoom", () => this.redraw());
    this.#leaflet.on("mousemove", (event) => this.#point(event));
    this.#leaflet.on("mouseout movestart", () => this.#tooltip.setAttribute("hidden", ""));
    this.#leaflet.on("click", (event) => {
      const target = this.#point(event);
      if (target?.open) target.open();
      else this.onClick?.({ latitude: event.latlng.lat, longitude: wrap(event.latlng.lng) });
    });
    for (const type of ["pointerdown", "wheel", "keydown"]) {
      const release = () => {
        this.#fitted = undefined;
      };
      this.#surface.addEventListener(type, release, { capture: true, passive: true });
    }
    const sizes = new ResizeObserver(() => {
      this.#leaflet.invalidateSize({ animate: false });
      if (this.#fitted) this.fitBounds(this.#fitted);
      this.#sized = true;
      this.redraw();
    });
    sizes.observe(this.#surface);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw(), {
      signal,
    });
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      this.#leaflet.remove();
    });
  }

  /**
   * Shows the title of the dot nearest to the pointer, and returns it.
   * @param {L.MouseEvent} event
   */
  #point({ containerPoint: { x, y } }) {
    const reach = (/** @type {{x: number, y: number}} */ dot) => Math.hypot(dot.x - x, dot.y - y);
    const target = [...this.#layers.values()]
      .flatMap((layer) => layer.pen?.targets.filter((dot) => reach(dot) < REACH_PIXELS) ?? [])
      .reverse()
      .sort((a, b) => reach(a) - reach(b))
      .at(0);
    this.#tooltip.hidden = !target;
    this.#surface.style.cursor = target?.open ? "pointer" : "";
    if (target) {
      const { style } = fill(this.#tooltip, target.title);
      const half = this.#tooltip.offsetWidth / 2;
      style.left = `${Math.max(half, Math.min(this.#surface.clientWidth - half, target.x))}px`;
      style.top = `${target.y}px`;
    }
    return target;
  }

  /** @returns {Frame} */
  #frame() {
    const { clientWidth: width, clientHeight: height } = this.#surface;
    const { lat, lng } = this.#leaflet.getCenter();
    return frameAround(this.zoom, { latitude: lat, longitude: lng }, width, height);
  }

  #paint() {
    this.#frameRequest = 0;
    if (this.#signal.aborted || !this.#sized || this.#surface.clientWidth === 0) return;
    const frame = this.#frame();
    const taken = [this.#legend, this.#credit].flatMap(spotsUnder);
    let changed = false;
    // From the top, so that a layer's text gives way to that of the layers above it.
    for (const layer of [...this.#layers.values()].reverse()) {
      if (layer.stale || (changed && layer.pen?.labelled)) {
        const { canvas, painter } = layer;
        canvas.hidden = !painter;
        layer.pen = painter && Pen.clearing(canvas, frame, [...taken]);
        if (layer.pen) painter?.(layer.pen);
        else canvas.width = 0;
        layer.stale = false;
        changed = true;
      }
      taken.push(...(layer.pen?.spots ?? []));
    }
    this.#locator?.show(this.center, frame.zoom);
  }
}

/**
 * The lines of text that an element of the map covers.
 * @param {HTMLElement} element
 */
function spotsUnder({ offsetLeft: x, offsetTop, offsetWidth: width, offsetHeight }) {
  const length = Math.ceil(offsetHeight / LABEL_HEIGHT);
  return Array.from({ length }, (_, line) => ({
    x,
    y: offsetTop + (line + 0.5) * LABEL_HEIGHT,
    width,
  }));
}

/**
 * One entry of a legend.
 * @param {"line" | "thread" | "dash" | "dot" | "ring" | "diamond" | "area" | "ramp"} shape
 * @param {string} color For a ramp, a CSS gradient.
 * @param {Child} text
 */
export function key(shape, color, text) {
  const swatch = h("span", { class: `swatch ${shape}`, style: { "--color": color } });
  return h("span", { class: "key" }, swatch, text);
}

/**
 * The colour of the animal at an index. There are eight, and then they repeat.
 * @param {number} index
 */
export const seriesColor = (index) => `var(--series-${(index % 8) + 1})`;
