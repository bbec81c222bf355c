// An area's outline and buffer on a map.

import { Line, outlineOf, wrap } from "../../map/geo.js";

/** @import { Place } from "../../map/geo.js" */
/** @import { Pen } from "../../map/pen.js" */

const EQUATOR_KM = 40_075;

/**
 * @param {V1.AreaOutline.Line} line
 * @returns {Place[]}
 */
const placesOf = ({ latitudes, longitudes }) =>
  latitudes.map((latitude, i) => ({ latitude, longitude: longitudes[i] }));

/**
 * Each edge takes the shorter way, unless it runs from one side of the map to the other.
 * @param {Place[]} places
 */
function project(places) {
  let shift = 0;
  const positions = places.map(({ latitude, longitude }, i) => {
    const previous = places[i - 1]?.longitude ?? longitude;
    if (Math.abs(longitude - previous) < 360) shift += wrap(longitude, previous) - longitude;
    return [longitude + shift, latitude];
  });
  return Line.fromGeoJson(positions);
}

export class AreaShape {
  #polygons;
  #lines;
  #circles;
  #bufferKm;

  /**
   * @param {Place[][][]} polygons Each as its rings.
   * @param {Place[][]} lines
   * @param {number} bufferKm
   */
  constructor(polygons, lines, bufferKm) {
    const circle = (/** @type {Place} */ center) =>
      outlineOf({ center, semi_major_km: bufferKm, semi_minor_km: bufferKm, bearing_degrees: 0 });
    const circles = lines.filter((line) => line.length === 1).map(([center]) => circle(center));
    this.places = [...polygons.flat(2), ...lines.flat(), ...circles.flat()];
    this.#polygons = polygons.map((rings) => rings.map((ring) => project([...ring, ring[0]])));
    this.#lines = lines.filter((line) => line.length > 1).map(project);
    this.#circles = circles.map((ring) => [project(ring)]);
    this.#bufferKm = bufferKm;
  }

  /** @param {V1.NamedArea} area */
  static of({ outline, buffer_km }) {
    const polygons = outline?.polygons.map(({ rings }) => rings.map(placesOf)) ?? [];
    return new AreaShape(polygons, outline?.lines.map(placesOf) ?? [], buffer_km);
  }

  /**
   * @param {Pen} pen
   * @param {string} color
   */
  paint(pen, color) {
    if (this.places.length === 0) return;
    if (this.#bufferKm > 0) {
      // One scale for the whole area is near enough to show its reach.
      const parallelKm = EQUATOR_KM * Math.cos((this.places[0].latitude * Math.PI) / 180);
      const width = (2 * this.#bufferKm * pen.frame.scale) / parallelKm;
      pen.lines([...this.#polygons.flat(), ...this.#lines], {
        stroke: color,
        width,
        opacity: 0.15,
      });
    }
    for (const rings of [...this.#polygons, ...this.#circles]) {
      pen.lines(rings, { stroke: color, fill: color, fillOpacity: 0.18, width: 2 });
    }
    pen.lines(this.#lines, { stroke: color, width: 2 });
  }
}
