// The strip over the heap during a collection: its phases, its work list and its colours.
import { Phase } from "model/schema.js";
import { headingWidth, textWidth } from "viewer/panels/sheet.js";
import { objectName } from "viewer/words/naming.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/panels/sheet.js").Sheet} Sheet */
/** @typedef {import("viewer/panels/looks.js").Looks} Looks */
/** @typedef {import("viewer/words/phrases.js").Phrase} Phrase */

const MOST_LISTED = 8;
const LINE = 25;
const STAGE_WIDTH = 68;

/**
 * @param {Sheet} sheet
 * @param {Looks} looks
 * @param {Phrase} phrase
 * @param {import("viewer/run/run.js").HeapObject[]} first
 * @param {number} count
 * @param {number} y
 */
function drawList(sheet, { moment }, phrase, first, count, y) {
  sheet.group("list", { name: phrase }, () => {
    let x = 18 + headingWidth(say(phrase));
    sheet.text(10, y, say(phrase), "heading");
    for (const object of first) x = sheet.chip(x, y, objectName(moment, object), "queued") + 4;
    if (count === 0) sheet.text(x, y, say("empty"), "quiet");
    if (count > first.length) sheet.text(x + 4, y, say("moreElements", count - first.length), "small quiet");
  });
}

/**
 * @param {Sheet} sheet
 * @param {Looks} looks
 * @param {import("viewer/run/collection.js").Collection} collection
 * @param {import("viewer/panels/sheet.js").Context} context
 */
function drawPhases(sheet, { moment }, { pause, phaseIndex }, context) {
  const heading = say(pause.isMinor ? "minorCollection" : "fullCollection", moment.pausesBegun);
  const start = 18 + headingWidth(heading);
  let x = start;
  let y = 14;
  sheet.text(10, y, heading, "heading");
  pause.phases.slice(0, 24).forEach(({ step, phase }, index) => {
    const name = say(/** @type {Phrase} */ (`phase${phase}`));
    if (x + textWidth(name) + 24 > context.width || (phase === Phase.ROOTS && index > 0)) [x, y] = [start, y + LINE];
    if (phase === Phase.ROOTS && moment.run.collector === "generational") {
      sheet.text(x, y, say(index > 0 ? "oldSpace" : "nursery"), "small strong");
      x += STAGE_WIDTH;
    }
    sheet.group("phase", { name, isCurrent: String(index === phaseIndex) }, () => {
      sheet.button(`phase ${index}`, () => context.goTo(step));
      x = sheet.chip(x, y, name, index === phaseIndex ? "current" : index < phaseIndex ? "" : "quiet") + 5;
    });
  });
  return y + LINE;
}

/**
 * Returns where it ends.
 * @param {Sheet} sheet
 * @param {Looks} looks
 * @param {import("viewer/panels/sheet.js").Context} context
 */
export function drawCollection(sheet, looks, context) {
  const { collection, remembered, moment: { run } } = looks;
  let y = collection !== null ? drawPhases(sheet, looks, collection, context) : 14;
  if (collection !== null && run.collector === "refcount") {
    sheet.legend(0, y, [["box", "block trial", say("onTrial")], ["box", "block scanned", say("restored")], ["box", "block gone", say("freed")]]);
    y += LINE;
  } else if (collection !== null) {
    const { queue } = collection;
    drawList(sheet, looks, "workList", queue.slice(0, MOST_LISTED).map((id) => run.objects[id]), queue.length, y);
    y = sheet.legend(0, y + LINE - 3, [
      ["box", "block unseen", say("unseen")], ["box", "block queued", say("queued")],
      ["box", "block scanned", say("scanned")], ["box", "block gone", say("freed")],
    ], context.width) + LINE - 1;
  }
  if (run.collector === "generational") {
    drawList(sheet, looks, "rememberedSet", [...remembered].slice(0, MOST_LISTED), remembered.size, y);
    y += LINE;
  }
  return y - 12;
}
