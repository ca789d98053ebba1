// Reads what a run reports: its output, its fault and its figures.
import { Event } from "model/schema.js";
import { PlainOutput } from "viewer/run/plain_output.js";
import { Deed, Figure, Step } from "viewer/run/run.js";
import { decodeText } from "viewer/run/text.js";

/** @typedef {import("viewer/run/events.js").EventCursor} EventCursor */

export class ReportReader {
  /** @param {import("viewer/run/loader.js").Loader} loader */
  constructor(loader) {
    this.loader = loader;
    this.run = loader.run;
    this.output = new PlainOutput(loader.run.output);
    /** @type {number[]} */
    this.message = [];
    /** @type {number[]} */
    this.chineseMessage = [];
  }

  /** @returns {import("viewer/run/events.js").Handlers} */
  handlers() {
    const { loader, run } = this;
    return {
      [Event.OUTPUT]: (event) => this.addOutput(event.blob()),
      [Event.MESSAGE]: (event) => this.message.push(...event.blob()),
      [Event.CHINESE_MESSAGE]: (event) => this.chineseMessage.push(...event.blob()),
      [Event.STOPPED]: (event) => (run.stoppedAfter = event.number()),
      [Event.FAULT]: (event) => this.fault(event.number()),
      [Event.ASKED]: () => this.noteAsked(),
      [Event.FOOTPRINT]: (event) => run.figures.set(Figure.FOOTPRINT, loader.step, event.number()),
      [Event.MISSES]: (event) => this.addMisses(event),
    };
  }

  /** @param {Uint8Array} bytes */
  addOutput(bytes) {
    const { output, figures } = this.run;
    const start = output.length;
    this.output.add(bytes);
    if (output.length === start) return;
    figures.set(Figure.OUTPUT, this.loader.step, output.length);
    this.loader.deed(Deed.OUTPUT, start, output.length);
  }

  /** @param {number} site from 1, or 0 for none */
  fault(site) {
    this.run.faultMessage = decodeText(new Uint8Array(this.message));
    this.run.chineseFaultMessage = new TextDecoder().decode(new Uint8Array(this.chineseMessage));
    if (!this.run.isCut) this.loader.closeStep(Step.FAULT, site > 0 ? site - 1 : this.loader.task.site);
  }

  noteAsked() {
    if (this.run.askedStep < 0) this.run.askedStep = this.loader.step - 1;
  }

  /** @param {EventCursor} event */
  addMisses(event) {
    event.number();
    this.run.figures.set(Figure.CACHE_MISSES, this.loader.step, event.number());
    this.run.figures.set(Figure.TLB_MISSES, this.loader.step, event.number());
  }
}
