// The page's own words, in the order of languages that the sentences have.

const ENGLISH = {
  code: "en",
  name: "English",
  language: "Language",
  first: "First",
  back: "Back",
  next: "Next",
  last: "Last",
  timeline: "Moment",
  keys: "Keys: ← → one moment, ↑ ↓ one step, Home, End. Click a step to go to its end.",
  roots: "roots",
  hole: "hole",
  used: "in use",
  waiting: "on the work list, or on trial",
  scanned: "scanned, or restored",
  absent: "freed",
  current: "this half",
  other: "the other half",
  /** @type {Record<string, string>} */
  heaps: {},
};

/** @type {typeof ENGLISH} */
const CHINESE = {
  code: "zh-Hans",
  name: "简体中文",
  language: "语言",
  first: "开头",
  back: "后退",
  next: "前进",
  last: "结尾",
  timeline: "时刻",
  keys: "按键：← → 移动一个时刻，↑ ↓ 移动一步，Home、End。点击某一步可跳到该步结束处。",
  roots: "根",
  hole: "空闲区",
  used: "已占用",
  waiting: "待扫描或试探中",
  scanned: "已扫描或已恢复",
  absent: "已回收",
  current: "当前半空间",
  other: "另一半空间",
  heaps: {
    "first-fit": "首次适应",
    "next-fit": "循环首次适应",
    "best-fit": "最佳适应",
    "worst-fit": "最坏适应",
    refcount: "引用计数",
    "mark-sweep": "标记-清扫",
    "mark-compact": "标记-压缩",
    copying: "复制",
  },
};

/** @typedef {typeof ENGLISH} Words */

export const LANGUAGES = [ENGLISH, CHINESE];
