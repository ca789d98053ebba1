// The page as a whole: where it stands in the runs, and what it shows there.
import { Controls } from "viewer/page/controls.js";
import { element } from "viewer/page/dom.js";
import { atLine, STOPS, within } from "viewer/page/moves.js";
import { RunView, showSheet } from "viewer/page/run_view.js";
import { savePictures } from "viewer/page/save.js";
import { Settings } from "viewer/page/settings.js";
import { drawAddressSpace } from "viewer/panels/address_space.js";
import { drawCharts } from "viewer/panels/charts.js";
import { drawHeap } from "viewer/panels/heap.js";
import { drawNames } from "viewer/panels/names.js";
import { SourcePanel } from "viewer/panels/source.js";
import { drawStack } from "viewer/panels/stack.js";
import { drawTree } from "viewer/panels/tree.js";
import { Moment } from "viewer/run/moment.js";
import { Step } from "viewer/run/run.js";
import { Timeline } from "viewer/run/timeline.js";
import { say, setLanguage } from "viewer/words/phrases.js";

/** @typedef {import("viewer/run/run.js").Run} Run */
/**
 * @typedef {object} Panel
 * @property {string} name
 * @property {import("viewer/words/phrases.js").Phrase} title
 * @property {(moment: Moment, context: import("viewer/panels/sheet.js").Context) => import("viewer/panels/sheet.js").Sheet} draw
 * @property {boolean} needsPascal
 */

/** @type {Panel[]} */
const PANELS = [
  { name: "stack", title: "stackPanel", draw: drawStack, needsPascal: true },
  { name: "heap", title: "heapPanel", draw: drawHeap, needsPascal: false },
  { name: "tree", title: "treePanel", draw: drawTree, needsPascal: true },
  { name: "names", title: "namesPanel", draw: drawNames, needsPascal: true },
  { name: "charts", title: "chartsPanel", draw: drawCharts, needsPascal: false },
];
const FRAMES = ["native", "stack", "static", "sequential", "heap"];
const PLAY_MILLISECONDS = 700;
const MOST_ABREAST = 3;

/** A browser refuses a page that changes its URL too often. */
const FRAGMENT_MILLISECONDS = 100;

export class App {
  /** @param {Run[]} runs */
  constructor(runs) {
    const [{ program, askedStep }] = runs;
    this.runs = runs;
    this.timeline = new Timeline(runs);
    this.panels = PANELS.filter(({ needsPascal }) => program.isPascal || !needsPascal);
    this.title = program.files[0]?.name ?? "";
    this.settings = new Settings();
    this.settings.position = askedStep >= 0 ? this.timeline.positionOf(0, askedStep) : 0;
    this.settings.panel = this.firstPanel();
    this.settings.read(location.hash);
    this.views = runs.map((run) => new RunView(run));
    this.source = new SourcePanel(program.files, (file, line, direction) => this.runTo(file, line, direction));
    this.space = element("div", { class: "space card" });
    this.controls = new Controls(this);
    this.player = 0;
    this.fragmentTimer = 0;
    this.shownLanguage = "";
    addEventListener("resize", () => this.draw());
    addEventListener("hashchange", () => {
      this.settings.read(location.hash);
      this.draw();
    });
  }

  /** The heap, if that is what the runs differ in, or if the program makes objects and no calls. */
  firstPanel() {
    const [{ label, activations, objects, askedStep }] = this.runs;
    const isAboutHeap = label.startsWith("--heap") || (activations.length <= 1 && objects.length > 0);
    return isAboutHeap && askedStep < 0 ? "heap" : this.panels[0].name;
  }

  /** The options that the runs share. */
  get options() {
    const [{ program, label }] = this.runs;
    const options = [
      `--frames=${FRAMES[program.frames]}`, `--heap=${program.heap}`,
      ...(program.displayDepth > 0 ? ["--nonlocal=display"] : []), ...(program.hasDynamicScope ? ["--scope=dynamic"] : []),
    ];
    return program.isPascal ? options.filter((option) => option.split("=")[0] !== label.split("=")[0]).join(" ") : "";
  }

  get isPlaying() {
    return this.player !== 0;
  }

  /** @param {Partial<Settings>} changes */
  change(changes) {
    Object.assign(this.settings, changes);
    this.draw();
  }

  /** @param {number} position */
  goTo(position) {
    this.change({ position });
  }

  /**
   * Returns whether there was such a step.
   * @param {1 | -1} direction
   * @param {import("viewer/page/moves.js").Stop} stop
   */
  seek(direction, stop) {
    const position = this.timeline.find(this.settings.position, direction, stop);
    if (position >= 0) this.goTo(position);
    return position >= 0;
  }

  /** @param {1 | -1} direction */
  step(direction) {
    return this.seek(direction, (run, step) => this.settings.isDetailed || !run.isFine(step));
  }

  /**
   * @param {1 | -1} direction
   * @param {boolean} leaves the running routine too
   */
  stepOver(direction, leaves) {
    const [run] = this.runs;
    const active = run.activeAt(this.timeline.stepAt(0, this.settings.position));
    const bound = leaves ? active?.caller ?? active?.spawner ?? null : active;
    if ((leaves && bound === null) || !this.seek(direction, within(run, bound, leaves))) this.goTo(direction * Infinity);
  }

  /**
   * @param {typeof import("viewer/page/moves.js").JUMPS[number]} jump
   * @param {1 | -1} direction
   */
  jump({ name, panel }, direction) {
    if (this.seek(direction, STOPS[name]) && panel !== "") this.change({ panel });
  }

  /**
   * Goes to the line's next time, or else to its last.
   * @param {import("viewer/run/program.js").SourceFile} file
   * @param {number} line
   * @param {1 | -1} direction
   */
  runTo(file, line, direction) {
    const stop = atLine(file, line);
    const isThere = stop(this.runs[0], this.timeline.stepAt(0, this.settings.position));
    if (!this.seek(direction, stop) && !isThere && !this.seek(direction > 0 ? -1 : 1, stop)) {
      this.views[0].sentence.textContent = say("neverRuns", line);
    }
  }

  togglePlaying() {
    clearInterval(this.player);
    this.player = this.isPlaying ? 0 : setInterval(() => this.step(1) || this.togglePlaying(), PLAY_MILLISECONDS);
    this.controls.update();
  }

  toggleTheme() {
    const { theme } = this.settings;
    const isDark = theme !== "" ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    this.change({ theme: isDark ? "light" : "dark" });
  }

  save() {
    const { panel, position } = this.settings;
    savePictures(this.views.map(({ sheet, run }) => ({ sheet, caption: run.label })),
      `${this.title.replace(/\.[^.]*$/, "")}-${panel}-${position + 1}.svg`);
  }

  /** One run has its sentence across the page, and its output under the source. */
  build() {
    const { controls, views, source, runs } = this;
    const { isPascal } = runs[0].program;
    const isAlone = views.length === 1;
    const cut = runs.find((run) => run.kinds.values[run.length - 1] === Step.CUT);
    /** @param {RunView} view */
    const output = (view) => element("section", { class: "printed card" }, element("h2", {}, say("output")), view.output);
    const columns = views.map((view) => element("section", { class: "run card", "data-label": view.run.label },
      ...(isAlone ? [] : [element("h2", {}, element("code", {}, view.run.label)), view.sentence]),
      view.frame,
      ...(isAlone || !isPascal ? [] : [output(view)])));
    controls.relabel();
    source.relabel();
    if (cut !== undefined) controls.tabs.append(element("span", { class: "cut" }, say("cutNotice", cut.length)));
    document.title = `${this.title} · strata view`;
    const columnCount = views.length > MOST_ABREAST ? Math.ceil(views.length / 2) : views.length;
    document.body.className = `${isAlone ? "alone" : "compared"} ${columnCount < views.length ? "crowded" : ""} ${isPascal ? "" : "trace"}`;
    document.body.style.setProperty("--columns", String(columnCount));
    document.body.replaceChildren(controls.header, controls.transport, ...(isAlone ? [views[0].sentence] : []),
      element("main", {},
        ...(isPascal ? [element("div", { class: "program" }, source.root, ...(isAlone ? [output(views[0])] : []))] : []),
        ...(isPascal && isAlone ? [this.space] : []),
        element("div", { class: "stage" }, controls.tabs, element("div", { class: "runs" }, ...columns))),
      controls.help);
  }

  /** @param {number} index of the run */
  surroundings(index) {
    return {
      runs: this.runs,
      settings: this.settings,
      goTo: (/** @type {number} */ step) => this.goTo(this.timeline.positionOf(index, step)),
      open: (/** @type {string} */ panel) => this.change({ panel }),
      redraw: () => this.draw(),
    };
  }

  draw() {
    const { settings, timeline, space } = this;
    const panel = this.panels.find(({ name }) => name === settings.panel) ?? this.panels[0];
    settings.panel = panel.name;
    settings.position = Math.min(Math.max(settings.position, 0), timeline.length - 1);
    document.documentElement.style.colorScheme = settings.theme;
    if (settings.language !== this.shownLanguage) {
      setLanguage((this.shownLanguage = settings.language));
      document.documentElement.lang = settings.language === "zh" ? "zh-Hans" : "en";
      this.build();
    }
    const moments = this.runs.map((run, index) => new Moment(run, timeline.stepAt(index, settings.position), settings.isDetailed));
    this.controls.update();
    if (this.source.root.isConnected) this.source.update(moments);
    this.views.forEach((view, index) => view.update(moments[index], panel, this.surroundings(index)));
    if (space.isConnected) {
      const zoom = (space.offsetWidth - 2) / 124;
      const context = { ...this.surroundings(0), marks: this.views[0].marks, width: 124, height: space.offsetHeight / zoom };
      showSheet(space, drawAddressSpace(moments[0], context), zoom);
    }
    clearTimeout(this.fragmentTimer);
    this.fragmentTimer = setTimeout(() => history.replaceState(null, "", settings.fragment), FRAGMENT_MILLISECONDS);
  }
}
