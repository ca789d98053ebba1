// Reads the objects that a program makes and disposes of.
import { Event } from "model/schema.js";
import { Deed, NEVER, ObjectKind } from "viewer/run/run.js";
import { hasFlexibleEnd } from "viewer/run/values.js";

/** @typedef {import("viewer/run/events.js").EventCursor} EventCursor */

export const WORD_BYTES = 8;

export class ObjectReader {
  /**
   * @param {import("viewer/run/loader.js").Loader} loader
   * @param {import("viewer/run/load_spans.js").SpanReader} spans
   */
  constructor(loader, spans) {
    this.loader = loader;
    this.spans = spans;
    this.run = loader.run;
    this.program = loader.run.program;
    /** @type {import("viewer/run/run.js").HeapObject[]} the program's own, by their numbers less 1 */
    this.numbered = [];
    this.births = 0; // The number of the last. A gap leaves some out.
  }

  /** @returns {import("viewer/run/events.js").Handlers} */
  handlers() {
    return {
      [Event.NEW]: (event) => this.addValue(event),
      [Event.BUFFER]: (event) => this.addBuffer(event),
      [Event.DISPOSE]: (event) => this.dispose(event.number()),
      [Event.CLOSURE]: (event) => this.addClosure(event),
      [Event.TYPED]: (event) => this.giveType(event.number(), event.number()),
      [Event.ESCAPE]: (event) => this.escape(event.number()),
      [Event.HELD]: (event) => this.escape(event.number()),
    };
  }

  /**
   * The object that a collector has just made at an address, or else a new one in the last block.
   * @param {number} address
   * @param {number} bytes
   * @param {number} kind
   */
  objectFor(address, bytes, kind) {
    const collected = this.run.collector !== "" ? this.loader.objectAt(address) : null;
    const object = collected ?? this.loader.addObject(address, bytes);
    object.kind = kind;
    if (collected === null) this.spans.fill(object);
    return object;
  }

  /** @param {number} address */
  escape(address) {
    const object = this.loader.objectAt(address);
    if (object !== null) object.isHeldUnseen = true;
  }

  /**
   * @param {number} address
   * @param {number} type
   */
  giveType(address, type) {
    const object = this.loader.objectAt(address);
    const { name, bytes } = this.program.types[type];
    if (object === null) return;
    const count = hasFlexibleEnd(this.program, this.program.types[type]) ? 1 : Math.floor(object.size / bytes);
    Object.assign(object, { kind: ObjectKind.VALUE, type, typeName: count === 1 ? name : name.replace(/(?=\[|$)/, `[${count}]`) });
  }

  /** @param {import("viewer/run/run.js").HeapObject} object */
  number(object) {
    this.numbered[this.births] = object;
    object.number = ++this.births;
  }

  /** @param {EventCursor} event */
  addValue(event) {
    const address = event.number();
    const type = event.number();
    const { bytes, name } = this.program.types[type];
    const object = this.objectFor(address, bytes, ObjectKind.VALUE);
    object.type = type;
    object.typeName = name;
    this.number(object);
    object.site = event.number();
    object.tag = event.number();
    const weak = event.number();
    if (weak !== 0) {
      this.run.weaklyHeld.set(object.isCollected ? this.run.owners.get(weak) : weak, object);
    }
    this.run.memory.renew(address, bytes, this.loader.step);
    this.loader.deed(Deed.NEW, object.id);
  }

  /**
   * Under a collector, C's block follows a word that holds its length, and getmem's is no object.
   * @param {number} address
   * @param {number} bytes
   */
  objectForBlock(address, bytes) {
    const { loader, run } = this;
    const collected = run.collector !== "" && this.program.isC ? loader.objectAt(address - WORD_BYTES) : null;
    if (collected === null) return run.collector !== "" ? loader.addObject(address, bytes) : this.objectFor(address, bytes, ObjectKind.BLOCK);
    collected.lead = WORD_BYTES;
    run.owners.set(address, collected.id + 1);
    return collected;
  }

  /**
   * The block of a long string or a dynamic array, or an untyped one.
   * @param {EventCursor} event
   */
  addBuffer(event) {
    const [address, element, site, tag, bytes] = Array.from({ length: 5 }, () => event.number());
    const object = element === 0 ? this.objectForBlock(address, bytes) : this.objectFor(address, bytes, ObjectKind.BUFFER);
    const maker = this.loader.task.newest;
    if (this.program.isC && maker !== null && !this.loader.isInGap) (maker.made ??= []).push(object);
    Object.assign(object, { type: element, site, tag, size: bytes });
    this.number(object);
    object.kind = element === 0 ? ObjectKind.BLOCK : ObjectKind.BUFFER;
    object.typeName = element === 0 ? (object.maker = event.text()) : this.program.bufferName(element);
    this.run.memory.renew(address, bytes, this.loader.step);
    this.loader.deed(Deed.NEW, object.id);
  }

  /** @param {number} address */
  dispose(address) {
    const object = this.loader.objectAt(address);
    if (object === null || object.disposal !== NEVER) return;
    object.disposal = this.loader.step;
    if (!object.isCollected) object.death = object.disposal;
    this.loader.deed(Deed.DISPOSE, object.id);
  }

  /** @param {EventCursor} event */
  addClosure(event) {
    const object = this.objectFor(event.number(), 2 * WORD_BYTES, ObjectKind.CLOSURE);
    const code = event.number();
    object.type = this.program.routines.findIndex((routine) => routine.code === code);
    object.site = event.number();
    object.activation = this.loader.linked(event.number());
    this.loader.deed(Deed.NEW, object.id);
  }
}
