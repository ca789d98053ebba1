// The events of a trace, as docs/traces.md and pascal/runtime/trace/events.h define them, and a cursor over their bytes.

export const Event = Object.freeze({
  END: 1, START: 2, ALLOCATE: 3, RELEASE: 4, RESIZE: 5,

  GC_HEAP: 16, GC_TYPE: 17, GC_ALLOCATE: 18, GC_BEGIN: 19, GC_PHASE: 20, GC_END: 21, GC_MARK: 22,
  GC_SCAN: 23, GC_MOVE: 24, GC_FREE: 25, GC_COUNT: 26, GC_TRIAL: 27, GC_RESTORE: 28,
  GC_REMEMBER: 29, GC_SPACE: 30, GC_DESTROY: 31,

  ALLOCATOR: 64, SPAN: 65, SEARCH: 66, PASSED: 67, CUT: 68,

  PROGRAM: 80, FILE: 81, SOURCE: 82, TYPE: 83, MEMBER: 84, ROUTINE: 85, SLOT: 86, NAME: 87,
  SITE: 88, AREA: 89, UNIT: 90,

  ENTER: 96, PLACE: 97, BODY: 98, LINE: 99, RETURN: 100, LEAVE: 101, UNWIND: 102, TASK: 103,
  TOP: 104, DISPLAY: 105, TEST: 106, REACH: 107, FIND: 108, WRITE: 109, COPY: 110, UNSET: 111,
  ARRAY: 112, NEW: 113, DISPOSE: 114, CLOSURE: 115, OUTPUT: 116, INPUT: 117, MESSAGE: 118,
  FAULT: 119, ASKED: 120, FOOTPRINT: 121, MISSES: 122, BUFFER: 123, ZERO: 124,
});

export class EventCursor {
  /** @param {Uint8Array} bytes whole events, with no header */
  constructor(bytes) {
    this.bytes = bytes;
    this.kind = 0;
    this.at = 0;
    this.end = 0;
  }

  /** Moves to the next event, and returns whether there is one. */
  next() {
    const start = this.end;
    if (start + 2 > this.bytes.length) return false;
    this.kind = this.bytes[start];
    this.at = start + 2;
    this.end = this.at + this.bytes[start + 1];
    return this.end <= this.bytes.length;
  }

  /** The next field, or 0 if the event has no more. It is exact up to 2^53. */
  number() {
    let value = 0;
    for (let scale = 1; this.at < this.end; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (byte < 128) break;
    }
    return value;
  }

  /** A field with its sign in the lowest bit. */
  signed() {
    const folded = this.number();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }

  /** The bytes of a text field. */
  blob() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, Math.min(this.at, this.end));
  }

  /** A name, which is in UTF-8 whatever the source is in. */
  text() {
    return new TextDecoder().decode(this.blob());
  }
}
