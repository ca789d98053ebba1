// The page of a report of `strata check`, and the lines in a trace's page.
import assert from "node:assert/strict";
import { join } from "node:path";
import { BUILD, FOLDER, saved, strata } from "./browser.mjs";
import { shows } from "./support.mjs";

const SUBJECT = join(BUILD, "tests/checker/check_memory");

const MARKUP = "</script><img src=x onerror=alert(1)>";
const frame = (name, line) => ({ function: name, file: "src/server.c", line, module: "server", offset: line });
const stack = (name) => [frame(name, 5), frame("main", 9)];
const table = { bytes: 600, blocks: 6, stack: stack("remember"), path: ["table", "6 blocks from remember"], retained: 900 };
const REPORT = saved("made.json", JSON.stringify({
  command: ["./server", MARKUP], when: "after 2.0 s",
  errors: [{ kind: "double-free", message: "a second release", stack: stack("again"), allocated: stack("make"), freed: stack("first") }],
  lost: [{ bytes: 100, blocks: 1, direct: true, retained: 100, stack: stack(MARKUP) }],
  held: [table, { bytes: 300, blocks: 3, stack: stack("name"), path: [...table.path, "3 blocks from name"], retained: 300 }],
  growth: [{ ...table, bytes: 400, blocks: 4, retained: undefined }],
  history: [{ seconds: 1, held: 500, lost: 0 }, { seconds: 2, held: 900, lost: 100 }],
  totals: { lost: { bytes: 100, blocks: 1 }, held: { bytes: 900, blocks: 9 }, allocations: 12, guarded: 10 },
}));

shows("the flame graph, the holders and the growth", REPORT, async (view) => {
  const widths = () => view.page.$$eval(".flame > .held", (boxes) => boxes.map((box) => Number(box.getAttribute("width")) + 1));
  assert.deepEqual(await view.data(".flame", "name", "bytes"),
    [" 1000", "main (server.c:9) 1000", "remember (server.c:5) 600", "name (server.c:5) 300", `${MARKUP} (server.c:5) 100`]);
  const [whole, , remember] = await widths();
  assert.ok(Math.abs(remember / whole - 0.6) < 1e-9);
  assert.equal(await view.page.locator("img").count(), 0);
  assert.match(await view.text(".misuse"), /double-free.*again.*freed at.*first.*allocated at.*make/);
  await view.click(".flame[data-name^=name]");
  assert.deepEqual(await widths(), [whole, whole, whole]);
  assert.deepEqual(await view.texts(".details h3"), ["300 B in 3 blocks"]);

  await view.press("3");
  assert.deepEqual(await view.data(".holder", "level", "name", "bytes"), ["0 table 900", "1 6 blocks from remember 900", "2 3 blocks from name 300"]);
  await view.click(".holder");
  assert.deepEqual(await view.data(".holder", "name"), ["table"]);

  await view.press("4");
  assert.deepEqual(await view.data(".moment", "bytes"), ["500", "1000"]);
  assert.deepEqual(await view.texts(".details h3"), ["Grown by 400 B in 4 blocks"]);
});

const TRACE = join(FOLDER, "list.trace");
assert.equal(strata(`record -o ${TRACE} ${SUBJECT} lose_list`).status, 0);

shows("a recorded call's line", TRACE, async (view) => {
  assert.match(await view.stepUntil(/asks for 100 bytes/), /allocated in make_list \(memory\.c:\d+\)/);
});
