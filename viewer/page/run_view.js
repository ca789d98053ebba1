// One run's part of the page: its sentence, its picture and its output.
import { element } from "viewer/page/dom.js";
import { Marks, Sheet, SMALLEST_ZOOM } from "viewer/panels/sheet.js";
import { Step } from "viewer/run/run.js";
import { NOTATIONS } from "viewer/words/naming.js";
import { tell } from "viewer/words/tell.js";

const SHOWN_OUTPUT_BYTES = 8000;

/** A picture grows this far to fill a large screen. */
const LARGEST_ZOOM = 1.6;
const USUAL_WIDTH = 760;
const NARROW_WIDTH = 440;

/** Where runs stand in two rows, a picture may shrink further. */
const LOW_HEIGHT = 320;
const LOW_ZOOM = 0.68;

/** @param {HTMLElement} frame */
export function zoomOf(frame) {
  return Math.min(Math.max(Math.min(frame.offsetWidth / USUAL_WIDTH, frame.offsetHeight / 500), 1), LARGEST_ZOOM);
}

/**
 * Puts a picture in a frame, keeps the keyboard's place in it, and scrolls to what matters.
 * @param {HTMLElement} frame
 * @param {Sheet} sheet
 * @param {number} zoom at most
 */
export function showSheet(frame, sheet, zoom) {
  const { svg, width, height, focus } = sheet;
  const focused = frame.contains(document.activeElement) ? document.activeElement?.getAttribute("data-key") : null;
  const fit = Math.min((frame.offsetWidth - 2) / width, (frame.offsetHeight - 2) / height);
  const isLow = frame.offsetHeight < LOW_HEIGHT;
  const scale = fit >= (isLow ? LOW_ZOOM : SMALLEST_ZOOM * zoom) ? Math.min(fit, zoom)
    : Math.max(Math.min((frame.offsetWidth - 16) / width, isLow ? SMALLEST_ZOOM : 0.92 * zoom), SMALLEST_ZOOM * zoom);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", String(width * scale));
  svg.setAttribute("height", String(height * scale));
  frame.replaceChildren(svg);
  if (focused) /** @type {SVGElement | null} */ (svg.querySelector(`[data-key="${CSS.escape(focused)}"]`))?.focus({ preventScroll: true });
  if (focus === null) return;
  const [top, bottom] = [focus.y * scale, (focus.y + focus.height) * scale];
  frame.scrollTop = Math.min(Math.max(frame.scrollTop, bottom + 8 - frame.clientHeight), top - 8);
  if (focus.x !== undefined) frame.scrollLeft = focus.x * scale + 40 - frame.clientWidth;
}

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
    this.sentence.textContent = this.sentence.title = tell(moment, NOTATIONS[surroundings.settings.notation]);
    this.sentence.classList.toggle("faulty", moment.kind === Step.FAULT || moment.kind === Step.CUT);
    this.output.textContent = moment.output(SHOWN_OUTPUT_BYTES);
    this.output.scrollTop = this.output.scrollHeight;
    const zoom = zoomOf(frame);
    const room = (frame.offsetWidth - 16) / zoom;
    const width = Math.max(room, Math.min(room / SMALLEST_ZOOM, NARROW_WIDTH));
    this.sheet = panel.draw(moment, { ...surroundings, marks: this.marks, width, height: frame.offsetHeight / zoom });
    showSheet(frame, this.sheet, zoom);
  }
}
