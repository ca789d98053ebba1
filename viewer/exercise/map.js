// The heap as a bar. Pieces are to scale, except that each has room for its label.
import { STAGES, html } from "viewer/exercise/elements.js";

/** @typedef {import("./data.js").Exercise} Exercise */
/** @typedef {import("./data.js").Moment} Moment */
/** @typedef {import("./data.js").Piece} Piece */
/** @typedef {import("./words.js").Words} Words */

const HOLE = -2;

/**
 * @param {Exercise} exercise
 * @param {Moment} moment
 * @param {Piece} piece
 */
function drawPiece(exercise, moment, [address, size, object]) {
  const name = exercise.names[object] ?? "";
  const nameless = object === HOLE ? "hole" : "used";
  const goes = Object.hasOwn(moment.newAddresses, name) ? moment.newAddresses[name] : undefined;
  return html(
    "div",
    { class: "piece", style: `flex-grow: ${size}` },
    html(
      "div",
      { class: `body ${object >= 0 ? STAGES[moment.stages[object]] : nameless}` },
      html("b", {}, name),
      html("span", {}, String(size)),
    ),
    html("small", {}, String(address)),
    goes === undefined ? "" : html("small", { class: "goes" }, `↳${goes}`),
  );
}

/**
 * @param {Exercise} exercise
 * @param {Moment} moment
 * @param {Piece[]} pieces
 * @param {number} base
 */
function drawBar(exercise, moment, pieces, base) {
  const filled = pieces.reduce((sum, piece) => sum + piece[1], 0);
  /** @type {Piece[]} */
  const rest = filled < exercise.size ? [[base + filled, exercise.size - filled, HOLE]] : [];
  return html(
    "div",
    { class: "bar" },
    ...[...pieces, ...rest].map((piece) => drawPiece(exercise, moment, piece)),
    html("small", { class: "end" }, String(base + exercise.size)),
  );
}

/**
 * @param {Exercise} exercise
 * @param {Moment} moment
 * @param {Words} words
 */
export function drawMap(exercise, moment, words) {
  const bar = drawBar(exercise, moment, moment.pieces, moment.base);
  if (moment.copies === undefined) {
    return html("div", { class: "map" }, bar);
  }
  return html(
    "div",
    { class: "map" },
    html("small", {}, words.current),
    bar,
    html("small", {}, words.other),
    drawBar(exercise, { ...moment, newAddresses: {} }, moment.copies, moment.otherBase ?? 0),
  );
}
