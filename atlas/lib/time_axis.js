// Labels along a span of time.

import { h } from "./dom.js";
import { DAY_MS, MONTHS } from "./format.js";

const MAX_TICK_COUNT = innerWidth < 1100 ? 5 : 10;
const DAY_STEPS = [1, 2, 7, 14];
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 600];

/**
 * Where a time lies in a span, as a CSS length.
 * @param {number} time
 * @param {number} start
 * @param {number} end
 */
export const along = (time, start, end) => `${(100 * (time - start)) / Math.max(1, end - start)}%`;

/**
 * @param {number} start
 * @param {number} end
 */
export function timeAxis(start, end) {
  const labels = ticks(start, end).map(([time, text]) =>
    h("span", { style: { left: along(time, start, end) } }, text),
  );
  return h("div", { class: "time-axis", "aria-hidden": "true" }, labels);
}

/**
 * @param {number} start
 * @param {number} end
 */
function ticks(start, end) {
  const leastDays = (end - start) / DAY_MS / MAX_TICK_COUNT;
  const days = DAY_STEPS.find((step) => step >= leastDays);
  const months = MONTH_STEPS.find((step) => step * 30 >= leastDays) ?? 1200;
  const year = new Date(start).getUTCFullYear();
  const timeOf = (/** @type {number} */ index) =>
    days ? Date.UTC(year, 0, 1 + index * days) : Date.UTC(year, index * months);
  /** @type {[number, string][]} */
  const result = [];
  for (let index = 0; timeOf(index) <= end; ++index) {
    const day = new Date(timeOf(index));
    const month = MONTHS[day.getUTCMonth()];
    const yearOrMonth = day.getUTCMonth() === 0 ? String(day.getUTCFullYear()) : month;
    if (+day >= start) result.push([+day, days ? `${day.getUTCDate()} ${month}` : yearOrMonth]);
  }
  return result;
}
