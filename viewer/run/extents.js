// The lives and places of all of a run's spans, or of all its objects, as columns of numbers. A map
// must look at each one, and columns are several times quicker to go through than objects.
import { countWhile } from "viewer/run/history.js";

export class Extents {
  /** @param {number} count */
  constructor(count) {
    this.births = new Int32Array(count);
    this.deaths = new Int32Array(count);
    this.starts = new Float64Array(count);
    this.sizes = new Float64Array(count);
    this.flags = new Uint8Array(count); // whether a span is a hole, or an object has ever moved
    this.types = new Int32Array(count); // of objects
  }

  /** @param {import("viewer/run/run.js").Span[]} spans */
  static ofSpans(spans) {
    const extents = new Extents(spans.length);
    spans.forEach((span, id) => extents.set(id, span, span.start, span.isHole));
    return extents;
  }

  /** @param {import("viewer/run/run.js").HeapObject[]} objects */
  static ofObjects(objects) {
    const extents = new Extents(objects.length);
    objects.forEach((object, id) => {
      extents.set(id, object, object.address, object.hasMoved);
      extents.types[id] = object.type;
    });
    return extents;
  }

  /**
   * @param {number} id
   * @param {{birth: number, death: number, bytes: number}} thing
   * @param {number} start
   * @param {boolean} flag
   */
  set(id, { birth, death, bytes }, start, flag) {
    this.births[id] = birth;
    this.deaths[id] = death;
    this.starts[id] = start;
    this.sizes[id] = bytes;
    this.flags[id] = Number(flag);
  }

  /**
   * The numbers of those that are alive at a step, in the order of their births.
   * @param {number} step
   * @param {number} since also gives those that died after this step
   */
  aliveAt(step, since = step) {
    const { births, deaths } = this;
    const alive = new Int32Array(countWhile(births.length, (id) => births[id] <= step));
    let count = 0;
    for (let id = 0; id < alive.length; id++) {
      if (deaths[id] > since) alive[count++] = id;
    }
    return alive.subarray(0, count);
  }
}
