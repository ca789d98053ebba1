#include "cli/exercise/sentences.h"

#include "support/buffer.h"

/* $1 to $5 stand for the parts. */
static const char *const wordings[][LANGUAGE_COUNT] = {
    [SAY_FREE_AT_START] = {"The holes add up to $2.", "空闲区共 $2。"},
    [SAY_SPLIT] = {"$1 goes at $2, in the hole of $3, and leaves $4.",
                   "$1 放在地址 $2：分割大小为 $3 的空闲区，剩余 $4。"},
    [SAY_EXACT_FIT] = {"$1 goes at $2, and fills the hole of $3.",
                       "$1 放在地址 $2：正好填满大小为 $3 的空闲区。"},
    [SAY_WHOLE_HOLE] = {"$1 goes at $2, and gets the whole hole of $3: $4 is too little to keep.",
                        "$1 放在地址 $2：得到大小为 $3 的整个空闲区，因为剩余的 $4 太小。"},
    [SAY_ROUNDED] = {"$1 goes at $2, in a block of $5 from the hole of $3.",
                     "$1 放在地址 $2：从大小为 $3 的空闲区中取得大小为 $5 的块。"},
    [SAY_NO_FIT] = {"$1 does not fit: $2 is free, and the largest hole is $3.",
                    "$1 放不下：空闲共 $2，最大的空闲区为 $3。"},
    [SAY_RELEASED] = {"$1 leaves a hole of $2 at $3.", "$1 在地址 $3 留下大小为 $2 的空闲区。"},
    [SAY_MERGED] = {"$1 merges with the free space beside it, into a hole of $2 at $3.",
                    "$1 与相邻的空闲区合并，得到地址 $3、大小为 $2 的空闲区。"},
    [SAY_NEVER_PLACED] = {"$1 did not fit, so there is nothing to release.",
                          "$1 未能分配，无需释放。"},

    [SAY_ROOTS_AT_START] = {"The roots point to $1.", "根指向：$1。"},
    [SAY_LINKED] = {"$1 now points to $2.", "$1 现在指向 $2。"},
    [SAY_CUT] = {"The pointer from $1 to $2 is cut.", "删除从 $1 到 $2 的指针。"},
    [SAY_ROOTED] = {"A root now points to $2.", "一个根现在指向 $2。"},
    [SAY_UNROOTED] = {"The pointer from a root to $2 is cut.", "删除从根到 $2 的指针。"},
    [SAY_DELETED] = {"Every pointer to $1 is cut.", "删除所有指向 $1 的指针。"},
    [SAY_GONE] = {"$1 has been freed already, so nothing happens.", "$1 已被回收，此步没有效果。"},

    [SAY_COUNT] = {"The count of $1 is now $2.", "$1 的引用计数变为 $2。"},
    [SAY_COUNTED_OUT] = {"$1 is freed, since its count is 0.", "$1 的引用计数为 0，将其回收。"},
    [SAY_CYCLES_STAY] = {"Counting alone finds no more garbage.", "仅靠引用计数找不到更多垃圾。"},
    [SAY_TRIAL] = {"Trial deletion takes away the pointers among the suspects, which leaves $1.",
                   "试探删除：减去可疑对象之间的引用，剩余计数：$1。"},
    [SAY_RESTORED] = {"Still reached from outside, and so restored: $1.",
                      "仍可从外部到达，恢复其计数：$1。"},
    [SAY_CYCLES_FREED] = {"Held only by garbage, and so freed: $1.",
                          "只被垃圾引用，予以回收：$1。"},

    [SAY_ROOTS_MARK] = {"From the roots, mark $2. Work list: $3.",
                        "从根出发，标记：$2。待扫描队列：$3。"},
    [SAY_SCAN_MARKS] = {"Scan $1: mark $2. Work list: $3.", "扫描 $1，标记：$2。待扫描队列：$3。"},
    [SAY_SWEPT] = {"The sweep frees $1.", "清扫，回收：$1。"},
    [SAY_UNMARKED] = {"Unmarked, and so garbage: $1.", "未被标记的对象是垃圾：$1。"},
    [SAY_NEW_ADDRESSES] = {"New addresses: $1.", "新地址：$1。"},
    [SAY_SLID] = {"The objects slide down, and free space starts at $1.",
                  "对象滑向低端，空闲空间从地址 $1 开始。"},

    [SAY_ROOTS_COPY] = {"From the roots, copy $2. Work list: $3; scan = $4, free = $5.",
                        "从根出发，复制：$2。待扫描队列：$3；scan = $4，free = $5。"},
    [SAY_SCAN_COPIES] = {"Scan $1: copy $2. Work list: $3; scan = $4, free = $5.",
                         "扫描 $1，复制：$2。待扫描队列：$3；scan = $4，free = $5。"},
    [SAY_LEFT_BEHIND] = {"Left behind as garbage: $1.", "未被复制的对象是垃圾：$1。"},
    [SAY_FLIPPED] = {"The halves swap roles, and free space starts at $1.",
                     "两个半空间互换角色，空闲空间从地址 $1 开始。"},
};

void spell_sentence(char **buffer, const sentence *said, language tongue) {
    static const char *const nothing[LANGUAGE_COUNT] = {"nothing", "无"};
    for (const char *next = wordings[said->saying][tongue]; *next != '\0'; next++) {
        if (*next == '$') {
            const char *part = said->parts[*++next - '1'];
            buffer_add(buffer, *part != '\0' ? part : nothing[tongue]);
        } else {
            arrput(*buffer, *next);
        }
    }
}
