// One run's part of the page: its sentence, its picture and its output.
import { element } from "viewer/page/dom.js";
import { showSheet, zoomOf } from "viewer/page/frame.js";
import { NOTATIONS } from "viewer/page/settings.js";
import { Marks, Sheet, SMALLEST_ZOOM } from "viewer/panels/sheet.js";
import { Step } from "viewer/run/run.js";
import { describe } from "viewer/words/describe.js";

const SHOWN_OUTPUT_BYTES = 8000;
const NARROW_WIDTH = 440;

export class RunView {
  /** @param {import("viewer/run/run.js").Run} run */
  constructor(run) {
    this.run = run;
    this.marks = new Marks();
    this.sheet = new Sheet("");
    this.sentence = element("p", { class: "sentence", "aria-live": "polite" });
    this.frame = element("div", { class: "picture", tabindex: 0 });
    this.output = element("pre", { class: "output", tabindex: 0 });
  }

  /**
   * @param {import("viewer/run/moment.js").Moment} moment
   * @param {import("viewer/page/app.js").Panel} panel
   * @param {Omit<import("viewer/panels/sheet.js").Context, "width" | "height" | "marks">} surroundings
   */
  update(moment, panel, surroundings) {
    const { frame } = this;
    this.sentence.textContent = this.sentence.title = describe(moment, NOTATIONS[surroundings.settings.notation]);
    this.sentence.classList.toggle("faulty", moment.kind === Step.FAULT || moment.kind === Step.CUT);
    this.output.textContent = moment.output(SHOWN_OUTPUT_BYTES);
    this.output.scrollTop = this.output.scrollHeight;
    const zoom = zoomOf(frame);
    const space = (frame.offsetWidth - 16) / zoom;
    const width = Math.max(space, Math.min(space / SMALLEST_ZOOM, NARROW_WIDTH));
    this.sheet = panel.draw(moment, { ...surroundings, marks: this.marks, width, height: frame.offsetHeight / zoom });
    showSheet(frame, this.sheet, zoom);
  }
}
