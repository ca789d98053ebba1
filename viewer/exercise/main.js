// The page of an exercise: its lines, the controls, and one panel for each heap, in step.
import { html } from "viewer/exercise/elements.js";
import { drawGraph, planGraph } from "viewer/exercise/graph.js";
import { drawMap } from "viewer/exercise/map.js";
import { LANGUAGES } from "viewer/exercise/words.js";

/** The widest graph that can be read with two panels in a row. */
const WIDEST_PAIRED = 560;

/** @type {import("./data.js").Exercise} */
const exercise = JSON.parse(document.getElementById("exercise")?.textContent ?? "");
const plan = exercise.hasGraph ? planGraph(exercise) : null;

/**
 * Every run's moments, side by side. A run that finishes a step early waits for the others.
 * @type {import("./data.js").Moment[][]}
 */
const timeline = [0, ...exercise.stepLines].flatMap((_, step) => {
  const parts = exercise.runs.map((run) => run.moments.filter((moment) => moment.step === step));
  const length = Math.max(...parts.map((part) => part.length));
  return Array.from({ length }, (_, at) => parts.map((part) => part[Math.min(at, part.length - 1)]));
});

let now = 0;
let language = 0;

/** @param {number} at */
const stepAt = (at) => timeline[at][0].step;

/** @param {number} step */
const endOfStep = (step) => timeline.filter(([moment]) => moment.step <= step).length - 1;

/** @type {Record<string, () => number>} where each key leads */
const MOVES = {
  Home: () => 0,
  ArrowLeft: () => now - 1,
  ArrowRight: () => now + 1,
  End: () => timeline.length - 1,
  ArrowUp: () => endOfStep(stepAt(now) - 1),
  ArrowDown: () => endOfStep(stepAt(Math.min(now + 1, timeline.length - 1))),
};

const buttons = ["Home", "ArrowLeft", "ArrowRight", "End"].map((key) => {
  const button = html("button");
  button.onclick = () => go(MOVES[key]());
  return button;
});
const slider = html("input", { type: "range", max: timeline.length - 1 });
const position = html("output", { class: "number" });
const menu = html("select", {}, ...LANGUAGES.map(({ name }) => html("option", {}, name)));
const help = html("div", { class: "help quiet" });
const panels = html("main");
const lines = exercise.lines.map((text, index) => {
  const step = exercise.stepLines.lastIndexOf(index + 1) + 1;
  const line = html("li", { class: step > 0 ? "step" : "" }, text);
  line.onclick = step > 0 ? () => go(endOfStep(step)) : null;
  return line;
});

/**
 * @param {import("./data.js").Moment} moment
 * @param {number} run
 */
function drawPanel(moment, run) {
  const words = LANGUAGES[language];
  const heap = exercise.runs[run].heap;
  return html(
    "section",
    { class: "panel", "data-heap": heap },
    html("h3", {}, heap, " ", html("small", {}, words.heaps[heap] ?? "")),
    html("p", { class: "sentence" }, moment.text[language]),
    plan ? drawGraph(exercise, plan, moment, words) : "",
    drawMap(exercise, moment, words),
  );
}

function showWords() {
  const words = LANGUAGES[language];
  /** @type {("hole" | "used" | "waiting" | "scanned" | "absent")[]} */
  const kinds = plan ? ["waiting", "scanned", "absent", "hole"] : ["hole", "used"];
  document.documentElement.lang = words.code;
  [words.first, words.back, words.next, words.last].forEach((label, index) => {
    buttons[index].textContent = label;
  });
  slider.ariaLabel = words.timeline;
  menu.ariaLabel = words.language;
  menu.selectedIndex = language;
  help.replaceChildren(
    ...kinds.map((kind) => html("p", {}, html("span", { class: `swatch ${kind}` }), words[kind])),
    html("p", {}, words.keys),
  );
}

/** @param {number} moment */
function go(moment) {
  now = Math.max(0, Math.min(moment, timeline.length - 1));
  history.replaceState(null, "", `#step=${now + 1}&language=${language === 1 ? "zh" : "en"}`);
  slider.value = String(now);
  position.value = `${now + 1} / ${timeline.length}`;
  const current = lines[exercise.stepLines[stepAt(now) - 1] - 1];
  lines.forEach((line) => line.classList.toggle("current", line === current));
  current?.scrollIntoView({ block: "nearest" });
  panels.replaceChildren(...timeline[now].map(drawPanel));
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  language = (fields.get("language") ?? navigator.language).startsWith("zh") ? 1 : 0;
  showWords();
  go((Number.parseInt(fields.get("step") ?? "", 10) || 1) - 1);
}

slider.oninput = () => go(Number(slider.value));
menu.onchange = () => {
  language = menu.selectedIndex;
  showWords();
  go(now);
};
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key in MOVES && event.target !== menu && !event.altKey && !event.metaKey) {
    event.preventDefault();
    go(MOVES[event.key]());
  }
});

document.title = exercise.title ?? "strata";
const isNarrow = plan !== null && plan.width <= WIDEST_PAIRED;
panels.classList.toggle("paired", isNarrow && exercise.runs.length > 1);
document.body.append(
  html("header", {}, html("h1", {}, document.title), ...buttons, slider, position, menu),
  html("aside", {}, html("ol", { class: "panel" }, ...lines), help),
  panels,
);
followAddress();
