// Why a row is set aside, in words.

import { number } from "../../lib/format.js";

/** @type {Record<string, {name: string, meaning: string}>} */
export const REASONS = {
  impossible_jump: {
    name: "Impossible jump",
    meaning: "Too far from its neighbours for the speed limit",
  },
  hidden: { name: "Hidden", meaning: "Marked as an outlier, in the file or here" },
  duplicate: { name: "Duplicate", meaning: "The animal already has a fix at that time" },
  no_position: { name: "No position", meaning: "A coordinate is missing, or both are 0" },
  no_animal: { name: "No animal", meaning: "No reference data say which animal had the tag" },
  outside_deployment: {
    name: "Outside its deployment",
    meaning: "The tag was not on the animal then",
  },
  future_date: { name: "In the future", meaning: "Its time was ahead of the server's clock" },
};

/** The reasons that RestoreFixes overrules. */
export const RESTORABLE = ["impossible_jump", "hidden"];

/** @param {string} reason A newer server may have one that is not listed. */
export const reasonName = (reason) => REASONS[reason]?.name ?? reason;

/**
 * "duplicate (2), hidden (1)".
 * @param {Record<string, number>} counts By reason.
 */
export const reasonsInWords = (counts) =>
  Object.entries(counts)
    .map(([reason, rows]) => `${reasonName(reason).toLowerCase()} (${number(rows)})`)
    .join(", ");
