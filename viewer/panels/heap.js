// The heap, twice: its map, and then its objects with the roots that reach them.
import { drawCollection } from "viewer/panels/collection.js";
import { drawFreeLists } from "viewer/panels/free_lists.js";
import { Graph } from "viewer/panels/graph.js";
import { Looks, typeClass } from "viewer/panels/looks.js";
import { HeapMap } from "viewer/panels/map.js";
import { headingWidth, Sheet, textWidth } from "viewer/panels/sheet.js";
import { aliveAt } from "viewer/run/moment.js";
import { ObjectKind } from "viewer/run/run.js";
import { objectName, sizeText } from "viewer/words/naming.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/panels/sheet.js").Context} Context */
/** @typedef {import("viewer/run/moment.js").Moment} Moment */
/** @typedef {import("viewer/run/reach.js").Edge} Edge */
/** @typedef {import("viewer/run/run.js").HeapObject} HeapObject */

const MOST_OBJECTS = 32;
const SEARCHED_OBJECTS = 4000;
const MOST_ROOTS = 24;
const MOST_TYPES = 12;
const PATH_ENDS = 6;

/** @param {Edge} root */
function rootName({ activation, label }) {
  const name = label === "" ? say("accessLink") : label;
  return activation !== null && activation.id > 0 ? `${activation.routine.name}: ${name}` : name;
}

/**
 * Those that the step or the reader is concerned with come first, if not all can be drawn.
 * @param {Looks} looks
 */
function chooseObjects({ moment, reach, collection, subjects, path }) {
  const { run, step } = moment;
  /** @param {HeapObject} object */
  const isDrawn = ({ kind, activation }) =>
    kind !== ObjectKind.OTHER && (kind !== ObjectKind.RECORD || step >= (activation?.death ?? 0));
  const isLarge = !reach.isComplete && run.objects.length > SEARCHED_OBJECTS;
  const present = isLarge ? [] : (collection !== null ? aliveAt(run.objects, step, collection.stageBegin) : moment.objects).filter(isDrawn);
  const inOrder = [...reach.roots.map(({ target }) => target), ...reach.reached.keys()].filter(isDrawn);
  const lost = present.slice(-SEARCHED_OBJECTS).filter((object) => !reach.reached.has(object));
  const concerned = [...path.slice(-PATH_ENDS).map(({ target }) => target), ...subjects].filter(isDrawn);
  const chosen = new Set(concerned);
  for (const object of [...(reach.isComplete ? lost.slice(-MOST_OBJECTS / 4) : []), ...inOrder, ...lost]) {
    if (chosen.size < MOST_OBJECTS) chosen.add(object);
  }
  const objects = [...new Set([...inOrder, ...lost, ...concerned])].filter((object) => chosen.has(object));
  const dangling = reach.dangling.filter((object) => !chosen.has(object)).slice(0, MOST_OBJECTS / 4);
  const left = present.length - objects.filter(({ death }) => death > (collection?.stageBegin ?? step)).length;
  return { objects: [...objects, ...new Set(dangling)], rest: isLarge ? say("moreReached") : left > 0 ? say("moreObjects", left) : "" };
}

/**
 * @param {Looks} looks
 * @param {HeapObject} selected
 */
function pathText({ moment, path }, selected) {
  const name = objectName(moment, selected);
  if (path.length === 0) return say("notKeptAlive", name);
  const links = path.map((edge, index) => {
    const isShown = index < PATH_ENDS / 2 || index >= path.length - PATH_ENDS / 2;
    if (!isShown) return index === PATH_ENDS / 2 ? say("moreElements", path.length - PATH_ENDS) : "";
    return edge.holder === null ? rootName(edge) : objectName(moment, edge.holder) + edge.label.replace(/^(?=\w)/, ".");
  });
  return say("keptAlive", name, [...links.filter((link) => link !== ""), name].join(" → "));
}

/**
 * Each root stands level with its object, or below the root before it.
 * @param {Sheet} sheet
 * @param {Graph} graph
 * @param {Edge[]} roots
 * @param {number} right
 */
function drawRoots(sheet, graph, roots, right) {
  const { moment, path } = graph.looks;
  /** @param {Edge} root */
  const level = ({ target }) => {
    const node = graph.nodes.get(target);
    return node === undefined ? 0 : node.y + (node.column === 0 ? 10.5 : -20 + node.column);
  };
  let y = 0;
  for (const root of roots.toSorted((one, other) => level(one) - level(other))) {
    const isDangling = moment.step >= Math.min(root.target.death, root.target.disposal);
    const tone = isDangling ? "danger" : root.isWeak ? "weak" : "";
    y = Math.max(y + 22, level(root));
    sheet.group("root", { name: rootName(root) }, () => {
      sheet.tip(rootName(root));
      sheet.box(10, y - 10, right - 10, 20, `chip ${tone}`, 5);
      sheet.text(15, y, rootName(root), tone, right - 26);
    });
    const isOnPath = path[0]?.target === root.target && path[0].label === root.label;
    graph.connect([right - 5, y], right + 6, -1, { name: root.label, text: "", address: 0, bytes: 0, target: root.target, tone: isOnPath ? "lit" : tone });
  }
  return y + 12;
}

/**
 * @param {Sheet} sheet
 * @param {Looks} looks
 * @param {Context} context
 * @param {number} top
 */
function drawObjects(sheet, looks, context, top) {
  const { objects, rest } = chooseObjects(looks);
  if (objects.length === 0) return;
  const graph = new Graph(sheet, looks, context, objects);
  const roots = looks.reach.roots.filter(({ target }) => graph.nodes.has(target)).slice(0, MOST_ROOTS);
  const right = Math.min(Math.max(...roots.map((root) => textWidth(rootName(root))), 32), 130) + 26;
  const hint = looks.selected !== null ? pathText(looks, looks.selected) : looks.reach.isComplete ? "" : say("leaksUnknown");
  sheet.text(10, top + 12, say("heapGraph"), "heading");
  sheet.text(22 + headingWidth(say("heapGraph")), top + 12, hint, looks.selected !== null ? "path strong" : "small quiet", context.width - 100);
  graph.arrange(right + 34, top + 22, context.width - right - 34);
  graph.draw();
  const bottom = Math.max(drawRoots(sheet, graph, roots, right), graph.bottom);
  if (rest !== "") sheet.text(10, bottom + 16, rest, "small quiet");
}

/** @param {Moment} moment */
function censusOf({ run: { objects, collectedExtents }, step }) {
  const alive = collectedExtents.aliveAt(step);
  /** @type {{sample: HeapObject, count: number, bytes: number}[]} */
  const tallies = [];
  for (let index = 0; index < alive.length; index++) {
    const tally = (tallies[collectedExtents.types[alive[index]]] ??= { sample: objects[alive[index]], count: 0, bytes: 0 });
    tally.count++;
    tally.bytes += collectedExtents.sizes[alive[index]];
  }
  return Object.values(tallies);
}

/**
 * A trace has no pointers to draw.
 * @param {Sheet} sheet
 * @param {Moment} moment
 * @param {Context} context
 * @param {number} top
 */
function drawCensus(sheet, moment, context, top) {
  const largest = censusOf(moment).sort((one, other) => other.bytes - one.bytes).slice(0, MOST_TYPES);
  if (largest.length > 0) sheet.text(10, top + 12, say("objectsByType"), "heading");
  largest.forEach(({ sample, count, bytes }, index) => sheet.group("census", { name: sample.typeName, count }, () => {
    const y = top + 36 + 20 * index;
    sheet.text(10, y, sample.typeName, "", 150);
    sheet.text(230, y, count.toLocaleString("en"), "end");
    sheet.text(310, y, sizeText(bytes), "end quiet");
    sheet.box(320, y - 7, (Math.max(context.width - 350, 60) * bytes) / largest[0].bytes, 14, `block ${typeClass(sample)}`);
  }));
}

/**
 * @param {Moment} moment
 * @param {Context} context
 */
export function drawHeap(moment, context) {
  const sheet = new Sheet("heap");
  const looks = new Looks(moment, context.marks);
  const map = new HeapMap(sheet, looks, context);
  const bottom = drawFreeLists(map, map.draw(drawCollection(sheet, looks, context)));
  if (moment.program.hasSource) drawObjects(sheet, looks, context, bottom + 2);
  else drawCensus(sheet, moment, context, bottom + 2);
  if (looks.selected === null) sheet.focus = null;
  return sheet;
}
