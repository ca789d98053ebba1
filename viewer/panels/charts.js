// Charts over the whole run. Each column shows the highest value among its steps, so no peak is lost.
import { Sheet } from "viewer/panels/sheet.js";
import { Figure } from "viewer/run/run.js";
import { sizeText } from "viewer/words/naming.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/run/run.js").Run} Run */
/** @typedef {import("viewer/run/moment.js").Moment} Moment */
/**
 * @typedef {object} Chart
 * @property {import("viewer/words/phrases.js").Phrase} title
 * @property {Float64Array} peaks
 * @property {(value: number) => string} format
 * @property {((moment: Moment) => number) | null} now null for events, which are drawn as bars
 */

const MOST_COLUMNS = 600;
const LEFT = 76;

/** @type {WeakMap<Run, Chart[]>} */
const known = new WeakMap();

/** @param {Run} run */
function columnsOf(run) {
  return Math.min(run.length, MOST_COLUMNS);
}

/**
 * @param {Run} run
 * @param {number} step
 */
function columnOf(run, step) {
  return Math.min(Math.floor((step * columnsOf(run)) / run.length), columnsOf(run) - 1);
}

/**
 * @param {Run} run
 * @param {number} step
 */
function depthAt(run, step) {
  return (run.activeAt(step)?.callers ?? -1) + 1;
}

/** @param {Run} run */
function depthPeaks(run) {
  const peaks = new Float64Array(columnsOf(run));
  for (let step = 0; step < run.length; step++) {
    const column = columnOf(run, step);
    peaks[column] = Math.max(peaks[column], depthAt(run, step));
  }
  return peaks;
}

/**
 * Of a step's changes only the last counts, as only that is ever shown.
 * @param {Run} run
 * @param {number} key
 */
function figurePeaks(run, key) {
  const { figures } = run;
  const peaks = new Float64Array(columnsOf(run)).map((_, column) =>
    figures.get(key, Math.ceil((column * run.length) / columnsOf(run)), 0));
  const changes = key < figures.keyCount ? figures.sorted.subarray(figures.starts[key], figures.starts[key + 1]) : [];
  for (let index = 0; index < changes.length; index++) {
    const step = figures.steps.values[changes[index]];
    const column = columnOf(run, step);
    if (figures.steps.values[changes[index + 1]] !== step) peaks[column] = Math.max(peaks[column], figures.numbers.values[changes[index]]);
  }
  return peaks;
}

/** @param {Run} run */
function pausePeaks(run) {
  const peaks = new Float64Array(columnsOf(run));
  for (const { begin, nanoseconds } of run.pauses) peaks[columnOf(run, begin)] = Math.max(peaks[columnOf(run, begin)], nanoseconds);
  return peaks;
}

/**
 * @param {Run} run
 * @returns {Chart[]}
 */
export function chartsOf(run) {
  /** @param {number} value */
  const count = (value) => value.toLocaleString("en");
  /**
   * @param {Chart["title"]} title
   * @param {number} key
   * @param {Chart["format"]} format
   * @returns {Chart}
   */
  const figure = (title, key, format) => ({ title, peaks: figurePeaks(run, key), format, now: (moment) => moment.figure(key) });
  const charts = known.get(run) ?? /** @type {Chart[]} */ ([
    { title: "depthChart", peaks: depthPeaks(run), format: count, now: (moment) => depthAt(run, moment.step) },
    figure("usedChart", Figure.USED, sizeText),
    figure("footprintChart", Figure.FOOTPRINT, sizeText),
    { title: "pauseChart", peaks: pausePeaks(run), format: (value) => `${Number((value / 1e6).toPrecision(3))} ms`, now: null },
    figure("cacheChart", Figure.CACHE_MISSES, count),
    figure("tlbChart", Figure.TLB_MISSES, count),
  ]).filter(({ peaks }) => peaks.some((value) => value > 0));
  known.set(run, charts);
  return charts;
}

/**
 * @param {Sheet} sheet
 * @param {Moment} moment
 * @param {Chart} chart
 * @param {{top: number, width: number, height: number, peak: number}} frame
 */
function drawChart(sheet, moment, { title, peaks, format, now }, { top, width, height, peak }) {
  const bottom = top + height;
  const step = width / peaks.length;
  const own = format(Math.max(...peaks));
  sheet.text(10, top - 13, say(title), "heading");
  sheet.text(LEFT + width, bottom + 9, now !== null ? say("nowAndPeak", format(now(moment)), own)
    : say("pausesAndPeak", moment.run.pauses.length, own), "figures small end");
  sheet.box(LEFT, top, width, height, "ground");
  sheet.text(LEFT - 5, top + 5, format(peak), "small quiet end");
  sheet.text(LEFT - 5, bottom - 5, "0", "small quiet end");
  const columns = [...peaks].map((value, column) => {
    const y = (bottom - (height * value) / peak).toFixed(1);
    if (now !== null) return `V${y}h${step.toFixed(3)}`;
    return value > 0 ? `M${LEFT + column * step} ${bottom}V${y}h${Math.max(step, 2)}V${bottom}Z` : "";
  });
  sheet.add("path", now !== null ? "area" : "area bars", { d: `M${LEFT} ${bottom}${columns.join("")}V${bottom}Z` });
  const x = LEFT + (width * (moment.step + 0.5)) / moment.run.length;
  sheet.line([[x, top], [x, bottom]], "cursor");
}

/**
 * Runs side by side share each chart's scale.
 * @param {Moment} moment
 * @param {import("viewer/panels/sheet.js").Context} context
 */
export function drawCharts(moment, context) {
  const sheet = new Sheet("charts");
  const { run } = moment;
  const charts = chartsOf(run);
  const room = Math.min(Math.max((context.height - 32) / Math.max(charts.length, 1), 80), 190);
  const shrinking = Math.max(Math.min(context.height / (room * charts.length + 32), 1), 0.85);
  const width = context.width / shrinking - LEFT - 16;
  charts.forEach((chart, index) => sheet.group("chart", { name: chart.title }, () => {
    const peak = Math.max(...context.runs.flatMap(chartsOf).filter(({ title }) => title === chart.title).map(({ peaks }) => Math.max(...peaks)));
    drawChart(sheet, moment, chart, { top: 26 + room * index, width, height: room - 42, peak });
    const ground = /** @type {SVGElement} */ (sheet.parent.querySelector(".ground"));
    sheet.parent.addEventListener("click", ({ clientX }) => {
      const { left, width: shown } = ground.getBoundingClientRect();
      context.goTo(Math.min(Math.max(Math.floor(((clientX - left) / shown) * run.length), 0), run.length - 1));
    });
  }));
  sheet.text(LEFT, room * charts.length + 10, say("stepAxis", 1), "small quiet");
  sheet.text(LEFT + width, room * charts.length + 10, say("stepAxis", run.length), "small quiet end");
  return sheet;
}
