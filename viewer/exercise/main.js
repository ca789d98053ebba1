// The page of an exercise: its lines, and one picture for each heap, in step.
import { drawGraph, planGraph } from "viewer/exercise/graph.js";
import { drawMap } from "viewer/exercise/map.js";
import { element } from "viewer/page/dom.js";
import { showSheet } from "viewer/page/frame.js";
import { Shell } from "viewer/page/shell.js";
import { Sheet } from "viewer/panels/sheet.js";
import { PHRASES, say } from "viewer/words/phrases.js";

/** @typedef {import("./data.js").Exercise} Exercise */

/** The widest graph that can be read with two heaps in a row. */
const WIDEST_PAIRED = 560;

/**
 * Every run's moments, side by side. A run that finishes a step early waits for the others.
 * @param {Exercise} exercise
 */
function timelineOf({ stepLines, runs }) {
  return [0, ...stepLines].flatMap((_, step) => {
    const parts = runs.map((run) => run.moments.filter((moment) => moment.step === step));
    const length = Math.max(...parts.map((part) => part.length));
    return Array.from({ length }, (_, at) => parts.map((part) => part[Math.min(at, part.length - 1)]));
  });
}

class ExercisePage extends Shell {
  /** @param {Exercise} exercise */
  constructor(exercise) {
    const timeline = timelineOf(exercise);
    super(exercise.title ?? "strata", timeline.length);
    this.exercise = exercise;
    this.timeline = timeline;
    this.plan = exercise.hasGraph ? planGraph(exercise) : null;
    this.views = exercise.runs.map(({ heap }) => ({
      heap, sheet: new Sheet(""), frame: element("div", { class: "picture" }), sentence: element("p", { class: "sentence" }),
    }));
    this.lines = exercise.lines.map((text, index) => {
      const step = exercise.stepLines.lastIndexOf(index + 1) + 1;
      const line = element("div", { "data-line": index + 1 }, element("code", {}, text));
      if (step > 0) line.addEventListener("click", () => this.finishStep(step));
      return line;
    });
    this.commands.moves = [
      { name: "previousLine", key: "arrowup", run: () => this.finishStep(this.stepAt(this.settings.position) - 1) },
      { name: "followingLine", key: "arrowdown", run: () => this.finishStep(this.stepAt(this.settings.position + 1)) },
    ];
  }

  /** @param {number} position */
  stepAt(position) {
    return this.timeline[Math.min(position, this.length - 1)][0].step;
  }

  /** @param {number} step */
  finishStep(step) {
    this.goTo(this.timeline.findLastIndex(([moment]) => moment.step <= step));
  }

  pictures() {
    return this.views.map(({ sheet, heap }) => ({ sheet, caption: heap }));
  }

  build() {
    const isPaired = this.plan !== null && this.plan.width <= WIDEST_PAIRED && this.views.length > 1;
    const cards = this.views.map(({ heap, sentence, frame }) => {
      const translation = heap in PHRASES ? say(/** @type {keyof typeof PHRASES} */ (heap)) : "";
      return element("section", { class: "run card", "data-heap": heap },
        element("h2", {}, element("code", {}, heap), " ", element("small", {}, translation)), sentence, frame);
    });
    document.body.className = `exercise ${isPaired ? "paired" : ""}`;
    document.body.style.setProperty("--columns", isPaired ? "2" : "1");
    return [element("main", {},
      element("div", { class: "program" }, element("section", { class: "source card" },
        element("h2", {}, say("exercise"), element("span", { class: "key quiet" }, say("clickStep"))),
        element("div", { class: "lines" }, ...this.lines))),
      element("div", { class: "runs" }, ...cards))];
  }

  show() {
    const { exercise, plan, settings } = this;
    const current = this.lines[exercise.stepLines[this.stepAt(settings.position) - 1] - 1];
    for (const line of this.lines) line.classList.toggle("ran", line === current);
    current?.scrollIntoView({ block: "nearest" });
    this.views.forEach((view, index) => {
      const moment = this.timeline[settings.position][index];
      const width = view.frame.offsetWidth - 16;
      view.sentence.textContent = moment.text[settings.language === "zh" ? 1 : 0];
      view.sheet = new Sheet("exercise");
      if (plan !== null) drawGraph(view.sheet, exercise, plan, moment);
      drawMap(view.sheet, exercise, moment, plan?.height ?? 8, width);
      view.frame.style.height = `${view.sheet.height + 2}px`;
      showSheet(view.frame, view.sheet, 1);
    });
  }
}

new ExercisePage(JSON.parse(document.getElementById("exercise")?.textContent ?? "")).start();
