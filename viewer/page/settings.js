// What the reader has chosen. All of it lives in the URL's fragment, so a link shows the same picture.

/** The two frame pointers, as three families of textbooks name them. */
export const NOTATIONS = [
  { frame: "top_sp", top: "top", marksStart: false },
  { frame: "top_ep", top: "top_sp", marksStart: false },
  { frame: "SP", top: "TOP", marksStart: true },
];

export class Settings {
  constructor() {
    this.position = 0;
    this.panel = "";
    this.isDetailed = false;
    this.isFlipped = false;
    this.notation = 0;
    this.language = navigator.language.startsWith("zh") ? "zh" : "en";
    this.theme = "";
  }

  /** @param {string} fragment what it does not name is left as it is */
  read(fragment) {
    const fields = new URLSearchParams(fragment.replace(/^#/, ""));
    const step = Number.parseInt(fields.get("step") ?? "", 10);
    if (!Number.isNaN(step)) this.position = step - 1;
    this.panel = fields.get("panel") ?? this.panel;
    this.isDetailed = fields.has("sequences");
    this.isFlipped = fields.has("up");
    this.notation = Math.max(NOTATIONS.findIndex(({ frame }) => frame === fields.get("notation")), 0);
    const language = fields.get("language");
    if (language !== null) this.language = language === "zh" ? "zh" : "en";
    this.theme = ["light", "dark"].find((theme) => theme === fields.get("theme")) ?? "";
  }

  get fragment() {
    return `#${[
      `step=${this.position + 1}`,
      this.panel !== "" && `panel=${this.panel}`,
      this.isDetailed && "sequences",
      this.isFlipped && "up",
      this.notation > 0 && `notation=${NOTATIONS[this.notation].frame}`,
      this.language !== new Settings().language && `language=${this.language}`,
      this.theme !== "" && `theme=${this.theme}`,
    ].filter(Boolean).join("&")}`;
  }
}
