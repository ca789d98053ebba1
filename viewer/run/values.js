// Reads typed values out of a moment's memory.
import { decodeText } from "viewer/run/events.js";
import { Kind } from "viewer/run/program.js";

/** @typedef {import("viewer/run/moment.js").Moment} Moment */
/** @typedef {import("viewer/run/program.js").Program} Program */
/** @typedef {import("viewer/run/program.js").Type} Type */
/** @typedef {import("viewer/run/run.js").Activation} Activation */
/** @typedef {import("viewer/run/run.js").HeapObject} HeapObject */

export const UNSET = "?";

const LONGEST_STRING = 256;
const MOST_SET_PARTS = 16;

/** @param {Type} type */
export function isArray(type) {
  return type.kind === Kind.ARRAY || type.kind === Kind.CONFORMANT;
}

/** @param {Type} type */
export function isPointer(type) {
  return type.kind >= Kind.POINTER && type.kind <= Kind.TASK;
}

/** @param {Type} type */
export function isNumberLike(type) {
  return type.kind >= Kind.SIGNED && type.kind <= Kind.REAL;
}

/**
 * @param {Program} program
 * @param {Type} type
 * @returns {boolean}
 */
export function holdsPointer(program, type) {
  if (isArray(type)) return holdsPointer(program, program.types[type.element]);
  return isPointer(type) || (type.kind === Kind.RECORD &&
    program.membersOf(type).some((member) => holdsPointer(program, program.types[member.type])));
}

/** @param {Uint8Array} bytes */
function quoted(bytes) {
  return `'${decodeText(bytes).replaceAll("'", "''")}'`;
}

/**
 * @param {Program} program
 * @param {Type} type
 * @param {number | bigint} value
 */
export function ordinalText(program, type, value) {
  const small = Number(value);
  if (type.kind === Kind.BOOLEAN) return small === 0 ? "false" : "true";
  if (type.kind === Kind.CHAR) return small >= 32 && small < 127 ? quoted(Uint8Array.of(small)) : `#${small}`;
  const isNamed = type.kind === Kind.ENUMERATION && small >= 0 && small < type.memberCount;
  return isNamed ? program.members[type.firstMember + small].name : String(value);
}

/** A value of some type at some address. */
export class Value {
  /**
   * @param {Moment} moment
   * @param {number} type its row
   * @param {number} address
   * @param {Activation | null} activation which has its bounds, if it is a conformant array
   */
  constructor(moment, type, address, activation = null) {
    this.moment = moment;
    this.program = moment.program;
    this.type = moment.program.types[type];
    this.address = address;
    this.activation = activation;
  }

  /**
   * @param {number} bytes
   * @param {number} offset
   */
  read(bytes = this.type.bytes, offset = 0) {
    return this.moment.run.memory.read(this.address + offset, bytes, this.moment.step);
  }

  /** Null if it is unset. */
  ordinal() {
    const view = this.read();
    if (view === null) return null;
    let bits = 0n;
    for (let index = view.byteLength - 1; index >= 0; index--) bits = (bits << 8n) | BigInt(view.getUint8(index));
    return this.type.kind === Kind.SIGNED ? BigInt.asIntN(8 * view.byteLength, bits) : bits;
  }

  /** @param {number} number of the slot that holds it */
  bound(number) {
    const { activation, moment } = this;
    const slot = activation !== null ? this.program.slot(activation.routine.number, number) : undefined;
    if (slot === undefined) return 0;
    return Number(new Value(moment, slot.type, moment.slotAddress(activation, slot)).ordinal());
  }

  get low() {
    return this.type.kind === Kind.CONFORMANT ? this.bound(this.type.low) : this.type.low;
  }

  /** The number of its elements. */
  get length() {
    const high = this.type.kind === Kind.CONFORMANT ? this.bound(this.type.high) : this.type.high;
    return Math.max(high - this.low + 1, 0);
  }

  /** @returns {number} */
  get bytes() {
    return this.type.kind === Kind.CONFORMANT ? this.length * this.element(0).bytes : this.type.bytes;
  }

  /** @param {number} position from 0 */
  element(position) {
    const element = new Value(this.moment, this.type.element, this.address, this.activation);
    if (position > 0) element.address += position * element.bytes;
    return element;
  }

  /** @param {number} position from 0 */
  indexText(position) {
    return ordinalText(this.program, this.program.types[this.type.index], this.low + position);
  }

  /**
   * @param {import("viewer/run/program.js").Member} member
   * @returns {boolean}
   */
  isActive(member) {
    if (member.tag === 0) return true;
    const tag = this.program.members[member.tag];
    const value = Number(new Value(this.moment, tag.type, this.address + tag.offset).ordinal() ?? -1);
    return this.isActive(tag) && value >= 0 && value < 31 && ((member.cases >> value) & 1) === 1;
  }

  /** A record's fields, without those of the variants that its tags rule out. */
  get fields() {
    return this.program.membersOf(this.type).filter((member) => this.isActive(member)).map((member) =>
      ({ name: member.name, value: new Value(this.moment, member.type, this.address + member.offset) }));
  }

  /**
   * What a pointer leads to, even if that is gone. A weak one reads as nil by then.
   * @returns {HeapObject | null}
   */
  get target() {
    const { moment, address } = this;
    if (this.type.kind !== Kind.WEAK) return moment.objectAt(address);
    const { run, step } = moment;
    const object = run.weaklyHeld.get(run.collector !== "" ? run.memory.targetAt(address, step) : moment.wordAt(address));
    return object !== undefined && step < Math.min(object.death, object.disposal) ? object : null;
  }

  /** The text of an array of characters that are all set and printable; otherwise null. */
  get string() {
    if (!isArray(this.type) || this.element(0).type.kind !== Kind.CHAR || this.length > LONGEST_STRING) return null;
    const view = this.read(this.length);
    const bytes = view !== null ? new Uint8Array(view.buffer) : null;
    return bytes !== null && bytes.every((byte) => byte >= 32) ? quoted(bytes) : null;
  }

  /** @param {DataView} view */
  setText(view) {
    const element = this.program.types[this.type.element];
    /** @param {number} bit */
    const has = (bit) => bit < 8 * view.byteLength && ((view.getUint8(bit >> 3) >> (bit & 7)) & 1) === 1;
    /** @param {number} bit */
    const text = (bit) => ordinalText(this.program, element, this.type.low + bit);
    const parts = [];
    for (let bit = 0; bit < 8 * view.byteLength && parts.length <= MOST_SET_PARTS; bit++) {
      if (!has(bit)) continue;
      const first = bit;
      if (has(bit + 1) && has(bit + 2)) while (has(bit + 1)) bit++;
      parts.push(parts.length === MOST_SET_PARTS ? "…" : first === bit ? text(bit) : `${text(first)}..${text(bit)}`);
    }
    return `[${parts.join(", ")}]`;
  }

  /** The text of a value that holds no others and leads nowhere. */
  get text() {
    const { kind, name } = this.type;
    if (kind === Kind.FILE || kind === Kind.OPAQUE) return `(${name})`;
    const view = this.read();
    if (view === null) return UNSET;
    if (kind === Kind.SET) return this.setText(view);
    if (kind !== Kind.REAL) return ordinalText(this.program, this.type, this.ordinal() ?? 0);
    const isSingle = view.byteLength === 4;
    const real = Number((isSingle ? view.getFloat32(0, true) : view.getFloat64(0, true)).toPrecision(isSingle ? 7 : 10));
    return Number.isInteger(real) && Math.abs(real) < 1e15 ? real.toFixed(1) : String(real);
  }

  /**
   * The smallest part that holds these bytes, and the selectors that lead to it.
   * @param {number} address
   * @param {number} bytes
   * @returns {{path: string, value: Value}}
   */
  partAt(address, bytes) {
    if (this.address !== address || bytes < this.bytes || (bytes === this.bytes && bytes <= 8)) {
      const part = this.childAt(address);
      if (part !== undefined && part.value.address + part.value.bytes >= address + bytes) {
        const inner = part.value.partAt(address, bytes);
        return { path: (part.path + inner.path).replaceAll("][", ","), value: inner.value };
      }
    }
    return { path: "", value: this };
  }

  /** @param {number} address */
  childAt(address) {
    if (isArray(this.type)) {
      const position = Math.floor((address - this.address) / this.element(0).bytes);
      return { path: `[${this.indexText(position)}]`, value: this.element(position) };
    }
    const field = this.type.kind === Kind.RECORD ? this.fields.find(({ value }) => value.holds(address)) : undefined;
    return field && { path: `.${field.name}`, value: field.value };
  }

  /** @param {number} address */
  holds(address) {
    return this.address !== 0 && this.address <= address && address < this.address + this.bytes;
  }
}
