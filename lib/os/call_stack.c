/* Unwinding with a cache of rules. A program makes its calls from a few thousand places, so nearly
 * every step is one look-up and two loads from the stack. */
#include "lib/os/call_stack.h"

#include "lib/os/cfi.h"

#include <stdatomic.h>
#include <string.h>

enum { CACHE_BITS = 12 };

/* A step that leads farther than this has left the stack. */
#define LARGEST_FRAME ((uintptr_t)16 << 20)

typedef struct {
    uintptr_t pc, stack_pointer, frame_pointer;
} registers;

typedef union {
    unwind_rule rule;
    uint64_t words[2];
} packed_rule;

_Static_assert(sizeof(unwind_rule) <= 2 * sizeof(uint64_t), "a rule fits the cache");

/* Threads use this with no lock. An entry that two have written at once fails its check, as in the
 * lockless hash table of Hyatt and Mann. */
static struct {
    _Atomic uint64_t check;
    _Atomic uint64_t words[2];
} cache[1 << CACHE_BITS];

static uint64_t mix(uint64_t hash, uint64_t word) {
    return ((hash ^ hash >> 32) + word) * 0x9e3779b97f4a7c15U;
}

/* It covers the code before `pc` too, since another library may come to lie at the same address. */
static uint64_t check_for(uintptr_t pc, const packed_rule *packed) {
    uint64_t code = 0;
    memcpy(&code, (const char *)pc - sizeof code, sizeof code);
    return mix(mix(mix(pc, code), packed->words[0]), packed->words[1]);
}

static unwind_rule rule_at(uintptr_t pc) {
    size_t index = mix(0, pc) >> (64 - CACHE_BITS);
    packed_rule packed = {.words = {cache[index].words[0], cache[index].words[1]}};
    uint64_t check = cache[index].check;
    /* The low half is the address itself, so no code is read at one that has never had a rule. */
    if ((uint32_t)check == (uint32_t)pc && (check ^ check_for(pc, &packed)) >> 32 == 0) {
        return packed.rule;
    }
    packed.rule = strata_os_unwind_rule_at(pc);
    if (packed.rule.is_known) {
        cache[index].words[0] = packed.words[0];
        cache[index].words[1] = packed.words[1];
        cache[index].check = check_for(pc, &packed) >> 32 << 32 | (uint32_t)pc;
    }
    return packed.rule;
}

static uintptr_t word_at(uintptr_t base, int32_t offset) {
    return *(const uintptr_t *)(base + (uintptr_t)(intptr_t)offset);
}

/* Changes a function's registers to its caller's. Fails at the end of the stack. */
static bool step(registers *state) {
    unwind_rule rule = rule_at(state->pc);
    uintptr_t base = rule.uses_frame_pointer ? state->frame_pointer : state->stack_pointer;
    uintptr_t cfa = base + (uintptr_t)(intptr_t)rule.cfa_offset;
    if (!rule.is_known || cfa <= state->stack_pointer ||
        cfa - state->stack_pointer > LARGEST_FRAME) {
        return false;
    }
    /* AArch64 may keep a signature in the top bits. */
    state->pc = word_at(cfa, rule.return_address) & (((uintptr_t)1 << 48) - 1);
    state->stack_pointer = cfa;
    if (rule.frame_pointer != 0) {
        state->frame_pointer = word_at(cfa, rule.frame_pointer);
    }
    return state->pc != 0;
}

static inline __attribute__((always_inline)) registers registers_here(void) {
    registers here = {0};
#if defined(__x86_64__)
    __asm__ volatile("mov %%rbp, %0; mov %%rsp, %1; lea 0(%%rip), %2"
                     : "=a"(here.frame_pointer), "=c"(here.stack_pointer), "=d"(here.pc));
#elif defined(__aarch64__)
    __asm__ volatile("mov %0, x29; mov %1, sp; adr %2, ."
                     : "=r"(here.frame_pointer), "=r"(here.stack_pointer), "=r"(here.pc));
#endif
    return here;
}

static bool is_in_this_library(uintptr_t address) {
#ifdef STRATA_IN_SHARED_LIBRARY
    /* The linker defines these for each library. */
    extern __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext;
#else
    (void)address;
    return false;
#endif
}

size_t strata_os_call_stack(const void *first, uintptr_t *frames, size_t capacity) {
    registers state = registers_here();
    bool has_started = first == NULL;
    size_t depth = 0;
    while (depth < capacity && step(&state)) {
        has_started |= state.pc == (uintptr_t)first;
        if (has_started && (depth > 0 || !is_in_this_library(state.pc))) {
            frames[depth++] = state.pc;
        }
    }
    return depth;
}
