// Reads the gap that stands for the middle of a run that was too long to keep whole.
import { Event } from "model/schema.js";
import { NEVER, Step } from "viewer/run/run.js";

/** @typedef {import("viewer/run/events.js").EventCursor} EventCursor */

export class GapReader {
  /**
   * @param {import("viewer/run/loader.js").Loader} loader
   * @param {import("viewer/run/load_calls.js").CallReader} calls
   * @param {import("viewer/run/load_objects.js").ObjectReader} objects
   */
  constructor(loader, calls, objects) {
    this.loader = loader;
    this.calls = calls;
    this.objects = objects;
    this.run = loader.run;
  }

  /** @returns {import("viewer/run/events.js").Handlers} */
  handlers() {
    return {
      [Event.GAP]: () => this.beginGap(),
      [Event.END_GAP]: (event) => this.endGap(event),
      [Event.NUMBER]: (event) => this.skipTo(event.number(), event.number(), event.number()),
    };
  }

  beginGap() {
    this.loader.isInGap = true;
    this.objects.spans.readGap(0);
  }

  /**
   * @param {number} object the next one's number, or 0
   * @param {number} activation the same
   * @param {number} callers that are left out before that
   */
  skipTo(object, activation, callers) {
    if (object > 0) this.objects.births = object - 1;
    if (activation > 0) this.calls.count = activation - 1;
    this.calls.callersLeftOut = callers;
  }

  /** @param {EventCursor} event */
  endGap(event) {
    const { loader, run } = this;
    this.objects.births = event.number();
    this.calls.count = event.number();
    run.gap = { step: loader.step, beat: run.beats.length, statements: event.number() - run.beats.length };
    loader.pausesLeftOut = event.number() - run.pauses.length;
    for (const object of run.objects) {
      if (object.death === NEVER && !object.isCollected) this.objects.spans.fill(object);
    }
    this.calls.settleRegisters(loader.step);
    loader.isInGap = false;
    run.beats.push(loader.step);
    loader.closeStep(Step.GAP);
  }
}
