// The names and colours of an animal's seasons.

import { enumName } from "../../lib/format.js";
import { placeOf, wrap } from "../../map/geo.js";
import { key } from "../../map/map.js";

/** @param {V1.Season} season */
export const isJourney = ({ kind }) =>
  kind === "KIND_MIGRATION" || kind === "KIND_DISPERSAL" || kind === "KIND_UNFINISHED";

/**
 * Journeys get one of two colours, by their direction along the axis that the animal travels most.
 */
export class SeasonLooks {
  /** @type {"north" | "east"} */
  #axis;
  /** @type {Map<string, string>} */
  #colors;

  /** @param {V1.Season[]} seasons */
  constructor(seasons) {
    const shifts = seasons.filter(isJourney).map(shiftOf);
    const lead = shifts.reduce((sum, { north, east }) => sum + Math.abs(north) - Math.abs(east), 0);
    this.#axis = lead >= 0 ? "north" : "east";
    this.#colors = new Map(
      seasons.map((season) => this.of(season)).map(({ group, color }) => [group, color]),
    );
  }

  /** A legend's entry for each colour in use. */
  keys() {
    return [...this.#colors].map(([group, color]) =>
      key(group === "Residence" ? "dot" : "line", color, group),
    );
  }

  /**
   * `group` names the colour, and `name` the season.
   * @param {V1.Season} season
   */
  of(season) {
    const kind = season.kind === "KIND_UNFINISHED" ? "Journey" : enumName(season.kind);
    if (!isJourney(season)) {
      const colors = { Residence: "var(--series-3)", Roaming: "var(--series-5)" };
      return { name: kind, group: kind, color: Reflect.get(colors, kind) ?? "var(--faint)" };
    }
    const forward = shiftOf(season)[this.#axis] >= 0;
    const direction = forward ? this.#axis : { north: "south", east: "west" }[this.#axis];
    const color = forward ? "var(--series-1)" : "var(--series-2)";
    return { name: `${kind} ${direction}`, group: `Journey ${direction}`, color };
  }
}

/**
 * In degrees of latitude.
 * @param {V1.Season} season
 */
function shiftOf(season) {
  const [from, to] = [placeOf(season.origin), placeOf(season.destination)];
  const narrowing = Math.cos(((from.latitude + to.latitude) * Math.PI) / 360);
  return {
    north: to.latitude - from.latitude,
    east: wrap(to.longitude - from.longitude) * narrowing,
  };
}
