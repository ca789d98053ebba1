// The tree of what holds what: the paths of the held memory, joined where they start alike.
import { Sheet } from "viewer/panels/sheet.js";
import { Branch, bytesText } from "viewer/report/data.js";

const ROW = 24;
const MARGIN = 10;
const BAR = 110;
const TREE_LEFT = 215;
const INDENT = 22;

/** A branch starts open if it holds at least this much of the whole. */
const OPEN_FRACTION = 0.03;

/** @param {import("viewer/report/data.js").Report} report */
export function holderTree({ held }) {
  const root = new Branch("", null);
  for (const entry of held) {
    if (entry.path !== undefined) root.add(entry.path, entry);
  }
  return root;
}

/**
 * @param {Branch} root
 * @param {Branch} chosen
 * @param {Set<Branch>} toggled those that the reader has opened or closed
 * @param {number} width
 * @param {(branch: Branch) => void} choose
 */
export function drawHolders(root, chosen, toggled, width, choose) {
  const sheet = new Sheet("holders");
  let y = MARGIN;
  /**
   * @param {Branch} branch
   * @param {number} level
   */
  const drawFrom = (branch, level) => {
    const isOpen = branch.bytes >= OPEN_FRACTION * root.bytes !== toggled.has(branch);
    const x = TREE_LEFT + level * INDENT;
    sheet.group(`holder ${branch === chosen ? "chosen" : ""}`, { name: branch.label, bytes: branch.bytes, level }, () => {
      sheet.tip(branch.label);
      sheet.button(`${y}`, () => choose(branch));
      sheet.box(MARGIN, y, width - 2 * MARGIN, ROW - 1, "row", 3);
      sheet.box(MARGIN + 4, y + 5, Math.max((BAR * branch.bytes) / (root.bytes || 1), 1), ROW - 11, "bar");
      sheet.text(TREE_LEFT - 14, y + ROW / 2 - 1, bytesText(branch.bytes), "end");
      const sign = branch.branches.size === 0 ? "·" : isOpen ? "▾" : "▸";
      sheet.text(x, y + ROW / 2 - 1, `${sign} ${branch.label}`, level === 0 ? "root" : "", width - x - 2 * MARGIN);
    });
    y += ROW;
    for (const child of isOpen ? branch.children : []) drawFrom(child, level + 1);
  };
  for (const branch of root.children) drawFrom(branch, 0);
  return sheet;
}
