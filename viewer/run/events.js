// A cursor over the events of a trace, which docs/traces.md and model/schema.def define.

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

/** @typedef {Record<number, (event: EventCursor) => unknown>} Handlers by the kind of event */
