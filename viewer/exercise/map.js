// The heap as a bar. Pieces are to scale, except that each is wide enough for its label.
import { STAGES } from "viewer/exercise/data.js";
import { textWidth } from "viewer/panels/sheet.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("./data.js").Exercise} Exercise */
/** @typedef {import("./data.js").Moment} Moment */
/** @typedef {import("./data.js").Piece} Piece */
/** @typedef {import("viewer/panels/sheet.js").Sheet} Sheet */
/** @typedef {{address: number, size: number, name: string, kind: string, goes: number | undefined}} Part */

const HOLE = -2;
const BAR_HEIGHT = 34;
const LABELS_HEIGHT = 16;

/**
 * @param {Exercise} exercise
 * @param {Moment} moment
 * @param {Piece[]} pieces
 * @param {number} base
 * @returns {Part[]}
 */
function partsOf(exercise, moment, pieces, base) {
  const filled = pieces.reduce((sum, piece) => sum + piece[1], 0);
  const rest = filled < exercise.size ? [[base + filled, exercise.size - filled, HOLE]] : [];
  return [...pieces, ...rest].map(([address, size, object]) => {
    const name = exercise.names[object] ?? "";
    const moves = pieces === moment.pieces && Object.hasOwn(moment.newAddresses, name);
    const kind = object >= 0 ? STAGES[moment.stages[object]] : object === HOLE ? "hole" : "title";
    return { address, size, name, kind, goes: moves ? moment.newAddresses[name] : undefined };
  });
}

/**
 * Those that would be too narrow get what they need, and the others share the rest by size.
 * @param {Part[]} parts
 * @param {number} width
 */
function widthsOf(parts, width) {
  const least = parts.map(({ address, size, name, goes }) =>
    Math.max(textWidth(name), textWidth(String(size)), 0.85 * textWidth(`${goes === undefined ? "" : "↳"}${Math.max(address, goes ?? 0)}`)) + 6);
  let scale = width / parts.reduce((sum, { size }) => sum + size, 0);
  for (let round = 0; round < parts.length; round++) {
    const wide = parts.filter(({ size }, index) => size * scale > least[index]);
    const taken = least.reduce((sum, needed, index) => sum + (wide.includes(parts[index]) ? 0 : needed), 0);
    scale = Math.max(width - taken, 0) / Math.max(wide.reduce((sum, { size }) => sum + size, 0), 1);
  }
  return parts.map(({ size }, index) => Math.max(size * scale, least[index]));
}

/**
 * Returns where it ends.
 * @param {Sheet} sheet
 * @param {Part[]} parts
 * @param {number} top
 * @param {number} width
 */
function drawBar(sheet, parts, top, width) {
  const end = String(parts[parts.length - 1].address + parts[parts.length - 1].size);
  const widths = widthsOf(parts, width - 20 - textWidth(end));
  const labels = top + BAR_HEIGHT + 8;
  let x = 10;
  parts.forEach(({ address, size, name, kind, goes }, index) => sheet.group("piece", { kind, name, size, address }, () => {
    sheet.box(x, top, widths[index], BAR_HEIGHT, kind);
    sheet.text(x + widths[index] / 2, top + 9, name, `middle strong ${kind}`);
    sheet.text(x + widths[index] / 2, top + (name !== "" ? 25 : 17), String(size), `middle ${kind}`);
    sheet.text(x, labels, String(address), "small quiet");
    if (goes !== undefined) sheet.text(x, labels + 13, `↳${goes}`, "small strong access");
    x += widths[index];
  }));
  sheet.text(x, labels, end, "small quiet");
  return top + BAR_HEIGHT + LABELS_HEIGHT + (parts.some(({ goes }) => goes !== undefined) ? 13 : 0);
}

/**
 * @param {Sheet} sheet
 * @param {Exercise} exercise
 * @param {Moment} moment
 * @param {number} y
 * @param {number} width
 */
export function drawMap(sheet, exercise, moment, y, width) {
  const { pieces, base, copies, otherBase = 0 } = moment;
  if (copies === undefined) {
    y = drawBar(sheet, partsOf(exercise, moment, pieces, base), y, width);
  } else {
    sheet.text(10, y + 4, say("halfInUse"), "small quiet");
    y = drawBar(sheet, partsOf(exercise, moment, pieces, base), y + 13, width);
    sheet.text(10, y + 6, say("otherHalf"), "small quiet");
    y = drawBar(sheet, partsOf(exercise, moment, copies, otherBase), y + 15, width);
  }
  /** @type {Parameters<Sheet["legend"]>[2]} */
  const keys = exercise.hasGraph
    ? [["box", "queued", say("waitingOrOnTrial")], ["box", "scanned", say("scannedOrRestored")], ["box", "gone", say("freed")]]
    : [["box", "hole", say("hole")], ["box", "title", say("inUse")]];
  sheet.legend(0, y + 10, keys, width);
}
