// One allocator's present spans in address order, as short sorted pieces so that no change is slow.
// The searches read only arrays of numbers, which lie together in memory as spans do not.

/** @typedef {import("viewer/run/run.js").Span} Span */
/** @typedef {{ends: number[], spans: Span[]}} Piece */

const LONGEST_PIECE = 32;

/**
 * @param {number[]} sorted
 * @param {number} bound
 */
function countUpTo(sorted, bound) {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class SpanIndex {
  constructor() {
    /** @type {Piece[]} only the last may be empty */
    this.pieces = [{ ends: [], spans: [] }];
    /** @type {number[]} where each piece but the last ends */
    this.limits = [];
    // The cursor.
    this.piece = 0;
    this.index = 0;
  }

  get spans() {
    return this.pieces.flatMap(({ spans }) => spans);
  }

  /**
   * The span at the cursor.
   * @returns {Span | undefined}
   */
  get current() {
    const { spans } = this.pieces[this.piece];
    return this.index < spans.length ? spans[this.index] : undefined;
  }

  /**
   * Puts the cursor at the first span that ends after an address.
   * @param {number} address
   */
  seek(address) {
    this.piece = countUpTo(this.limits, address);
    this.index = countUpTo(this.pieces[this.piece].ends, address);
  }

  /** Removes the span at the cursor, which moves on to the next. */
  remove() {
    const { ends, spans } = this.pieces[this.piece];
    for (let index = this.index + 1; index < ends.length; index++) {
      ends[index - 1] = ends[index];
      spans[index - 1] = spans[index];
    }
    ends.pop();
    spans.pop();
    if (this.index < ends.length || this.piece === this.limits.length) return;
    if (ends.length > 0) {
      this.limits[this.piece++] = ends[ends.length - 1];
    } else {
      this.pieces.splice(this.piece, 1);
      this.limits.splice(this.piece, 1);
    }
    this.index = 0;
  }

  /** @param {Span} span which belongs just before the cursor */
  insert(span) {
    const { ends, spans } = this.pieces[this.piece];
    for (let index = ends.length; index > this.index; index--) {
      ends[index] = ends[index - 1];
      spans[index] = spans[index - 1];
    }
    ends[this.index] = span.start + span.bytes;
    spans[this.index] = span;
    if (ends.length <= LONGEST_PIECE) return;
    this.pieces.splice(this.piece + 1, 0, { ends: ends.splice(LONGEST_PIECE / 2), spans: spans.splice(LONGEST_PIECE / 2) });
    this.limits.splice(this.piece, 0, ends[ends.length - 1]);
  }
}
