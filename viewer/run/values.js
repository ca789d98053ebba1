// Reads typed values out of a moment's memory.
import { Counted, Kind } from "model/schema.js";
import { ObjectKind } from "viewer/run/run.js";
import { decodeText } from "viewer/run/text.js";

/** @typedef {import("viewer/run/moment.js").Moment} Moment */
/** @typedef {import("viewer/run/program.js").Program} Program */
/** @typedef {import("viewer/run/program.js").Type} Type */
/** @typedef {import("viewer/run/run.js").Activation} Activation */
/** @typedef {import("viewer/run/run.js").HeapObject} HeapObject */

export const UNSET = "?";

const STRING_ITEMS = "characters";
const LONGEST_STRING = 256;
const MOST_SET_PARTS = 16;

/** @param {Type} type */
export function isCounted(type) {
  return type.kind === Kind.LONG_STRING || type.kind === Kind.DYNAMIC_ARRAY;
}

/** @param {Type} type */
export function isArray(type) {
  return type.kind === Kind.ARRAY || type.kind === Kind.CONFORMANT;
}

/** @param {Type} type */
export function hasFields(type) {
  return type.kind === Kind.RECORD || type.kind === Kind.UNION;
}

/** @param {Type} type */
export function isPointer(type) {
  return (type.kind >= Kind.POINTER && type.kind <= Kind.TASK) || isCounted(type);
}

/** @param {Type} type */
export function isNumberLike(type) {
  return type.kind >= Kind.SIGNED && type.kind <= Kind.REAL;
}

/** @type {WeakMap<Type, import("viewer/run/program.js").Member[]>} */
const knownPointerMembers = new WeakMap();

/**
 * A record's members that hold pointers.
 * @param {Program} program
 * @param {Type} record
 */
export function pointerMembers(program, record) {
  let members = knownPointerMembers.get(record);
  if (members === undefined) {
    members = program.membersOf(record).filter(({ type }) => holdsPointer(program, program.types[type]));
    knownPointerMembers.set(record, members);
  }
  return members;
}

/**
 * @param {Program} program
 * @param {Type} type
 * @returns {boolean}
 */
export function holdsPointer(program, type) {
  if (isArray(type)) return holdsPointer(program, program.types[type.element]);
  return isPointer(type) || (type.kind === Kind.RECORD && pointerMembers(program, type).length > 0);
}

/**
 * Bytes that are no text, such as one of a character's several, are shown by their codes.
 * @param {Uint8Array} bytes
 */
function quoted(bytes) {
  const text = decodeText(bytes);
  const isText = !text.includes("\ufffd");
  const characters = (isText ? [...text] : Array.from(bytes, (byte) => String.fromCharCode(byte))).map((each) =>
    (each < " " || (!isText && each > "~") ? `'#${each.charCodeAt(0)}'` : each === "'" ? "''" : each));
  return `'${characters.join("")}'`;
}

/**
 * Turbo Pascal's own real: an exponent, 39 bits of fraction and a sign.
 * @param {DataView} view
 */
function real48In(view) {
  const top = view.getUint8(5);
  const fraction = 1 + ((top & 0x7f) * 2 ** 32 + view.getUint32(1, true)) / 2 ** 39;
  return view.getUint8(0) === 0 ? 0 : (top >> 7 ? -1 : 1) * fraction * 2 ** (view.getUint8(0) - 129);
}

/**
 * A `currency`, which counts ten-thousandths.
 * @param {bigint} count
 */
function currencyText(count) {
  const digits = String(count < 0n ? -count : count).padStart(5, "0");
  return `${count < 0n ? "-" : ""}${digits.slice(0, -4)}.${digits.slice(-4)}`;
}

/**
 * A bitpacked value, whose parts have no addresses, is shown as its bytes.
 * @param {DataView} view
 */
function bytesText(view) {
  const shown = Array.from(new Uint8Array(view.buffer).slice(0, MOST_SET_PARTS), (byte) => byte.toString(16).padStart(2, "0"));
  return `(bytes ${shown.join(" ")}${view.byteLength > shown.length ? " …" : ""})`;
}

/**
 * A real of any size. One past 8 bytes is x86's `extended`, or elsewhere a quadruple.
 * @param {DataView} view
 * @param {number} digits the bits of its fraction
 */
function realIn(view, digits) {
  if (view.byteLength === 6) return real48In(view);
  if (view.byteLength <= 8) return view.byteLength === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true);
  const isQuadruple = digits > 64;
  const top = view.getUint16(isQuadruple ? 14 : 8, true);
  const fraction = isQuadruple ? 1 + Number(view.getBigUint64(6, true)) / 2 ** 64 : Number(view.getBigUint64(0, true)) / 2 ** 63;
  return (top >> 15 ? -1 : 1) * fraction * 2 ** ((top & 0x7fff) - 16383);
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
  const named = type.kind === Kind.ENUMERATION ? program.membersOf(type).find(({ offset }) => offset === small) : undefined;
  return named?.name ?? String(value);
}

/** A value of some type at some address. */
export class Value {
  /**
   * @param {Moment} moment
   * @param {number | Type} type or its row
   * @param {number} address
   * @param {Activation | null} activation which has its bounds, if it is a conformant array
   */
  constructor(moment, type, address, activation = null) {
    this.moment = moment;
    this.program = moment.program;
    this.type = typeof type === "number" ? moment.program.types[type] : type;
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

  /** The address in a pointer, without its tag. */
  get pointee() {
    const view = this.read(8);
    return view === null ? 0 : view.getUint16(4, true) * 2 ** 32 + view.getUint32(0, true);
  }

  /** The elements of a long string or a dynamic array. A literal has them too, but no object. */
  get items() {
    const { moment, target, type } = this;
    const block = target !== null ? moment.addressOf(target) : this.pointee;
    return itemsAt(moment, block, type.element, type.kind === Kind.LONG_STRING);
  }

  /**
   * @param {number} length
   * @param {number} offset
   */
  characters(length, offset = 0) {
    const view = this.read(Math.min(length, LONGEST_STRING), offset);
    return view === null ? UNSET : quoted(new Uint8Array(view.buffer)) + (length > LONGEST_STRING ? "…" : "");
  }

  /**
   * The text of a string, or of an array of characters that are all set and printable; otherwise null.
   * @returns {string | null}
   */
  get string() {
    const { kind } = this.type;
    if (kind === Kind.LONG_STRING) return this.items.characters(this.items.length);
    if (kind === Kind.SHORT_STRING) return this.read(1) === null ? UNSET : this.characters(this.read(1)?.getUint8(0) ?? 0, 1);
    if (this.type.name === STRING_ITEMS) return this.characters(this.length);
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

  /**
   * The text of a value that holds no others and leads nowhere.
   * @returns {string}
   */
  get text() {
    const { kind, name } = this.type;
    if (kind === Kind.FILE || kind === Kind.OPAQUE) return `(${name})`;
    if (kind === Kind.SHORT_STRING) return this.string ?? UNSET;
    const view = this.read();
    if (view === null) return UNSET;
    if (kind === Kind.SET) return this.setText(view);
    if (kind === Kind.BYTES) return bytesText(view);
    if (kind !== Kind.REAL) return ordinalText(this.program, this.type, this.ordinal() ?? 0);
    if (this.type.low !== 0) return currencyText(view.getBigInt64(0, true));
    const real = Number(realIn(view, this.type.high).toPrecision(view.byteLength === 4 ? 7 : 10));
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
    if (isArray(this.type) && this.type.name !== STRING_ITEMS) {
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

/**
 * @param {Moment} moment
 * @param {number} block of a counted value, or 0
 * @param {number} element its row
 * @param {boolean} isString
 */
function itemsAt(moment, block, element, isString) {
  const length = block !== 0 ? moment.wordAt(block + Counted.LENGTH) : 0;
  const type = {
    kind: Kind.ARRAY, bytes: length * moment.program.types[element].bytes, element, index: 0, low: 0, high: length - 1,
    firstMember: 0, memberCount: 0, name: isString ? STRING_ITEMS : "",
  };
  return new Value(moment, type, block + Counted.ITEMS);
}

/**
 * What an object from `new` holds, or the elements of a buffer; null for any other object.
 * @param {Moment} moment
 * @param {HeapObject} object
 */
export function valueOfObject(moment, object) {
  const address = moment.addressOf(object);
  if (object.kind === ObjectKind.VALUE) return new Value(moment, object.type, address);
  const isString = object.kind === ObjectKind.BUFFER && moment.program.types[object.type].kind === Kind.CHAR;
  return object.kind === ObjectKind.BUFFER ? itemsAt(moment, address, object.type, isString) : null;
}

/**
 * @param {Moment} moment
 * @param {HeapObject} buffer
 */
export function referencesOf(moment, buffer) {
  return moment.step < buffer.death ? moment.wordAt(moment.addressOf(buffer) + Counted.REFERENCES) : 0;
}
