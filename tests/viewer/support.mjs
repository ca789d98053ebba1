import { after, test } from "node:test";
import { closeBrowser, View } from "./browser.mjs";

after(closeBrowser);

/** A test of the page that a command writes. `options` are those of View.open. */
export function shows(name, command, check, options = {}) {
  test(`${name}: ${command.replace(/\S*\//, "")}`, { timeout: 300000 }, async () => {
    const view = await View.open(command, options);
    await check(view);
    view.assertUntroubled();
  });
}
