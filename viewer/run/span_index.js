// One allocator's present spans in address order, as short sorted pieces so that no change is slow.
import { countWhile } from "viewer/run/history.js";

/** @typedef {import("viewer/run/run.js").Span} Span */

const LONGEST_PIECE = 128;

export class SpanIndex {
  constructor() {
    /** @type {Span[][]} none is empty */
    this.pieces = [];
  }

  /**
   * The piece and the index in it of the first span that ends after an address.
   * @param {number} address
   */
  locate(address) {
    const pieces = this.pieces;
    /** @param {Span} span */
    const isBefore = (span) => span.start + span.bytes <= address;
    const piece = countWhile(pieces.length - 1, (each) => isBefore(pieces[each][pieces[each].length - 1]));
    const spans = pieces[piece] ?? [];
    return { piece, index: countWhile(spans.length, (each) => isBefore(spans[each])) };
  }

  /**
   * @param {number} address
   * @returns {Span | undefined}
   */
  firstAfter(address) {
    const { piece, index } = this.locate(address);
    return this.pieces[piece]?.[index];
  }

  /** @param {Span} span */
  remove(span) {
    const { piece, index } = this.locate(span.start);
    this.pieces[piece].splice(index, 1);
    if (this.pieces[piece].length === 0) this.pieces.splice(piece, 1);
  }

  /** @param {Span} span which overlaps none */
  add(span) {
    const { piece, index } = this.locate(span.start);
    const spans = (this.pieces[piece] ??= []);
    spans.splice(index, 0, span);
    if (spans.length > LONGEST_PIECE) this.pieces.splice(piece + 1, 0, spans.splice(LONGEST_PIECE / 2));
  }
}
