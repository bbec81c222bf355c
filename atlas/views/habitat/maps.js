// A month's map of suitability and, beside it, the map of its change under a scenario.

import { h } from "../../lib/dom.js";
import { save } from "../../lib/files.js";
import { MONTHS, number, percent } from "../../lib/format.js";
import { simulatedBadge } from "../../lib/layout.js";
import { remember } from "../../lib/links.js";
import { debounce } from "../../lib/timing.js";
import { button, figures, row, Slot, smallPrint, warnings } from "../../lib/widgets.js";
import { AtlasMap } from "../../map/map.js";

/** @import { StudyContext } from "../../routes.js" */
/** @typedef {Sparse<V1.LayerChange>[]} Scenario */

const OPACITY = 0.88;
const MEANING =
  "At 0.5 the animals use such conditions as often as they are available, and at 0.8 four times " +
  "as often. It is no chance of finding an animal. Hatching marks conditions that training never saw.";

export class HabitatMaps {
  summary = new Slot();
  /** @type {Scenario} */
  scenario;
  #framed = false;
  #context;
  #month;

  /**
   * @param {StudyContext} context
   * @param {V1.Model} model
   */
  constructor(context, model) {
    const { parameters, signal } = context;
    this.#context = context;
    this.model = model;
    this.scenario = parseScenario(parameters.scenario);
    this.today = new AtlasMap({ label: "Habitat suitability", signal });
    this.changed = new AtlasMap({ label: "Its change under the scenario", signal });
    for (const map of [this.today, this.changed]) map.draw("habitat");
    this.today.moveWith(this.changed);
    this.element = h("div", { class: "map-pair" }, this.today.element, this.changed.element);
    const month = Number(parameters.month) || new Date().getUTCMonth() + 1;
    const oninput = debounce(150, () => this.#update(), signal);
    this.#month = h("input", {
      type: "range",
      min: 1,
      max: 12,
      value: month,
      "aria-label": "Month",
      oninput,
    });
    const names = MONTHS.map((name) => h("span", {}, name));
    this.monthPicker = h(
      "div",
      { class: "months" },
      this.#month,
      h("div", { "aria-hidden": "true" }, names),
    );
    this.#update();
  }

  /** @param {Scenario} scenario */
  setScenario(scenario) {
    this.scenario = scenario;
    remember({ scenario: scenario.length > 0 ? JSON.stringify(scenario) : undefined });
    return this.#update();
  }

  #update() {
    const month = this.#month.valueAsNumber;
    const name = MONTHS[month - 1];
    remember({ month });
    this.#month.ariaValueText = name;
    this.changed.element.hidden = this.scenario.length === 0;
    const waitText = this.#framed ? undefined : "Drawing the map…";
    return this.summary.load(async (signal) => {
      const { scenario } = this;
      const today = await this.#draw(this.today, `Suitability in ${name}`, { month }, signal);
      if (!this.#framed) this.today.fitBounds(boundsOf(today));
      this.#framed = true;
      if (scenario.length === 0) return summaryOf(name, today, undefined);
      const change = await this.#draw(
        this.changed,
        `Change in ${name}`,
        { month, scenario },
        signal,
      );
      return summaryOf(name, today, change);
    }, waitText);
  }

  /**
   * @param {AtlasMap} map
   * @param {string} title
   * @param {{month: number, scenario?: Scenario}} conditions
   * @param {AbortSignal} signal
   */
  async #draw(map, title, conditions, signal) {
    const { api, study } = this.#context;
    const request = { study: study.name, taxon: this.model.taxon, ...conditions };
    try {
      const reply = await api.with({ signal }).post("/v1/habitat:drawMap", request);
      await show(map, title, reply, signal);
      return reply;
    } catch (error) {
      // An earlier picture must not pass for this one.
      if (!signal.aborted) map.draw("habitat");
      throw error;
    }
  }
}

/**
 * A link that was cut short has no scenario. The server judges the changes themselves.
 * @param {string | undefined} text
 * @returns {Scenario}
 */
function parseScenario(text = "[]") {
  try {
    return JSON.parse(text).filter(
      (/** @type {any} */ change) => typeof change?.layer === "string",
    );
  } catch {
    return [];
  }
}

/** @param {string} base64 */
const blobOf = (base64) => new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);

/**
 * A reply's bounds always have all four sides.
 * @param {V1.DrawMapResponse} reply
 */
const boundsOf = (reply) => /** @type {Required<V1.MapBounds>} */ (reply.bounds);

/**
 * @param {AtlasMap} map
 * @param {string} title
 * @param {V1.DrawMapResponse} reply
 * @param {AbortSignal} signal
 */
async function show(map, title, reply, signal) {
  const { png, legend } = reply;
  const image = await createImageBitmap(blobOf(png));
  signal.throwIfAborted();
  map.draw("habitat", (pen) => pen.picture(image, boundsOf(reply), OPACITY));
  const [low, high] = [legend[0].value, legend[legend.length - 1].value];
  const stops = legend.map(
    ({ color, value }) => `${color} ${(100 * (value - low)) / (high - low)}%`,
  );
  const ticks = [low, (low + high) / 2, high].map((value) =>
    h("span", {}, low < 0 ? signed(value, 2) : number(value, 2)),
  );
  const ramp = h("div", { style: { background: `linear-gradient(to right, ${stops})` } });
  map.setLegend(h("div", { class: "scale" }, h("strong", {}, title), ramp, h("div", {}, ticks)));
}

/**
 * @param {number} value
 * @param {number} decimals
 */
const signed = (value, decimals) =>
  value
    .toLocaleString("en", { maximumFractionDigits: decimals, signDisplay: "exceptZero" })
    .replace("-", "−");

/**
 * @param {string} month
 * @param {V1.DrawMapResponse} today
 * @param {V1.DrawMapResponse | undefined} change
 */
function summaryOf(month, today, change) {
  /** @type {[string, string][]} */
  const values = [[today.mean_value?.toFixed(2) ?? "–", `mean in ${month}`]];
  if (change) values.push([signed(change.mean_value ?? 0, 3), "in the scenario"]);
  const latest = change ?? today;
  values.push([percent(latest.outside_share), "beyond training"]);
  const download = (
    /** @type {string} */ label,
    /** @type {V1.DrawMapResponse} */ map,
    /** @type {string} */ name,
  ) => button(label, () => save(blobOf(map.geotiff), `${name}-${month}.tif`), { class: "quiet" });
  return [
    figures(values),
    smallPrint(MEANING),
    warnings(latest.basis?.warnings ?? []),
    row(
      latest.basis && simulatedBadge(latest.basis),
      download("Save as GeoTIFF", today, "habitat"),
      change && download("Save the change", change, "habitat-change"),
    ),
  ];
}
