// Errors and entries as text, with their stacks.
import { element } from "viewer/page/dom.js";
import { bytesText, frameText } from "viewer/report/data.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/report/data.js").Report} Report */
/** @typedef {import("viewer/report/data.js").Entry} Entry */

const MOST_LISTED = 30;

/**
 * @param {Report} report
 * @param {import("viewer/words/phrases.js").Phrase} label
 * @param {number[]} stack
 */
function stackElements({ frames }, label, stack) {
  return stack.length === 0 ? [] : [
    element("p", { class: "quiet" }, say(label)),
    element("ol", {}, ...stack.map((index) => element("li", { title: frames[index].file || frames[index].module }, element("code", {}, frameText(frames[index]))))),
  ];
}

/** @param {Report} report */
export function errorElements(report) {
  const errors = report.errors.map(({ kind, message, stack, freed, allocated }) => element("article", { class: "misuse" },
    element("h3", {}, element("code", {}, kind), `: ${message}`),
    ...stackElements(report, "happenedAt", stack), ...stackElements(report, "freedAt", freed), ...stackElements(report, "allocatedAt", allocated)));
  return report.crash === undefined ? errors
    : [...errors, element("article", { class: "misuse" }, element("h3", {}, report.when ?? ""), ...stackElements(report, "happenedAt", report.crash))];
}

/**
 * Losses come first.
 * @param {Report} report
 * @param {Entry[]} entries
 * @param {import("viewer/words/phrases.js").Phrase} heading of one that is not lost
 */
export function entryElements(report, entries, heading) {
  const listed = entries.slice(0, MOST_LISTED).map(({ bytes, blocks, stack, path, retained = 0, direct }) =>
    element("article", { class: direct === undefined ? "held" : "lost" },
      element("h3", {}, say(direct === undefined ? heading : direct ? "lostDirectly" : "lostIndirectly", bytesText(bytes), blocks)),
      ...(retained > bytes ? [element("p", {}, say("retains", bytesText(retained)))] : []),
      ...(path === undefined ? [] : [element("p", { class: "path" }, element("code", {}, path.join(" → ")))]),
      ...stackElements(report, "allocatedAt", stack)));
  return entries.length > MOST_LISTED ? [...listed, element("p", { class: "quiet" }, say("moreStacks", entries.length - MOST_LISTED))] : listed;
}
