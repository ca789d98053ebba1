// A report, as docs/check.md describes it, but with each frame listed once and known by its index.

/** @typedef {{function: string, file: string, line: number, module: string, offset: number}} Frame */
/** @typedef {{bytes: number, blocks: number}} Amount */
/** @typedef {Amount & {stack: number[], path?: string[], retained?: number, direct?: boolean}} Entry */
/** @typedef {{kind: string, message: string, stack: number[], allocated: number[], freed: number[]}} Misuse */
/** @typedef {{seconds: number, held: number, lost: number}} Moment */
/**
 * @typedef {object} Report
 * @property {Frame[]} frames
 * @property {Misuse[]} errors
 * @property {Entry[]} lost
 * @property {Entry[]} held
 * @property {Entry[]} growth
 * @property {Moment[]} history
 * @property {{lost?: Amount, held?: Amount, leaks?: Amount, allocations?: number, guarded?: number}} totals
 * @property {number[]} [crash]
 * @property {string[]} [command]
 * @property {string} [title]
 * @property {string} [when]
 * @property {string} [unexamined]
 * @property {boolean} [sampled]
 */

/**
 * A profile and a trace's leaks lack most of the lists.
 * @param {string} text
 * @returns {Report}
 */
export function readReport(text) {
  const given = JSON.parse(text);
  return { errors: [], lost: [], held: given.leaks ?? [], growth: [], history: [], totals: {}, ...given };
}

/** @param {string} path */
function lastComponent(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {Frame} frame */
export function frameText({ function: name, file, line, module = "", offset = 0 }) {
  if (line) return `${name || "?"} (${lastComponent(file)}:${line})`;
  if (name) return module ? `${name} (${lastComponent(module)})` : name;
  return module ? `${lastComponent(module)}+0x${offset.toString(16)}` : "?";
}

/** @param {number} bytes */
export function bytesText(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return power === 0 ? `${Math.round(bytes)} B` : `${Number((bytes / 1024 ** power).toPrecision(bytes >= 1000 * 1024 ** power ? 4 : 3))} ${"KMGT"[power - 1]}iB`;
}

/** A node of a prefix tree of entries: of their stacks, or of their paths. */
export class Branch {
  /**
   * @param {string} label
   * @param {Branch | null} parent
   */
  constructor(label, parent) {
    this.label = label;
    this.parent = parent;
    this.bytes = 0;
    this.lostBytes = 0;
    /** @type {Entry[]} all that pass through it */
    this.entries = [];
    /** @type {Map<string, Branch>} */
    this.branches = new Map();
  }

  /**
   * @param {string[]} labels from here outwards
   * @param {Entry} entry
   */
  add(labels, entry) {
    this.bytes += entry.bytes;
    if (entry.direct !== undefined) this.lostBytes += entry.bytes;
    this.entries.push(entry);
    if (labels.length === 0) return;
    const branch = this.branches.get(labels[0]) ?? new Branch(labels[0], this);
    this.branches.set(labels[0], branch);
    branch.add(labels.slice(1), entry);
  }

  /** Largest first. */
  get children() {
    return [...this.branches.values()].sort((one, other) => other.bytes - one.bytes);
  }
}
