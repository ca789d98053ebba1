// How far a collection has come at a moment, from the events of its pause.
import { Deed, Phase } from "viewer/run/run.js";

/** @typedef {import("viewer/run/moment.js").Moment} Moment */
/** @typedef {import("viewer/run/run.js").HeapObject} HeapObject */

export const Colour = Object.freeze({ UNSEEN: 0, QUEUED: 1, SCANNED: 2, ON_TRIAL: 3, RESTORED: 4 });

/** @type {number[]} by deed */
const COLOURS = [];
COLOURS[Deed.MARK] = COLOURS[Deed.MOVE] = Colour.QUEUED;
COLOURS[Deed.SCAN] = Colour.SCANNED;
COLOURS[Deed.TRIAL] = Colour.ON_TRIAL;
COLOURS[Deed.RESTORE] = Colour.RESTORED;

export class Collection {
  /**
   * @param {Moment} moment
   * @param {import("viewer/run/run.js").Pause} pause
   */
  constructor(moment, pause) {
    const { run } = moment;
    this.pause = pause;
    this.phaseIndex = pause.phases.findLastIndex(({ step }) => step <= moment.step);
    this.isOver = moment.step === pause.end;
    this.colours = new Uint8Array(run.objects.length);
    /** @type {Float64Array | null} by object: where it was copied from, or where it will slide to */
    this.otherAddresses = null;
    this.isPlanned = false;
    /** @type {number[]} the objects found alive, in that order */
    this.found = [];
    this.freed = 0;
    this.freedBytes = 0;
    // A generational heap empties its nursery, and only then traces the whole heap from the roots.
    const stageStart = pause.phases.findLastIndex(({ step, phase }) => step <= moment.step && phase === Phase.ROOTS);
    const hasLaterStage = pause.phases.some(({ phase }, index) => index > Math.max(stageStart, 0) && phase === Phase.ROOTS);
    this.stageBegin = stageStart > 0 ? pause.phases[stageStart].step : pause.begin;
    this.isOfNursery = run.collector === "generational" && (hasLaterStage || (pause.isMinor && stageStart <= 0));
    for (let deed = run.firstDeed(pause.begin + 1), end = run.firstDeed(moment.step + 1); deed < end; deed++) {
      this.take(run, run.deedKinds.values[deed], run.deedFirsts.values[deed], run.deedSeconds.values[deed]);
    }
    const tracing = pause.phases.slice(Math.max(stageStart, 0), this.phaseIndex + 1);
    this.hasTraced = this.isOver || tracing.some(({ phase }) => phase === Phase.SWEEP);
  }

  /**
   * @param {import("viewer/run/run.js").Run} run
   * @param {number} kind
   * @param {number} id
   * @param {number} number
   */
  take(run, kind, id, number) {
    const colour = COLOURS[kind];
    if (kind === Deed.PHASE && id === Phase.ROOTS) {
      this.colours.fill(Colour.UNSEEN);
      this.found = [];
      this.otherAddresses = null;
    }
    if (colour === Colour.QUEUED && this.colours[id] === Colour.UNSEEN) this.found.push(id);
    if (colour !== undefined) this.colours[id] = colour;
    if (kind === Deed.MOVE || kind === Deed.PLAN) {
      this.otherAddresses ??= new Float64Array(run.objects.length);
      this.otherAddresses[id] = number;
      this.isPlanned = kind === Deed.PLAN;
    } else if (kind === Deed.FREE) {
      this.freed++;
      this.freedBytes += run.objects[id].bytes;
    }
  }

  get phase() {
    return this.pause.phases[this.phaseIndex]?.phase ?? -1;
  }

  /**
   * An object with no pointers is never scanned, so it counts as such once tracing is done.
   * @param {HeapObject} object
   */
  colourOf(object) {
    const colour = this.colours[object.id];
    return colour === Colour.QUEUED && this.hasTraced ? Colour.SCANNED : colour;
  }

  /** The work list, oldest first. */
  get queue() {
    return this.hasTraced ? [] : this.found.filter((id) => this.colours[id] === Colour.QUEUED);
  }

  /**
   * 0 if it has none.
   * @param {HeapObject} object
   */
  otherAddress(object) {
    return this.otherAddresses?.[object.id] ?? 0;
  }
}

/**
 * The old objects that the write barrier has noted, which the next collection empties.
 * @param {Moment} moment
 */
export function rememberedSet(moment) {
  const { run } = moment;
  const isCollecting = moment.pause !== null && moment.step < moment.pause.end;
  const since = run.pauses[moment.pausesBegun - (isCollecting ? 2 : 1)]?.end ?? 0;
  /** @type {Set<HeapObject>} */
  const remembered = new Set();
  if (run.collector !== "generational") return remembered;
  for (let deed = run.firstDeed(since), end = run.firstDeed(moment.step + 1); deed < end; deed++) {
    if (run.deedKinds.values[deed] === Deed.REMEMBER) remembered.add(run.objects[run.deedFirsts.values[deed]]);
  }
  return remembered;
}
