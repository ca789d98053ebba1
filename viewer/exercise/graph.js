// The objects as a graph. Each keeps its place throughout: its column is its distance from the
// roots, along every pointer that the exercise ever has.
import { STAGES } from "viewer/exercise/data.js";
import { textWidth } from "viewer/panels/sheet.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/panels/sheet.js").Sheet} Sheet */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{places: Point[], roots: Point, reach: number, width: number, height: number}} Plan */

const ROW = 52;
const GAP = 36;
const HALF_HEIGHT = 14;

/**
 * @param {import("./data.js").Exercise} exercise
 * @returns {number[][]} the objects of each column
 */
function findColumns({ names, pointers }) {
  const placed = new Set();
  /** @type {number[][]} */
  const columns = [];
  /** @param {number[]} first */
  const spread = (first) => {
    for (let depth = 0, front = first; front.length > 0; depth++) {
      const fresh = [...new Set(front)].filter((object) => !placed.has(object));
      fresh.forEach((object) => placed.add(object));
      columns[depth] = [...(columns[depth] ?? []), ...fresh];
      front = fresh.flatMap((from) => pointers.filter((p) => p[0] === from).map((p) => p[1]));
    }
  };
  spread(pointers.filter(([from]) => from < 0).map(([, to]) => to));
  names.forEach((_, object) => spread([object]));
  return columns.filter((column) => column.length > 0);
}

/**
 * @param {import("./data.js").Exercise} exercise
 * @returns {Plan} `reach` is half a node's width
 */
export function planGraph(exercise) {
  const columns = findColumns(exercise);
  const reach = Math.max(26, ...exercise.names.map((name) => textWidth(name) / 2 + 18));
  const pitch = 2 * reach + GAP;
  const height = ROW * Math.max(2, ...columns.map((column) => column.length)) + 16;
  /** @type {Point[]} */
  const places = [];
  columns.forEach((column, depth) => {
    column.forEach((object, row) => {
      const y = height / 2 + (row - (column.length - 1) / 2) * ROW;
      places[object] = { x: reach + 4 + pitch * (depth + 1), y };
    });
  });
  const roots = { x: reach + 4, y: height / 2 };
  return { places, roots, reach, width: pitch * (columns.length + 1), height };
}

/**
 * Where the line from a node's centre toward a point leaves the node.
 * @param {Plan} plan
 * @param {Point} centre
 * @param {Point} toward
 * @returns {[number, number]}
 */
function border(plan, centre, toward) {
  const [across, down] = [toward.x - centre.x, toward.y - centre.y];
  const fraction = Math.min((plan.reach + 2) / Math.abs(across), (HALF_HEIGHT + 2) / Math.abs(down));
  return [centre.x + across * fraction, centre.y + down * fraction];
}

/**
 * An arrow to a neighbour is straight. Any other bows past what lies between, and so does one that
 * has another coming the opposite way.
 * @param {Plan} plan
 * @param {Point} from
 * @param {Point} to
 * @param {boolean} isMutual
 * @returns {[number, number][]}
 */
function arrowPath(plan, from, to, isMutual) {
  if (from === to) {
    const [edge, above] = [from.y - HALF_HEIGHT, from.y - HALF_HEIGHT - 16];
    return [[from.x - 10, edge], [from.x - 10, above], [from.x + 10, above], [from.x + 10, edge]];
  }
  const [across, down] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(across, down);
  const isNear = across === 0 ? length <= ROW : Math.abs(across) < 2 * (plan.reach + GAP);
  const nearBow = isMutual ? 0.12 : 0;
  const bow = isNear ? nearBow : Math.min(0.6, 64 / length);
  const bend = { x: from.x + across / 2 - down * bow, y: from.y + down / 2 + across * bow };
  return [border(plan, from, bend), [bend.x, bend.y], border(plan, to, bend)];
}

/**
 * @param {Sheet} sheet
 * @param {number} reach
 * @param {Point} place
 * @param {string} stage
 * @param {string} name
 * @param {number} [count]
 */
function drawNode(sheet, reach, { x, y }, stage, name, count) {
  const hasCount = count !== undefined && stage !== "gone";
  sheet.group("node", { stage, name }, () => {
    sheet.box(x - reach, y - HALF_HEIGHT, 2 * reach, 2 * HALF_HEIGHT, stage, 6);
    sheet.text(hasCount ? x - 10 : x, y, name, `middle ${stage}`);
    if (!hasCount) return;
    sheet.box(x + reach - 21, y - 9, 18, 18, "cell", 9);
    sheet.text(x + reach - 12, y, String(count), "count small middle");
  });
}

/**
 * @param {Sheet} sheet
 * @param {import("./data.js").Exercise} exercise
 * @param {Plan} plan
 * @param {import("./data.js").Moment} moment
 */
export function drawGraph(sheet, { names, pointers }, plan, moment) {
  const stages = moment.stages.map((stage) => STAGES[stage]);
  drawNode(sheet, plan.reach, plan.roots, "plain", say("roots"));
  names.forEach((name, object) => drawNode(sheet, plan.reach, plan.places[object], stages[object], name, moment.counts?.[object]));
  for (const [from, to] of pointers.filter(([from], number) => moment.held[number] && stages[from] !== "gone")) {
    const isMutual = pointers.some((other) => other[0] === to && other[1] === from);
    sheet.arrow(arrowPath(plan, plan.places[from] ?? plan.roots, plan.places[to], isMutual), "pointer");
  }
}
