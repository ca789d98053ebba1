// The page of a report or a profile: a picture of the heap, and the stacks of what is chosen in it.
import { element } from "viewer/page/dom.js";
import { Shell } from "viewer/page/shell.js";
import { Sheet } from "viewer/panels/sheet.js";
import { bytesText, readReport } from "viewer/report/data.js";
import { entryElements, errorElements } from "viewer/report/entries.js";
import { callTree, drawFlames } from "viewer/report/flame.js";
import { drawGrowth } from "viewer/report/growth.js";
import { drawHolders, holderTree } from "viewer/report/holders.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/report/data.js").Branch} Branch */
/** @typedef {import("viewer/words/phrases.js").Phrase} Phrase */

const SCROLL_BAR = 16;

/** @type {Record<string, Phrase>} */
const HINTS = { calls: "aboutCalls", sites: "aboutSites", holders: "aboutHolders", growth: "aboutGrowth" };

class ReportPage extends Shell {
  /** @param {import("viewer/report/data.js").Report} report */
  constructor(report) {
    super(report.command?.[0]?.split(" ")[0].replace(/.*\//, "") ?? report.title ?? "strata", 1);
    this.subtitle = [report.command?.slice(1).join(" "), report.when].filter(Boolean).join(" · ");
    this.report = report;
    this.holders = holderTree(report);
    /** @type {Record<string, Branch>} by panel */
    this.chosen = { calls: callTree(report, false), sites: callTree(report, true), holders: this.holders };
    /** @type {Set<Branch>} */
    this.toggled = new Set();
    this.sheet = new Sheet("");
    this.hint = element("h2", { class: "quiet" });
    this.frame = element("div", { class: "picture" });
    this.details = element("div", { class: "details" });
    this.panels.push({ name: "calls", title: "byCaller" }, { name: "sites", title: "bySite" });
    if (this.holders.bytes > 0) this.panels.push({ name: "holders", title: "whatHolds" });
    if (report.history.length > 1) this.panels.push({ name: "growth", title: "growth" });
  }

  figures() {
    const { totals, errors, sampled, unexamined, when } = this.report;
    /** @type {(name: Phrase, text: string, isBad?: boolean) => Element} */
    const figure = (name, text, isBad = false) =>
      element("div", { class: `card ${isBad ? "bad" : ""}`, "data-figure": name }, element("span", { class: "quiet" }, say(name)), element("b", {}, text));
    /** @type {(name: Phrase, amount: import("viewer/report/data.js").Amount | undefined) => Element[]} */
    const amountFigure = (name, amount) => amount === undefined ? []
      : [figure(name, say("inBlocks", bytesText(amount.bytes), amount.blocks), name === "lostMemory" && amount.blocks > 0)];
    return [
      ...(when === undefined ? [] : [figure("errorCount", String(errors.length), errors.length > 0)]),
      ...amountFigure("lostMemory", totals.lost),
      ...amountFigure(sampled ? "estimatedMemory" : "heldMemory", totals.held),
      ...amountFigure("neverFreed", totals.leaks),
      ...(totals.allocations === undefined ? [] : [figure("guardedBlocks", say("ofAllocations", totals.guarded ?? 0, totals.allocations))]),
      ...(unexamined === undefined ? [] : [figure("notExamined", unexamined, true)]),
    ];
  }

  pictures() {
    return [{ sheet: this.sheet, caption: "" }];
  }

  build() {
    document.body.className = "report";
    return [element("div", { class: "totals" }, ...this.figures()), this.controls.tabs,
      element("main", {}, element("section", { class: "run card" }, this.hint, this.frame), element("section", { class: "card" }, this.details))];
  }

  /** @param {Branch} branch */
  choose(branch) {
    const { panel } = this.settings;
    if (panel === "holders" && !this.toggled.delete(branch)) this.toggled.add(branch);
    this.chosen[panel] = branch;
    this.draw();
  }

  drawPanel() {
    const { panel } = this.settings;
    const width = this.frame.offsetWidth - SCROLL_BAR;
    if (panel === "growth") return drawGrowth(this.report.history, width, this.frame.offsetHeight);
    return panel === "holders" ? drawHolders(this.holders, this.chosen.holders, this.toggled, width, (branch) => this.choose(branch))
      : drawFlames(this.chosen[panel], say("allLive"), width, (branch) => this.choose(branch));
  }

  show() {
    const { report, settings: { panel } } = this;
    const focused = document.activeElement?.getAttribute("data-key");
    this.hint.textContent = say(HINTS[panel]);
    this.sheet = this.drawPanel();
    this.sheet.svg.setAttribute("width", String(this.sheet.width));
    this.sheet.svg.setAttribute("height", String(this.sheet.height));
    this.frame.replaceChildren(this.sheet.svg);
    if (focused) /** @type {SVGElement | null} */ (this.frame.querySelector(`[data-key="${CSS.escape(focused)}"]`))?.focus();
    const branch = this.chosen[panel];
    this.details.replaceChildren(...(panel === "growth" ? [element("p", { class: "quiet" }, say(report.growth.length === 0 ? "noGrowth" : report.sampled ? "sinceFirst" : "sinceLast")),
      ...entryElements(report, report.growth, "grewBy")]
      : [...(branch.parent === null ? errorElements(report) : []), ...entryElements(report, branch.entries, "inBlocks")]));
    this.details.scrollTop = 0;
  }
}

new ReportPage(readReport(document.getElementById("report")?.textContent ?? "")).start();
