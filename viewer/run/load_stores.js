// Reads what a program stores in memory.
import { Event } from "model/schema.js";
import { Deed, NEVER } from "viewer/run/run.js";

/** @typedef {import("viewer/run/events.js").EventCursor} EventCursor */

export class StoreReader {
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
    this.program = loader.run.program;
  }

  /** @returns {import("viewer/run/events.js").Handlers} */
  handlers() {
    const { loader, run } = this;
    return {
      [Event.WRITE]: (event) => this.write(event),
      [Event.ZERO]: (event) => this.clear(event.number(), event.number()),
      [Event.COPY]: (event) => run.memory.copyGaps(event.number(), event.number(), event.number(), loader.step),
      [Event.CONSTANT]: (event) => this.addConstant(event),
      [Event.AIM]: (event) => this.aim(event.number(), event.number(), event.number()),
      [Event.STRAY]: (event) => loader.deed(Deed.STRAY, event.number(), event.number()),
      [Event.UNSET]: (event) => this.unset(event.number(), event.number()),
      [Event.ARRAY]: (event) => this.addArray(event.number(), event.number()),
    };
  }

  /** @param {EventCursor} event */
  write(event) {
    const { run } = this;
    const address = event.number();
    const bytes = event.number();
    const last = run.deedKinds.length - 1;
    run.memory.write(address, event.bytes, event.at, event.at + bytes, this.loader.step);
    const continues = this.loader.hasDeeds && run.deedKinds.values[last] === Deed.WRITE &&
      run.deedSeconds.values[last] > 100 &&
      run.deedFirsts.values[last] + run.deedSeconds.values[last] === address;
    if (continues) run.deedSeconds.values[last] += bytes;
    else this.loader.deed(Deed.WRITE, address, bytes);
  }

  /** @param {EventCursor} event */
  addConstant(event) {
    const address = event.number();
    const bytes = event.number();
    this.run.memory.write(address, event.bytes, event.at, event.at + bytes, this.loader.step);
  }

  /**
   * @param {number} address
   * @param {number} object its number, or 0
   * @param {number} activation otherwise its number
   */
  aim(address, object, activation) {
    const id = (object > 0 ? this.objects.numbered[object - 1] : this.calls.called[activation - 1])?.id;
    if (id !== undefined) this.run.memory.aim(address, object > 0 ? id + 1 : -id - 1);
  }

  /**
   * @param {number} address
   * @param {number} bytes
   */
  clear(address, bytes) {
    this.run.memory.clear(address, bytes, this.loader.step);
    this.loader.deed(Deed.WRITE, address, bytes);
  }

  /**
   * @param {number} address
   * @param {number} bytes
   */
  unset(address, bytes) {
    this.run.memory.renew(address, bytes, this.loader.step);
  }

  /**
   * @param {number} address
   * @param {number} bytes
   */
  addArray(address, bytes) {
    this.unset(address, bytes);
    this.loader.deed(Deed.ARRAY, address, bytes);
    const owner = this.loader.task.newest;
    if (this.program.isC && owner !== null) (owner.arrays ??= []).push({ address, bytes, birth: this.loader.step, death: NEVER });
  }
}
