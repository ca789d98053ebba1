// The rows of an activation record, and of the static area.
import { Flag, Frames, Header, Home, Kind, Role, RoutineKind } from "model/schema.js";
import { isAlias, placeAt, valueOfSlot } from "viewer/run/places.js";
import { Figure } from "viewer/run/run.js";
import { UNSET, Value } from "viewer/run/values.js";
import { activationName, briefText, placeName, shortAddress } from "viewer/words/naming.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/panels/rows.js").Row} Row */
/** @typedef {import("viewer/panels/rows.js").RowMaker} RowMaker */
/** @typedef {import("viewer/run/moment.js").Frame} Frame */
/** @typedef {import("viewer/run/moment.js").Moment} Moment */
/** @typedef {import("viewer/run/program.js").Slot} Slot */
/** @typedef {import("viewer/run/run.js").Activation} Activation */

const WORD_BYTES = 8;

/**
 * @param {boolean} hasCallersRoom
 * @param {boolean} isWrittenByCaller
 * @returns {Row["who"]}
 */
function who(hasCallersRoom, isWrittenByCaller) {
  return [hasCallersRoom ? "caller" : "callee", isWrittenByCaller ? "caller" : "callee"];
}

/** @param {Slot} slot */
function precedesLinks({ role }) {
  return role >= Role.VALUE || role === Role.RESULT;
}

export class RecordRows {
  /**
   * @param {Moment} moment
   * @param {Frame} frame
   * @param {RowMaker} maker
   */
  constructor(moment, frame, maker) {
    this.moment = moment;
    this.program = moment.program;
    this.frame = frame;
    this.activation = frame.activation;
    this.maker = maker;
    this.isDetailed = maker.context.settings.isDetailed;
    /** @type {Row[]} the elements of variable-length arrays, which lie past the fixed part */
    this.data = [];
  }

  /**
   * The caller passes a structure or an `inout` by its address, and the callee copies it.
   * @param {Slot} slot
   */
  isWrittenByCaller({ role, type, flags }) {
    const { kind } = this.program.types[type];
    const isStructure = (kind >= Kind.SET && kind <= Kind.RECORD) || kind === Kind.SHORT_STRING;
    if (role === Role.RESULT) return (flags & Flag.ALIAS) !== 0;
    return role >= Role.VALUE && role !== Role.INOUT && (role !== Role.VALUE || !isStructure);
  }

  /**
   * A thunk and the start of a task have a parameter that the program did not name.
   * @param {Slot} slot
   */
  parameterName({ routine, name }) {
    const { kind } = this.program.routines[routine];
    return kind === RoutineKind.THUNK && name === "Room" ? say("roomForValue") : kind === RoutineKind.STARTER ? "" : name;
  }

  /** @param {Slot} slot */
  nameOf(slot) {
    const { program } = this;
    if (slot.role === Role.RESULT) return say("result");
    if (slot.role === Role.SOURCE) return say("addressOf", slot.name);
    if (slot.role === Role.TEMPORARY) return say("temporary");
    if (slot.role === Role.OWN && slot.routine !== 0) {
      return say(slot.flags & Flag.TYPED_CONSTANT ? "typedConstant" : "own", slot.name, program.routines[slot.routine].name);
    }
    if (slot.role !== Role.BOUND) return this.parameterName(slot);
    const isLow = program.routines[slot.routine].slots.some(({ type }) => {
      let array = program.types[type];
      while (array.kind === Kind.CONFORMANT && array.low !== slot.number) array = program.types[array.element];
      return array.kind === Kind.CONFORMANT;
    });
    return `  ${say(isLow ? "lowBound" : "highBound")}`;
  }

  /**
   * @param {Slot} slot
   * @returns {Row[]}
   */
  referenceRows(slot) {
    const { moment, activation } = this;
    const value = valueOfSlot(moment, activation, slot);
    const row = { name: this.nameOf(slot), address: moment.slotAddress(activation, slot), bytes: WORD_BYTES };
    if (value.address === 0) return [{ ...row, text: UNSET, tone: "quiet" }];
    if (isAlias(slot)) {
      const place = placeAt(moment, value.address, value.bytes);
      const name = place !== null ? placeName(moment, place) : shortAddress(value.address);
      return [{ ...row, text: `→ ${name} = ${briefText(value)}`, refersTo: value.address, target: place?.object ?? undefined }];
    }
    if (value.type.kind !== Kind.CONFORMANT) return this.maker.rowsOf(value, row.name);
    this.data.push(...this.maker.rowsOf(value, slot.name).map((part) => ({ ...part, who: who(false, false) })));
    return [{ ...row, name: say("dope", slot.name), text: `→ ${shortAddress(value.address)}`, refersTo: value.address }];
  }

  /**
   * @param {Slot} slot
   * @returns {Row[]}
   */
  slotRows(slot) {
    const { moment, activation } = this;
    const isByCaller = this.isWrittenByCaller(slot);
    const isEarly = moment.step < activation.ready && !isByCaller;
    if (isEarly) {
      const address = moment.slotAddress(activation, slot);
      return [{ name: this.nameOf(slot), text: UNSET, tone: "quiet", address, bytes: 0, who: who(precedesLinks(slot), false) }];
    }
    const rows = slot.flags & Flag.REFERS ? this.referenceRows(slot)
      : this.maker.rowsOf(valueOfSlot(moment, activation, slot), this.nameOf(slot));
    const label = slot.flags & Flag.STATIC ? [] : who(precedesLinks(slot), isByCaller);
    return [...rows, ...this.overlayRows(slot)]
      .map((row) => ({ ...row, who: label, slot: slot.routine === activation.routine.number ? slot.number : 0 }));
  }

  /**
   * The variables that are `absolute` to one.
   * @param {Slot} slot
   */
  overlayRows(slot) {
    const { moment, program } = this;
    return program.namesAt(slot.role === Role.RESULT ? -1 : this.frame.site)
      .filter((name) => name.slot === slot.number && name.slotRoutine === slot.routine && name.name !== slot.name)
      .flatMap((name) => this.maker.rowsOf(new Value(moment, name.type, moment.valueAddress(this.activation, slot)),
        say("absolute", name.name, slot.name)));
  }

  /**
   * @param {"control" | "access" | "display"} kind
   * @param {string} name
   * @param {Activation | null} to
   * @param {number} writtenAt the step
   * @returns {Omit<Row, "address" | "bytes">}
   */
  linkRow(kind, name, to, writtenAt) {
    const label = who(kind !== "display", kind !== "display");
    if (this.moment.step < writtenAt) return { name, text: UNSET, tone: "quiet", who: label };
    const hasEnded = kind === "control" && this.moment.step >= this.activation.death;
    const link = to !== null && !hasEnded ? { kind, to } : undefined;
    return { name, text: activationName(this.moment, to), tone: link !== undefined ? kind : "quiet", who: label, link };
  }

  /**
   * A native record has no header to speak of: the machine's own frame does its work.
   * @returns {Row[]}
   */
  headerRows() {
    const { moment, program, activation } = this;
    const { routine, caller, access, birth, ready } = activation;
    const hasHeader = routine.home > Home.MACHINE && program.frames !== Frames.NATIVE;
    /** @param {number} offset */
    const at = (offset) => ({ address: hasHeader ? activation.record + routine.headerOffset + offset : 0, bytes: WORD_BYTES });
    const linked = Math.min(birth + 1, ready);
    const rows = [
      { ...this.linkRow("control", say("controlLink"), caller, linked), ...at(Header.CONTROL) },
      { ...this.linkRow("access", say("accessLink"), access, linked), ...at(Header.ACCESS) },
    ];
    if (!hasHeader) return rows;
    if (this.isDetailed) {
      const text = moment.step < linked ? UNSET : say("line", program.lineOfSite(activation.callSite));
      rows.push({ name: say("returnTo"), text, who: who(true, true), ...at(Header.SITE) });
    }
    if (program.displayDepth > 0) {
      const saved = moment.run.activations[moment.run.figures.get(Figure.DISPLAY + routine.depth, ready - 1, -1)] ?? null;
      rows.push({ ...this.linkRow("display", say("savedDisplay", routine.depth), saved, ready), ...at(Header.DISPLAY) });
    }
    if (this.isDetailed) {
      const text = moment.step < ready ? UNSET : routine.name;
      rows.push({ name: say("descriptor"), text, tone: "quiet", who: who(false, false), ...at(Header.SHAPE) });
    }
    return rows;
  }

  /**
   * Whatever is left of the fixed part, past these rows.
   * @param {Row[]} rows
   * @returns {Row[]}
   */
  remainderRows(rows) {
    const { record, routine } = this.activation;
    const inside = rows.filter(({ address }) => address >= record && address < record + routine.bytes);
    const end = Math.ceil(Math.max(...inside.map(({ address, bytes }) => address + bytes), record) / WORD_BYTES) * WORD_BYTES;
    const bytes = record + routine.bytes - end;
    if (!this.isDetailed || bytes <= 0 || this.moment.step < this.activation.ready) return [];
    return [{ name: say("temporaries"), text: say("bytes", bytes), tone: "quiet", address: end, bytes: 0, who: who(false, false) }];
  }

  /**
   * A temporary shows only while a reference leads to it.
   * @param {Slot} slot
   * @param {number[]} referred
   */
  isShown(slot, referred) {
    const { kind } = this.program.types[slot.type];
    if (slot.role !== Role.TEMPORARY) return kind !== Kind.FILE || !/^(input|output)$/i.test(slot.name);
    const value = valueOfSlot(this.moment, this.activation, slot);
    return !isAlias(slot) && referred.some((address) => value.holds(address));
  }

  /** @param {number} unit */
  ofUnit(unit) {
    return [...this.program.staticAddresses.keys()].filter((slot) => slot.unit === unit && this.isShown(slot, []))
      .sort((one, other) => one.offset - other.offset).flatMap((slot) => this.slotRows(slot));
  }

  /**
   * @param {number[]} referred the addresses that the references on view lead to
   * @returns {Row[]}
   */
  all(referred = []) {
    const { moment, activation, program } = this;
    const isProgram = activation.id === 0;
    const retained = isProgram ? [...program.staticAddresses.keys()].filter(({ routine, role }) => routine !== 0 && role === Role.OWN) : [];
    const slots = [...moment.slotsOf(this.frame).filter((slot) => isProgram || !(slot.flags & Flag.STATIC)), ...retained]
      .filter((slot) => slot.unit === 0 && this.isShown(slot, referred));
    if (isProgram) return [...slots.flatMap((slot) => this.slotRows(slot)), ...this.data];
    if (!slots.some(({ flags }) => flags & Flag.LOOSE)) slots.sort((one, other) => one.offset - other.offset);
    const rows = [
      ...slots.filter(precedesLinks).flatMap((slot) => this.slotRows(slot)),
      ...this.headerRows(),
      ...slots.filter((slot) => !precedesLinks(slot)).flatMap((slot) => this.slotRows(slot)),
    ];
    return [...rows, ...this.remainderRows(rows), ...this.data];
  }
}
