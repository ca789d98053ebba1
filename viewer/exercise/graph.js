// The objects as a graph. Each keeps its place throughout: its column is its distance from the
// roots, along every pointer that the exercise ever has.
import { STAGES, svg } from "viewer/exercise/elements.js";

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

/** @param {string} name */
function textWidth(name) {
  return [...name].reduce((sum, letter) => sum + (letter > "\u1100" ? 15 : 8.5), 0);
}

/**
 * @param {import("./data.js").Exercise} exercise
 * @returns {Plan} `reach` is half a node's width
 */
export function planGraph(exercise) {
  const columns = findColumns(exercise);
  const reach = Math.max(20, ...exercise.names.map((name) => textWidth(name) / 2 + 18));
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
 */
function border(plan, centre, toward) {
  const [across, down] = [toward.x - centre.x, toward.y - centre.y];
  const share = Math.min((plan.reach + 2) / Math.abs(across), (HALF_HEIGHT + 2) / Math.abs(down));
  return `${centre.x + across * share} ${centre.y + down * share}`;
}

/**
 * An arrow to a neighbour is straight. Any other bows past what lies between, and so does one that
 * has another coming the opposite way.
 * @param {Plan} plan
 * @param {Point} from
 * @param {Point} to
 * @param {boolean} isMutual
 */
function arrowPath(plan, from, to, isMutual) {
  if (from === to) {
    return `M ${from.x - 12} ${from.y - HALF_HEIGHT} c -8 -24 22 -24 14 -2`;
  }
  const [across, down] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(across, down);
  const isNear = across === 0 ? length <= ROW : Math.abs(across) < 2 * (plan.reach + GAP);
  const nearBow = isMutual ? 0.2 : 0;
  const bow = isNear ? nearBow : Math.min(0.7, 80 / length);
  const bend = { x: from.x + across / 2 - down * bow, y: from.y + down / 2 + across * bow };
  return `M ${border(plan, from, bend)} Q ${bend.x} ${bend.y} ${border(plan, to, bend)}`;
}

/**
 * @param {Plan} plan
 * @param {Point} place
 * @param {string} stage
 * @param {string} name
 * @param {number} [count]
 */
function drawNode({ reach }, place, stage, name, count) {
  const hasCount = count !== undefined && stage !== "absent";
  const node = svg(
    "g",
    { class: `node ${stage}`, transform: `translate(${place.x} ${place.y})` },
    svg("rect", { x: -reach, y: -HALF_HEIGHT, width: 2 * reach, height: 2 * HALF_HEIGHT, rx: 6 }),
    svg("text", { x: hasCount ? -10 : 0 }, name),
  );
  if (hasCount) {
    node.append(
      svg("circle", { cx: reach - 12, r: 9 }),
      svg("text", { class: "count", x: reach - 12 }, String(count)),
    );
  }
  return node;
}

/**
 * @param {import("./data.js").Exercise} exercise
 * @param {Plan} plan
 * @param {import("./data.js").Moment} moment
 * @param {import("./words.js").Words} words
 */
export function drawGraph(exercise, plan, moment, words) {
  const stages = moment.stages.map((stage) => STAGES[stage]);
  const arrows = exercise.pointers
    .filter(([from], number) => moment.held[number] && stages[from] !== "absent")
    .map(([from, to]) => {
      const isMutual = exercise.pointers.some((other) => other[0] === to && other[1] === from);
      return arrowPath(plan, plan.places[from] ?? plan.roots, plan.places[to], isMutual);
    });
  const head = { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, orient: "auto" };
  return svg(
    "svg",
    { class: "graph", width: plan.width, viewBox: `0 0 ${plan.width} ${plan.height}` },
    svg("marker", { ...head, markerWidth: 6, markerHeight: 6 }, svg("path", { d: "M0 0L8 4L0 8z" })),
    ...arrows.map((d) => svg("path", { class: "arrow", d, "marker-end": "url(#head)" })),
    drawNode(plan, plan.roots, "roots", words.roots),
    ...exercise.names.map((name, object) =>
      drawNode(plan, plan.places[object], stages[object], name, moment.counts?.[object]),
    ),
  );
}
