// What the readers of a run's events share: the open step, and making objects.
import { Figure, HeapObject, Step } from "viewer/run/run.js";

/** @typedef {import("viewer/run/run.js").Run} Run */

export class Loader {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.task = run.tasks[0];
    this.usedBytes = 0;
    /** @type {import("viewer/run/run.js").Activation | null} whose calling sequence is unfinished */
    this.entering = null;
    this.isInGap = false; // where events make no steps
    this.pausesLeftOut = 0;
  }

  /** The number of the open step. */
  get step() {
    return this.run.kinds.length;
  }

  get hasDeeds() {
    return this.run.deedKinds.length > this.run.firstDeed(this.step);
  }

  /**
   * @param {number} kind
   * @param {number} first
   * @param {number} second
   */
  deed(kind, first = 0, second = 0) {
    this.run.deedKinds.push(kind);
    this.run.deedFirsts.push(first);
    this.run.deedSeconds.push(second);
  }

  /** Closes the caller's two steps of a calling sequence, if they are still open. */
  finishCaller() {
    const entering = this.entering;
    if (entering !== null) {
      this.entering = null;
      this.closeStep(Step.ARGUMENTS, entering.callerSite);
      this.closeStep(Step.LINKS, entering.callerSite);
    }
  }

  /**
   * @param {number} kind
   * @param {number} site
   */
  closeStep(kind, site = this.task.site) {
    const run = this.run;
    if (this.isInGap) return;
    this.finishCaller();
    run.kinds.push(kind);
    run.sites.push(site);
    run.statements.push(this.task.statement);
    run.actives.push(this.task.newest === null ? -1 : this.task.newest.id);
    run.deedEnds.push(run.deedKinds.length);
  }

  /** Closes a step of a run that has no lines. */
  closeHeapStep() {
    if (!this.run.program.hasSource) {
      this.run.beats.push(this.step);
      this.closeStep(Step.HEAP);
    }
  }

  /** @param {number} bytes */
  use(bytes) {
    this.usedBytes += bytes;
    this.run.figures.set(Figure.USED, this.step, this.usedBytes);
  }

  /**
   * The last object that was at an address, alive or not.
   * @param {number} address
   */
  objectAt(address) {
    const owner = this.run.owners.get(address);
    return owner > 0 ? this.run.objects[owner - 1] : null;
  }

  /**
   * The activation that a link leads to.
   * @param {number} link
   */
  linked(link) {
    const owner = this.run.owners.get(link);
    return owner < 0 ? this.run.activations[-owner - 1] : null;
  }

  /**
   * @param {number} address
   * @param {number} bytes
   */
  addObject(address, bytes) {
    const object = new HeapObject(this.run.objects.length, address, bytes, this.step);
    object.earlier = this.objectAt(address);
    this.run.objects.push(object);
    this.run.owners.set(address, object.id + 1);
    if (this.run.program.hasSource) this.run.residents.add(object, address, this.step);
    return object;
  }
}
