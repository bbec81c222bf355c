// Geometry on the sphere, and its projection. The date line is an ordinary place.

/** @typedef {{latitude: number, longitude: number}} Place */
/**
 * @typedef {{west: number, south: number, east: number, north: number}} Bounds `east` may pass 180.
 */

const EARTH_RADIUS_KM = 6371.0088;
const RADIANS = Math.PI / 180;
const MERCATOR_LIMIT_DEGREES = 85.0511;
// A longer step is drawn in parts, so that it follows its great circle.
const STRAIGHT_KM = 250;

/**
 * Web Mercator, in which the world is a unit square.
 * @param {number} longitude
 */
export const xOf = (longitude) => longitude / 360 + 0.5;

/** @param {number} latitude */
export function yOf(latitude) {
  const limited = Math.max(-MERCATOR_LIMIT_DEGREES, Math.min(MERCATOR_LIMIT_DEGREES, latitude));
  return 0.5 - Math.atanh(Math.sin(limited * RADIANS)) / (2 * Math.PI);
}

/** @param {number} y */
export const latitudeOf = (y) => Math.asin(Math.tanh((0.5 - y) * 2 * Math.PI)) / RADIANS;

/**
 * The same meridian, within 180 degrees of another.
 * @param {number} longitude
 * @param {number} [near]
 */
export const wrap = (longitude, near = 0) => longitude - 360 * Math.round((longitude - near) / 360);

/**
 * @param {{latitude?: number, longitude?: number} | undefined} fix
 * @returns {Place}
 */
export const placeOf = (fix) => ({ latitude: fix?.latitude ?? 0, longitude: fix?.longitude ?? 0 });

/**
 * @param {Place} from
 * @param {Place} to
 */
export function distanceKm(from, to) {
  const across = Math.sin(((to.longitude - from.longitude) * RADIANS) / 2) ** 2;
  const along = Math.sin(((to.latitude - from.latitude) * RADIANS) / 2) ** 2;
  const haversine =
    along + Math.cos(from.latitude * RADIANS) * Math.cos(to.latitude * RADIANS) * across;
  return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(haversine)));
}

/**
 * Degrees clockwise from north.
 * @param {Place} from
 * @param {Place} to
 */
function bearing(from, to) {
  const [start, end] = [from.latitude * RADIANS, to.latitude * RADIANS];
  const turn = (to.longitude - from.longitude) * RADIANS;
  const north = Math.cos(start) * Math.sin(end) - Math.sin(start) * Math.cos(end) * Math.cos(turn);
  return Math.atan2(Math.sin(turn) * Math.cos(end), north) / RADIANS;
}

/**
 * @param {Place} from
 * @param {number} bearingDegrees
 * @param {number} km
 * @returns {Place}
 */
function travel(from, bearingDegrees, km) {
  const [start, heading] = [from.latitude * RADIANS, bearingDegrees * RADIANS];
  const arc = km / EARTH_RADIUS_KM;
  const sine =
    Math.sin(start) * Math.cos(arc) + Math.cos(start) * Math.sin(arc) * Math.cos(heading);
  const turn = Math.atan2(
    Math.sin(heading) * Math.sin(arc) * Math.cos(start),
    Math.cos(arc) - Math.sin(start) * sine,
  );
  return { latitude: Math.asin(sine) / RADIANS, longitude: wrap(from.longitude + turn / RADIANS) };
}

/**
 * A share of the way along a great circle.
 * @param {Place} from
 * @param {Place} to
 * @param {number} share
 */
export const between = (from, to, share) =>
  travel(from, bearing(from, to), distanceKm(from, to) * share);

/** @param {V1.Ellipse} ellipse */
export function outlineOf({ center, semi_major_km, semi_minor_km, bearing_degrees }) {
  return Array.from({ length: 73 }, (_, step) => {
    const along = semi_major_km * Math.cos(step * 5 * RADIANS);
    const across = semi_minor_km * Math.sin(step * 5 * RADIANS);
    const heading = bearing_degrees + Math.atan2(across, along) / RADIANS;
    return travel(placeOf(center), heading, Math.hypot(along, across));
  });
}

/**
 * @param {V1.Ellipse} ellipse
 * @param {Place} place
 */
export function holds({ center, semi_major_km, semi_minor_km, bearing_degrees }, place) {
  const km = distanceKm(placeOf(center), place);
  const angle = (bearing(placeOf(center), place) - bearing_degrees) * RADIANS;
  return km * Math.hypot(Math.cos(angle) / semi_major_km, Math.sin(angle) / semi_minor_km) <= 1;
}

/**
 * The narrowest bounds of one or more places.
 * @param {Place[]} places
 * @returns {Bounds}
 */
export function boundsOf(places) {
  const longitudes = Float64Array.from(places, (place) => wrap(place.longitude)).sort();
  const latitudes = Float64Array.from(places, (place) => place.latitude).sort();
  const last = places.length - 1;
  let [west, east] = [longitudes[0], longitudes[last]];
  for (let i = 0; i < last; ++i) {
    if (longitudes[i] + 360 - longitudes[i + 1] < east - west) {
      [west, east] = [longitudes[i + 1], longitudes[i] + 360];
    }
  }
  return { west, east, south: latitudes[0], north: latitudes[last] };
}

/** A projected line. Past the date line, its x runs on beyond the unit square. */
export class Line {
  /**
   * @param {number[]} xs
   * @param {number[]} ys
   */
  constructor(xs, ys) {
    this.xs = xs;
    this.ys = ys;
    this.left = xs.reduce((a, b) => Math.min(a, b), Infinity);
    this.right = xs.reduce((a, b) => Math.max(a, b), -Infinity);
    this.top = ys.reduce((a, b) => Math.min(a, b), Infinity);
    this.bottom = ys.reduce((a, b) => Math.max(a, b), -Infinity);
  }

  /**
   * Joins places by great circles, each the short way round.
   * @param {Place[]} places
   */
  static through(places) {
    /** @type {number[][]} */
    const [xs, ys] = [[], []];
    let longitude = places[0]?.longitude;
    places.forEach((place, index) => {
      const previous = places[index - 1] ?? place;
      const parts = Math.max(1, Math.ceil(distanceKm(previous, place) / STRAIGHT_KM));
      for (let part = 1; part <= parts; ++part) {
        const next = part === parts ? place : between(previous, place, part / parts);
        longitude = wrap(next.longitude, longitude);
        xs.push(xOf(longitude));
        ys.push(yOf(next.latitude));
      }
    });
    return new Line(xs, ys);
  }

  /**
   * A closed ring, for filling. One that circles a pole takes it in.
   * @param {Place[]} places
   */
  static around(places) {
    const { xs, ys } = Line.through(places);
    const [first, last] = [xs[0], xs[xs.length - 1]];
    if (Math.abs(last - first) < 0.5) return new Line(xs, ys);
    const pole = Math.round(ys.reduce((a, b) => a + b) / ys.length);
    return new Line([...xs, last, first], [...ys, pole, pole]);
  }

  /**
   * From GeoJSON, whose edges are straight in degrees.
   * @param {number[][]} positions
   */
  static fromGeoJson(positions) {
    return new Line(
      positions.map(([longitude]) => xOf(longitude)),
      positions.map(([, latitude]) => yOf(latitude)),
    );
  }
}

/**
 * Every ring and line of a GeoJSON geometry's coordinates.
 * @param {any[]} coordinates
 * @returns {Line[]}
 */
export function linesOf(coordinates) {
  if (typeof coordinates[0]?.[0] === "number") return [Line.fromGeoJson(coordinates)];
  return coordinates.filter(Array.isArray).flatMap(linesOf);
}
