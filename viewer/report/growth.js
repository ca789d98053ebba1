// The bytes held and lost at each report, stacked, over the time of the run.
import { Sheet } from "viewer/panels/sheet.js";
import { bytesText } from "viewer/report/data.js";
import { say } from "viewer/words/phrases.js";

/** @typedef {import("viewer/report/data.js").Moment} Moment */

const [LEFT, RIGHT, TOP, BOTTOM] = [90, 50, 40, 50];
const TICKS = 4;

/**
 * @param {Moment[]} history
 * @param {number} width
 * @param {number} height
 */
export function drawGrowth(history, width, height) {
  const sheet = new Sheet("growth");
  const most = history.reduce((largest, { held, lost }) => Math.max(largest, held + lost), 16);
  const step = 2 ** Math.ceil(Math.log2(most / (2 * TICKS)));
  const ceiling = Math.ceil(most / step) * step;
  const duration = history[history.length - 1].seconds || 1;
  /** @param {number} seconds */
  const xOf = (seconds) => LEFT + ((width - LEFT - RIGHT) * seconds) / duration;
  /** @param {number} bytes */
  const yOf = (bytes) => height - BOTTOM - ((height - TOP - BOTTOM) * bytes) / ceiling;
  /**
   * @param {string} name
   * @param {(moment: Moment) => number} bytesOf
   */
  const drawArea = (name, bytesOf) => sheet.add("path", name, {
    d: `M${xOf(history[0].seconds)} ${yOf(0)}${history.map((moment) => `L${xOf(moment.seconds)} ${yOf(bytesOf(moment))}`).join("")}V${yOf(0)}Z`,
  });
  for (let bytes = 0; bytes <= ceiling; bytes += step) {
    sheet.add("path", "grid", { d: `M${LEFT} ${yOf(bytes)}H${width - RIGHT}` });
    sheet.text(LEFT - 8, yOf(bytes), bytesText(bytes), "end small");
  }
  for (let tick = 0; tick <= TICKS; tick++) {
    const seconds = (duration * tick) / TICKS;
    sheet.text(xOf(seconds), height - BOTTOM + 16, say("seconds", Number(seconds.toPrecision(3))), "middle small");
  }
  drawArea("lost", ({ held, lost }) => held + lost);
  drawArea("held", ({ held }) => held);
  for (const { seconds, held, lost } of history) {
    sheet.group("moment", { bytes: held + lost }, () => {
      sheet.tip(say("momentOfHeap", Number(seconds.toPrecision(3)), bytesText(held), bytesText(lost)));
      sheet.add("circle", "", { cx: xOf(seconds), cy: yOf(held + lost), r: 3.5 });
    });
  }
  return sheet;
}
