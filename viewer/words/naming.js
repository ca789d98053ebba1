// What to call an address, a size, an activation, an object or a value.
import { Kind, Role, RoutineKind } from "model/schema.js";
import { holderOf, placeAt, valueOfSlot } from "viewer/run/places.js";
import { ObjectKind } from "viewer/run/run.js";
import { isArray, isNumberLike, isPointer, UNSET } from "viewer/run/values.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/run/moment.js").Moment} Moment */
/** @typedef {import("viewer/run/run.js").HeapObject} HeapObject */
/** @typedef {import("viewer/run/values.js").Value} Value */

const MOST_ARGUMENTS = 4;
const MOST_PARTS = 12;
const MOST_DEPTH = 4;
const LONGEST_ARGUMENT = 12;

/**
 * @param {string} text
 * @param {number} most characters
 */
export function shortened(text, most = 60) {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** @param {number} address */
export function fullAddress(address) {
  return `0x${address.toString(16)}`;
}

/** @param {number} address */
export function shortAddress(address) {
  return `…${address.toString(16).slice(-4)}`;
}

/** @param {number} bytes */
export function sizeText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const unit = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** unit).toPrecision(unit === 0 ? 4 : 3))} ${units[unit]}`;
}

/**
 * @param {import("viewer/run/program.js").Program} program
 * @param {import("viewer/run/program.js").Routine} routine
 */
export function routineName(program, routine) {
  if (routine.kind === RoutineKind.THUNK) return say("thunk", program.textOf(routine).replace(/\s+/g, " "));
  if (routine.kind === RoutineKind.DECLARED) return routine.name;
  return say(routine.kind === RoutineKind.BLOCK ? "block" : "starter", routine.name);
}

/**
 * The routine with the arguments that it was called with, as in quicksort(1,3).
 * @param {Moment} moment
 * @param {import("viewer/run/run.js").Activation | null} activation
 */
export function activationName(moment, activation) {
  if (activation === null) return "nil";
  const { routine } = activation;
  const entry = moment.at(Math.min(activation.ready, moment.run.length - 1));
  const texts = routine.slots.filter(({ role }) => role === Role.VALUE || role === Role.INOUT)
    .map((slot) => valueOfSlot(entry, activation, slot))
    .filter(({ type }) => isNumberLike(type) || [Kind.POINTER, Kind.SHORT_STRING, Kind.LONG_STRING].some((kind) => kind === type.kind))
    .slice(0, MOST_ARGUMENTS).map((value) => (isNumberLike(value.type) ? value.text : shortened(briefText(value), LONGEST_ARGUMENT)));
  const name = routineName(moment.program, routine);
  return texts.length > 0 && routine.kind === RoutineKind.DECLARED ? `${name}(${texts.join(",")})` : name;
}

/**
 * @param {Moment} moment
 * @param {HeapObject} object
 * @returns {string}
 */
export function objectName(moment, object) {
  if (object.number > 0) return `#${object.number}`;
  if (object.kind === ObjectKind.RECORD) return say("record", activationName(moment, object.activation));
  if (object.kind === ObjectKind.CLOSURE) return say("closure", moment.program.routines[object.type].name);
  if (object.typeName === "weak") return say("weakCell");
  return object.task !== null ? say("task", object.task.number) : object.typeName;
}

/**
 * @param {Moment} moment
 * @param {import("viewer/run/run.js").Task} task
 */
export function taskState(moment, task) {
  if (moment.step >= task.death) return say("finished");
  return say(moment.active?.task === task ? "running" : "suspended");
}

/**
 * The routine that a routine parameter or a thunk stands for.
 * @param {Value} value
 */
export function routineIn({ moment, address, program }) {
  const code = moment.wordAt(address);
  return program.routines.find((routine) => routine.code === code);
}

/**
 * Turbo Pascal's `@` makes pointers to variables, and into objects.
 * @param {Value} value
 */
function pointerText(value) {
  const { moment, target, type, program } = value;
  if (target !== null) return objectName(moment, target);
  const address = type.kind === Kind.POINTER ? value.pointee : 0;
  if (address === 0) return "nil";
  const place = placeAt(moment, address, program.types[type.element].bytes || 1);
  if (place === null) return shortAddress(address);
  return `@${placeName(moment, place)}${address > place.value.address ? ` + ${address - place.value.address}` : ""}`;
}

/**
 * A value on one line. A large one is cut short.
 * @param {Value} value
 * @returns {string}
 */
export function briefText(value, depth = 0) {
  const { type } = value;
  if (type.kind === Kind.LONG_STRING) return value.string ?? UNSET;
  if (type.kind === Kind.DYNAMIC_ARRAY) return briefText(value.items, depth);
  if (isPointer(type)) return pointerText(value);
  if (depth > MOST_DEPTH) return "…";
  if (type.kind === Kind.ROUTINE) {
    const routine = routineIn(value);
    return routine !== undefined ? routineName(value.program, routine) : UNSET;
  }
  if (type.kind === Kind.RECORD) return `(${briefParts(value.fields.map((field) => field.value), value.fields.length, depth)})`;
  if (!isArray(type)) return value.text;
  const first = Array.from({ length: Math.min(value.length, MOST_PARTS) }, (_, position) => value.element(position));
  return value.string ?? `[${briefParts(first, value.length, depth)}]`;
}

/**
 * @param {Value[]} parts
 * @param {number} count of all the parts
 * @param {number} depth
 */
function briefParts(parts, count, depth) {
  const isNested = parts.some(({ type }) => isArray(type) || type.kind === Kind.RECORD || type.kind === Kind.DYNAMIC_ARRAY);
  const shown = parts.slice(0, isNested ? 2 : MOST_PARTS).map((part) => briefText(part, depth + 1));
  return [...shown, ...(count > shown.length ? ["…"] : [])].join(", ");
}

/**
 * @param {Moment} moment
 * @param {import("viewer/run/places.js").Place} place
 * @returns {string}
 */
export function placeName(moment, { slot, object, path }) {
  const holder = object?.kind === ObjectKind.BUFFER ? holderOf(moment, object) : null;
  if (holder !== null) return placeName(moment, { ...holder, path });
  if (object !== null) return objectName(moment, object) + (path === "" && object.kind === ObjectKind.VALUE ? "^" : path);
  if (slot === null || slot.role === Role.TEMPORARY) return say("temporary");
  return (slot.role === Role.RESULT ? say("result") : slot.name) + path;
}
