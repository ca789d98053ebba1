// A flame graph (Gregg), hanging down: each call is as wide as the live bytes allocated under it.
import { Sheet } from "viewer/panels/sheet.js";
import { Branch, bytesText, frameText } from "viewer/report/data.js";

const ROW = 22;
const MARGIN = 10;
const NARROWEST = 1.5;
const NARROWEST_LABELLED = 28;

/**
 * @param {import("viewer/report/data.js").Report} report
 * @param {boolean} isInverted whether the allocating call comes first
 */
export function callTree({ lost, held, frames }, isInverted) {
  const root = new Branch("", null);
  for (const entry of [...lost, ...held]) {
    const labels = entry.stack.map((index) => frameText(frames[index]));
    root.add(isInverted ? labels : labels.reverse(), entry);
  }
  return root;
}

/**
 * The chosen call and its callers take the whole width.
 * @param {Branch} chosen
 * @param {string} rootLabel
 * @param {number} width
 * @param {(branch: Branch) => void} choose
 */
export function drawFlames(chosen, rootLabel, width, choose) {
  const sheet = new Sheet("flames");
  /**
   * @param {Branch} branch
   * @param {number} x
   * @param {number} span
   * @param {number} level
   */
  const drawCall = (branch, x, span, level) => sheet.group(`flame ${branch === chosen ? "chosen" : ""}`, { name: branch.label, bytes: branch.bytes }, () => {
    const y = MARGIN + level * ROW;
    const text = `${branch.label || rootLabel} · ${bytesText(branch.bytes)}`;
    sheet.tip(text);
    sheet.button(`${level} ${branch.label}`, () => choose(branch));
    sheet.box(x, y, span - 1, ROW - 1, "held", 2);
    if (branch.lostBytes > 0) sheet.box(x, y, Math.max((span - 1) * branch.lostBytes / branch.bytes, 1), ROW - 1, "lost", 2);
    if (span >= NARROWEST_LABELLED) sheet.text(x + 4, y + ROW / 2 - 1, text, "small", span - 8);
  });
  /** @type {(...place: Parameters<typeof drawCall>) => void} */
  const drawFrom = (branch, x, span, level) => {
    drawCall(branch, x, span, level);
    let left = x;
    for (const child of branch.children) {
      const childSpan = (span * child.bytes) / (branch.bytes || 1);
      if (childSpan >= NARROWEST) drawFrom(child, left, childSpan, level + 1);
      left += childSpan;
    }
  };
  const callers = [];
  for (let branch = chosen.parent; branch !== null; branch = branch.parent) callers.unshift(branch);
  callers.forEach((branch, level) => drawCall(branch, MARGIN, width - 2 * MARGIN, level));
  drawFrom(chosen, MARGIN, width - 2 * MARGIN, callers.length);
  return sheet;
}
