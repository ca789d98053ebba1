// Turns a trace into a Run, in one pass.
import { CollectorEvent, Event, HeapEvent } from "model/schema.js";
import { EventCursor } from "viewer/run/events.js";
import { Extents } from "viewer/run/extents.js";
import { CallReader } from "viewer/run/load_calls.js";
import { CollectorReader } from "viewer/run/load_collector.js";
import { GapReader } from "viewer/run/load_gap.js";
import { ObjectReader } from "viewer/run/load_objects.js";
import { ReportReader } from "viewer/run/load_reports.js";
import { SpanReader } from "viewer/run/load_spans.js";
import { StoreReader } from "viewer/run/load_stores.js";
import { Loader } from "viewer/run/loader.js";
import { Run, Step } from "viewer/run/run.js";
import { Trouble } from "viewer/run/trouble.js";

/** @param {string} base64 of a zlib stream */
export async function unpack(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {Loader} loader */
function finish(loader) {
  const { run } = loader;
  if (run.kinds.values[run.length - 1] !== Step.FAULT) {
    loader.closeStep(run.isCut || run.stoppedAfter >= 0 ? Step.CUT : run.signal !== 0 ? Step.FAULT : Step.END);
  }
  if (run.beats.values[run.beats.length - 1] !== run.length - 1) run.beats.push(run.length - 1);
  for (const changes of [run.memory.changes, run.figures, run.addresses, run.counts, run.parked, run.residents]) {
    changes.seal();
  }
  run.memory.sealPointers();
  run.spanExtents = Extents.ofSpans(run.spans);
  if (run.collector !== "") run.collectedExtents = Extents.ofObjects(run.objects);
  run.trouble = new Trouble(run);
}

/**
 * For the events that a program's run time records.
 * @param {Loader} loader
 * @param {SpanReader} spans
 * @returns {import("viewer/run/events.js").Handlers}
 */
function programHandlers(loader, spans) {
  const objects = new ObjectReader(loader, spans);
  const calls = new CallReader(loader, objects);
  return {
    ...objects.handlers(),
    ...calls.handlers(),
    ...new StoreReader(loader, calls, objects).handlers(),
    ...new GapReader(loader, calls, objects).handlers(),
    ...new ReportReader(loader).handlers(),
  };
}

/**
 * @param {Uint8Array} bytes
 * @param {string} label
 */
export function loadRun(bytes, label) {
  const run = new Run(label);
  const loader = new Loader(run);
  const spans = new SpanReader(loader);
  const handlers = programHandlers(loader, spans);
  const collector = new CollectorReader(loader);
  const event = new EventCursor(bytes);
  while (event.next()) {
    const { kind } = event;
    if (kind >= Event.ENTER) handlers[kind]?.(event);
    else if (kind >= Event.PROGRAM) run.program.read(event);
    else if (kind === HeapEvent.CUT) run.isCut = true;
    else if (kind >= HeapEvent.ALLOCATOR) spans.read(event);
    else if (kind >= CollectorEvent.HEAP) collector.read(event);
    else if (kind === HeapEvent.END) run.signal = event.number();
  }
  run.signal ||= run.replay.report?.trace.signal ?? 0;
  finish(loader);
  return run;
}
