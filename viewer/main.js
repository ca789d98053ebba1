// Starts the page from the runs that the command has put in it.
import { App } from "viewer/page/app.js";
import { element } from "viewer/page/dom.js";
import { Settings } from "viewer/page/settings.js";
import { loadRun, unpack } from "viewer/run/load.js";
import { setEncodings } from "viewer/run/text.js";
import { say, setLanguage } from "viewer/words/phrases.js";

const scripts = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("script.run")]);
setEncodings(JSON.parse(document.getElementById("encodings")?.textContent ?? "[]"));
setLanguage(new Settings().language);
document.body.replaceChildren(element("p", { class: "sentence" }, say("loading")));
try {
  const runs = await Promise.all(scripts.map(async (script) =>
    loadRun(await unpack(script.textContent ?? ""), script.dataset.label ?? "")));
  new App(runs).start();
} catch (error) {
  document.body.replaceChildren(element("p", { class: "sentence faulty" }, say("unreadable", String(error))));
  throw error;
}
