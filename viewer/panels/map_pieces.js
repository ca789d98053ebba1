// What lies on the heap's map at a moment: blocks, holes and collected objects, gathered in zones.
import { HEADER_BYTES } from "viewer/run/load_collector.js";
import { AllocatorKind } from "viewer/run/load_spans.js";
import { aliveAt } from "viewer/run/moment.js";
import { Deed, Phase, SpanState } from "viewer/run/run.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/panels/looks.js").Looks} Looks */
/** @typedef {import("viewer/run/run.js").HeapObject} HeapObject */
/** @typedef {import("viewer/run/run.js").Span} Span */
/**
 * @typedef {object} Piece
 * @property {number} start
 * @property {number} bytes
 * @property {"used" | "hole" | "forwarded"} state
 * @property {Span | null} span
 * @property {HeapObject | null} object
 */
/** @typedef {{name: string, start: number, end: number, pieces: Piece[], owner: object | undefined}} Zone */

/** A wider gap between pieces starts a new zone. */
const WIDEST_GAP = 512;

export class MapPieces {
  /** @param {Looks} looks */
  constructor(looks) {
    const { moment, collection } = looks;
    const { run, step } = moment;
    this.moment = moment;
    this.collection = collection;
    // What a collection frees stays in view until its space is taken, or the pause ends.
    this.hasMovedOn = collection !== null && (collection.phase === Phase.SLIDE || collection.phase === Phase.FLIP);
    this.spans = aliveAt(run.spans, step);
    /** @type {HeapObject[]} */
    this.objects = [];
    if (run.collector !== "") this.objects = collection === null || this.hasMovedOn ? moment.objects : aliveAt(run.objects, step, collection.stageBegin);
  }

  get count() {
    return this.spans.length + this.objects.length;
  }

  /** @param {(start: number, bytes: number, state: Piece["state"], span: Span | null, object: HeapObject | null) => void} visit */
  forEach(visit) {
    const { moment, collection } = this;
    const showsOldPlaces = collection !== null && !collection.isPlanned && !this.hasMovedOn;
    for (const span of this.spans) {
      visit(span.start, span.bytes, span.state === SpanState.USED ? "used" : "hole", span, span.object);
    }
    for (const object of this.objects) {
      const old = showsOldPlaces ? collection.otherAddress(object) : 0;
      visit(moment.addressOf(object) - HEADER_BYTES, object.bytes, "used", null, object);
      if (old !== 0) visit(old - HEADER_BYTES, object.bytes, "forwarded", null, object);
    }
  }

  /**
   * In address order.
   * @param {number} from
   * @param {number} to
   */
  within(from = 0, to = Infinity) {
    /** @type {Piece[]} */
    const pieces = [];
    this.forEach((start, bytes, state, span, object) => {
      if (start < to && start + bytes > from) pieces.push({ start, bytes, state, span, object });
    });
    return pieces.sort((one, other) => one.start - other.start);
  }

  /** Where this step did something; 0 if nowhere. */
  get subjectAddress() {
    const { moment } = this;
    const { spans, objects } = moment.run;
    const deed = moment.deeds.findLast(({ kind }) => kind === Deed.SPAN || (kind >= Deed.ALLOCATE && kind !== Deed.PHASE));
    if (deed !== undefined) return deed.kind === Deed.SPAN ? spans[deed.first].start : moment.addressOf(objects[deed.first]);
    const newest = this.objects[this.objects.length - 1];
    return newest !== undefined ? moment.addressOf(newest) : this.spans[this.spans.length - 1]?.start ?? 0;
  }

  /** The half that objects were last made in. */
  get fromSpace() {
    const { moment, collection } = this;
    const before = collection !== null && !this.hasMovedOn ? moment.at(collection.pause.begin) : moment;
    const halves = this.objects.slice(-20).map((object) => moment.spaceHolding(before.addressOf(object)));
    return halves.findLast((space) => space?.name === "half");
  }

  /** @param {Piece} piece */
  nameOfZone({ span, start }) {
    const { moment, collection } = this;
    if (span !== null) {
      const { kind, name } = span.allocator;
      return kind === AllocatorKind.HEAP ? name : say(kind === AllocatorKind.POOL ? "pool" : "stackAllocator");
    }
    const space = moment.spaceHolding(start);
    if (space?.name === "half") {
      if (collection === null || this.hasMovedOn) return say(space === this.fromSpace ? "halfInUse" : "otherHalf");
      return say(space === this.fromSpace ? "fromSpace" : "toSpace");
    }
    return moment.run.collector === "generational" ? say(space?.name === "nursery" ? "nursery" : "oldSpace") : "";
  }

  /**
   * @param {Piece[]} pieces in address order
   * @param {boolean} isWhole whether they are all that there are
   */
  zonesOf(pieces, isWhole) {
    /** @type {Zone[]} */
    const zones = [];
    for (const piece of pieces) {
      const space = piece.span === null ? this.moment.spaceHolding(piece.start) : undefined;
      const owner = piece.span?.allocator ?? space;
      let zone = zones.findLast((each) => each.owner === owner);
      if (zone === undefined || piece.start > zone.end + WIDEST_GAP) {
        const start = space !== undefined && piece.start <= space.start + WIDEST_GAP ? space.start : piece.start;
        zones.push((zone = { name: this.nameOfZone(piece), start, end: start, pieces: [], owner }));
      }
      zone.pieces.push(piece);
      zone.end = Math.max(zone.end, piece.start + piece.bytes);
    }
    for (const space of isWhole && pieces.length > 0 ? this.moment.run.spaces : []) {
      if ((space.name === "half" || space.name === "nursery") && !zones.some(({ owner }) => owner === space)) {
        const name = this.nameOfZone({ start: space.start, bytes: 0, state: "hole", span: null, object: null });
        zones.push({ name, start: space.start, end: space.start, pieces: [], owner: space });
      }
    }
    return zones.sort((one, other) => one.start - other.start);
  }
}
