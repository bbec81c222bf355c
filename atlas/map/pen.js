// Draws on one canvas of a map, in every copy of the world that is in sight.

import { xOf, yOf } from "./geo.js";

/** @import { Bounds, Line, Place } from "./geo.js" */

/**
 * @typedef {object} Frame What is in sight, in pixels.
 * @property {number} zoom
 * @property {number} scale The width of the world.
 * @property {number} left From the date line.
 * @property {number} top From the world's top.
 * @property {number} width
 * @property {number} height
 */
/**
 * @typedef {object} Style Colours are CSS colours, or tokens such as "var(--ink)".
 * @property {string} [stroke]
 * @property {string} [fill]
 * @property {number} [width]
 * @property {number} [opacity]
 * @property {number} [fillOpacity] In place of `opacity`, for the fill.
 * @property {number[]} [dash]
 * @property {number} [radius] Of a dot.
 */
/**
 * @typedef {{color?: string, font?: string, halo?: boolean, offset?: number}} LabelStyle With no
 *   offset it is centred.
 */
/** @typedef {{title: string, open?: () => unknown}} Target What pointing at a dot says and does. */
/** @typedef {{x: number, y: number, width: number}} Spot Room for a line of text. `y` is its middle. */

const MARGIN = 24;
export const LABEL_HEIGHT = 15;

/**
 * @param {number} zoom
 * @param {Place} center Its longitude may lie in any copy of the world.
 * @param {number} width
 * @param {number} height
 * @returns {Frame}
 */
export function frameAround(zoom, { latitude, longitude }, width, height) {
  const scale = 256 * 2 ** zoom;
  const [left, top] = [xOf(longitude) * scale - width / 2, yOf(latitude) * scale - height / 2];
  return { zoom, scale, left, top, width, height };
}

export class Pen {
  /** @type {(Target & {x: number, y: number})[]} */
  targets = [];
  /** @type {Spot[]} */
  spots = [];
  /** Whether it was asked for any text, and so depends on the layers above. */
  labelled = false;
  #taken;
  #context;
  #tokens;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Frame} frame
   * @param {Spot[]} [taken] The `spots` of the layers above, which its text keeps out of.
   */
  constructor(context, frame, taken = []) {
    this.frame = frame;
    this.#taken = taken;
    this.#context = context;
    this.#tokens = getComputedStyle(context.canvas);
    context.lineJoin = "round";
    context.lineCap = "round";
  }

  /**
   * A pen for a canvas, which is emptied and given the frame's size.
   * @param {HTMLCanvasElement} canvas
   * @param {Frame} frame
   * @param {Spot[]} [taken]
   */
  static clearing(canvas, frame, taken) {
    canvas.width = frame.width * devicePixelRatio;
    canvas.height = frame.height * devicePixelRatio;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    return new Pen(context, frame, taken);
  }

  /**
   * @param {Line} line
   * @param {Style} style
   */
  line(line, style) {
    this.lines([line], style);
  }

  /**
   * Lines, or with a fill the rings of polygons and their holes.
   * @param {Line[]} lines
   * @param {Style} style
   */
  lines(lines, style) {
    this.#context.beginPath();
    for (const line of lines) this.#trace(line);
    this.#paint(style, "evenodd");
  }

  /**
   * The union of rings that all turn the same way. It replaces what the layer had beneath it.
   * @param {Line[]} rings
   * @param {Style} style
   */
  union(rings, style) {
    this.#context.beginPath();
    for (const ring of rings) this.#trace(ring);
    // Erasing the inside leaves the outer half of the stroke, and none where rings overlap.
    this.#paint({ ...style, fill: undefined, width: 2 * (style.width ?? 1) }, "nonzero");
    this.#context.globalCompositeOperation = "destination-out";
    this.#paint({ fill: "black" }, "nonzero");
    this.#context.globalCompositeOperation = "source-over";
    this.#paint({ ...style, stroke: undefined }, "nonzero");
  }

  /**
   * @param {Place} place
   * @param {Style} style
   * @param {Target} [target]
   */
  dot(place, style, target) {
    for (const { x, y } of this.#pixelsOf(place)) {
      this.#context.beginPath();
      this.#context.arc(x, y, style.radius ?? 4, 0, 2 * Math.PI);
      this.#paint(style, "nonzero");
      if (target) this.targets.push({ ...target, x, y });
    }
  }

  /**
   * Keeps text off a dot.
   * @param {Place} place
   */
  keepClear(place) {
    for (const { x, y } of this.#pixelsOf(place)) this.spots.push({ x, y, width: 0 });
  }

  /**
   * Text, unless its room is taken.
   * @param {Place} place
   * @param {string} text
   * @param {LabelStyle} [style]
   */
  label(place, text, { color = "var(--ink)", font = "600 12px", halo = true, offset } = {}) {
    const context = this.#context;
    this.labelled = true;
    for (const pixel of this.#pixelsOf(place)) {
      context.font = `${font} ${this.#tokens.fontFamily}`;
      const { width } = context.measureText(text);
      const starts = offset ? [pixel.x + offset, pixel.x - offset - width] : [pixel.x - width / 2];
      const x = starts.find((start) => this.#isFree(start, pixel.y, width));
      if (x === undefined) continue;
      this.spots.push({ x, y: pixel.y, width });
      this.#prepare({ stroke: "var(--map-halo)", fill: color, width: 3 });
      context.textBaseline = "middle";
      if (halo) context.strokeText(text, x, pixel.y);
      context.fillText(text, x, pixel.y);
    }
  }

  /**
   * An image whose rows are equal steps of latitude.
   * @param {ImageBitmap} image
   * @param {Bounds} bounds
   * @param {number} [opacity]
   */
  picture(image, { west, south, east, north }, opacity = 1) {
    const { scale, left, top, height } = this.frame;
    const yOfRow = (/** @type {number} */ row) =>
      Math.round(yOf(north - ((north - south) * row) / image.height) * scale - top);
    const width = (xOf(east) - xOf(west)) * scale;
    this.#context.globalAlpha = opacity;
    this.#context.imageSmoothingEnabled = false;
    for (const copy of this.#copies(xOf(west), xOf(east))) {
      const x = (xOf(west) + copy) * scale - left;
      for (let row = 0; row < image.height; ++row) {
        const [from, to] = [yOfRow(row), yOfRow(row + 1)];
        if (to <= Math.max(0, from) || from > height) continue;
        this.#context.drawImage(image, 0, row, image.width, 1, x, from, width, to - from);
      }
    }
  }

  /**
   * Square tiles of the world, only over what is drawn already.
   * @param {number} level There are 2^level tiles along each side.
   * @param {(column: number, row: number) => CanvasImageSource | undefined} imageAt
   * @param {number} opacity
   */
  tilesAtop(level, imageAt, opacity) {
    const { scale, left, top, width, height } = this.frame;
    const [count, size] = [2 ** level, scale / 2 ** level];
    const context = this.#context;
    context.globalAlpha = opacity;
    context.globalCompositeOperation = "source-atop";
    for (let row = Math.max(0, Math.floor(top / size)); row < count; ++row) {
      if (row * size > top + height) break;
      for (let column = Math.floor(left / size); column * size < left + width; ++column) {
        const image = imageAt(((column % count) + count) % count, row);
        // Whole pixels leave no seams.
        const [x, nextX] = [column, column + 1].map((edge) => Math.round(edge * size - left));
        const [y, nextY] = [row, row + 1].map((edge) => Math.round(edge * size - top));
        if (image) context.drawImage(image, x, y, nextX - x, nextY - y);
      }
    }
    context.globalCompositeOperation = "source-over";
  }

  /**
   * The value of a design token, such as "--ink".
   * @param {string} name
   */
  token(name) {
    return this.#tokens.getPropertyValue(name);
  }

  /**
   * The copies of the world in which a span of x is in sight.
   * @param {number} from
   * @param {number} to
   */
  #copies(from, to) {
    const { scale, left, width } = this.frame;
    const first = Math.ceil((left - MARGIN) / scale - to);
    const last = Math.floor((left + width + MARGIN) / scale - from);
    return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
  }

  /** @param {Place} place */
  #pixelsOf({ latitude, longitude }) {
    const { scale, left, top, height } = this.frame;
    const [x, y] = [xOf(longitude), yOf(latitude) * scale - top];
    if (y < -MARGIN || y > height + MARGIN) return [];
    return this.#copies(x, x).map((copy) => ({ x: (x + copy) * scale - left, y }));
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  #isFree(x, y, width) {
    const covers = (/** @type {Spot} */ other) =>
      Math.abs(other.y - y) < LABEL_HEIGHT &&
      x < other.x + other.width + 6 &&
      other.x < x + width + 6;
    const room = Math.min(x, this.frame.width - x - width, y, this.frame.height - y);
    return room > LABEL_HEIGHT / 2 && !this.spots.some(covers) && !this.#taken.some(covers);
  }

  /**
   * Leaves out the points that add under a pixel, or only wander out of sight.
   * @param {Line} line
   */
  #trace({ xs, ys, ...box }) {
    const { scale, left, top, width, height } = this.frame;
    if (box.bottom * scale < top - MARGIN || box.top * scale > top + height + MARGIN) return;
    const context = this.#context;
    for (const copy of this.#copies(box.left, box.right)) {
      const xAt = (/** @type {number} */ i) => (xs[i] + copy) * scale - left;
      const yAt = (/** @type {number} */ i) => ys[i] * scale - top;
      const sidesAt = (/** @type {number} */ i) => sidesOf(xAt(i), yAt(i), width, height);
      let drawn = 0;
      context.moveTo(xAt(0), yAt(0));
      for (let i = 1; i < xs.length; ++i) {
        const tiny = Math.abs(xAt(i) - xAt(drawn)) + Math.abs(yAt(i) - yAt(drawn)) < 1;
        if (i + 1 < xs.length && (tiny || sidesAt(i) & sidesAt(drawn) & sidesAt(i + 1))) continue;
        context.lineTo(xAt(i), yAt(i));
        drawn = i;
      }
    }
  }

  /**
   * @param {Style} style
   * @param {CanvasFillRule} rule
   */
  #paint(style, rule) {
    this.#prepare(style);
    if (style.fill) {
      this.#context.globalAlpha = style.fillOpacity ?? style.opacity ?? 1;
      this.#context.fill(rule);
    }
    if (style.stroke) {
      this.#context.globalAlpha = style.opacity ?? 1;
      this.#context.stroke();
    }
  }

  /** @param {Style} style */
  #prepare({ stroke, fill, width = 1.5, dash = [] }) {
    const context = this.#context;
    if (stroke) context.strokeStyle = this.#resolve(stroke);
    if (fill) context.fillStyle = this.#resolve(fill);
    context.globalAlpha = 1;
    context.lineWidth = width;
    context.setLineDash(dash);
  }

  /** @param {string} color */
  #resolve(color) {
    return color.startsWith("var(") ? this.token(color.slice(4, -1)) : color;
  }
}

/**
 * A bit for each side of the view that a pixel lies beyond.
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
function sidesOf(x, y, width, height) {
  const across = Number(x < -MARGIN) | (Number(x > width + MARGIN) << 1);
  return across | (Number(y < -MARGIN) << 2) | (Number(y > height + MARGIN) << 3);
}
