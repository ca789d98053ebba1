/* Says why a pointer has no live extent, or has left its own. All of this may be slow. */
#include "pascal/runtime/heap/block_map.h"
#include "pascal/runtime/heap/extent_table.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/heap/variable_table.h"
#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* How far from its extent a stray pointer is looked for. Once tags have come round again, a far
 * extent with the same tag is more likely a stranger. */
enum { NEAR_BYTES = 4096, FAR_BYTES = 16 << 20 };

typedef struct phrase {
    char text[2 * PAS_QUOTE_BYTES];
} phrase;

static pas_at constant_use = {NULL, PAS_NO_SITE};

static __attribute__((format(printf, 1, 2))) phrase say(const char *format, ...) {
    phrase said;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(said.text, sizeof said.text, format, arguments);
    va_end(arguments);
    return said;
}

static phrase count_bytes(uint64_t bytes) {
    return say("%" PRIu64 " byte%s", bytes, bytes == 1 ? "" : "s");
}

static phrase name_extent(pas_extent named) {
    phrase size = count_bytes(named.bytes);
    switch (named.kind) {
    case PAS_VARIABLE:
        return say("the variable '%s', of %s", pas_subject((pas_at){NULL, named.site}).text,
                   size.text);
    case PAS_CONSTANT:
        return say("a string constant of %s, with its closing null", size.text);
    case PAS_STRING_ITEMS:
        return say("a string of %s, with its closing null", size.text);
    case PAS_ARRAY_ITEMS:
        return say("a dynamic array of %s", size.text);
    default:
        return say("a block of %s", size.text);
    }
}

static bool leads_near(pas_pointer pointer, pas_extent to, uint64_t slack) {
    return to.kind != PAS_NO_EXTENT && pas_tag_of(to.start) == pas_tag_of(pointer) &&
           pas_distance(to.start, pas_address(pointer)) + slack <= to.bytes + 2 * slack;
}

static pas_extent block_near(pas_pointer pointer) {
    uint64_t slack = pas_blocks_tagged > PAS_TAGS_OF_A_KIND ? NEAR_BYTES : FAR_BYTES;
    uintptr_t address = (uintptr_t)pas_address(pointer);
    uintptr_t from = address > slack ? address - slack : 0;
    uintptr_t end = (uintptr_t)pas_address((pas_pointer)(address + slack));
    const pas_block *each = pas_block_before(from);
    for (each = each != NULL ? each : pas_next_block(from, end); each != NULL;
         each = pas_next_block((uintptr_t)(each + 1) + 1, end)) {
        if (leads_near(pointer, pas_block_extent(each), slack)) {
            return pas_block_extent(each);
        }
    }
    return (pas_extent){0};
}

static pas_extent variable_near(pas_pointer pointer) {
    uint64_t slack = pas_variables_tagged > PAS_TAGS_OF_A_KIND ? NEAR_BYTES : INT64_MAX / 2;
    const pas_variable *nearest = pas_nearest_variable(pointer);
    pas_extent found = {0};
    if (nearest != NULL) {
        found = (pas_extent){nearest->start, nearest->bytes, nearest->kind, nearest->site};
    }
    return leads_near(pointer, found, slack) ? found : (pas_extent){0};
}

/* What the pointer led into, if that ended lately. */
static pas_extent ended_extent(pas_pointer pointer) {
    pas_extent ended = pas_ended[pas_tag_of(pointer) % PAS_ENDED_EXTENTS];
    return leads_near(pointer, ended, 0) ? ended : (pas_extent){0};
}

/* The live extent that a pointer leads into, or was moved out of. */
static pas_extent own_extent(pas_pointer pointer) {
    pas_extent found = pas_extent_of(pointer);
    if (found.kind != PAS_NO_EXTENT || pas_tag_of(pointer) == 0 ||
        ended_extent(pointer).kind != PAS_NO_EXTENT) {
        return found;
    }
    return pas_has_block_tag(pointer) ? block_near(pointer) : variable_near(pointer);
}

bool pas_has_strayed(pas_pointer pointer) {
    return own_extent(pointer).kind != PAS_NO_EXTENT;
}

static bool is_mere_number(pas_pointer pointer) {
    return pas_untagged_bits(pointer) == (int64_t)pointer;
}

static phrase how_it_ended(pas_pointer pointer, const char *freed) {
    pas_extent ended = ended_extent(pointer);
    switch (ended.kind) {
    case PAS_NO_EXTENT:
        return pas_has_block_tag(pointer)
                   ? say("its object was %s", freed)
                   : say("it points to a local variable of a call that has ended");
    case PAS_VARIABLE:
        return say("it points to '%s', a local variable of a call of '%s' that has ended",
                   pas_subject((pas_at){NULL, ended.site}).text,
                   pas_running.program->sites[ended.site].routine);
    case PAS_STRING_ITEMS:
    case PAS_ARRAY_ITEMS:
        return say("it points into a %s that has since been freed, or moved by a change",
                   ended.kind == PAS_STRING_ITEMS ? "string" : "dynamic array");
    default:
        return say("its object was %s on line %u", freed, pas_position_of(ended.site).line);
    }
}

void pas_fault_reach(pas_at at, pas_pointer pointer, uint64_t offset, uint64_t bytes) {
    pas_words subject = pas_subject(at);
    if (pointer == NULL) {
        pas_fault_pointer(at, pointer);
    }
    pas_extent own = own_extent(pointer);
    if (own.kind != PAS_NO_EXTENT) {
        int64_t into = (int64_t)(pas_distance(own.start, pas_address(pointer)) + offset);
        pas_fault(at, "overrun: this uses %s at offset %" PRId64 ", but '%s' leads to %s",
                  count_bytes(bytes).text, into, subject.text, name_extent(own).text);
    }
    if (is_mere_number(pointer)) {
        pas_fault(at, "the pointer '%s' holds $%" PRIXPTR ", which is no address of a live object",
                  subject.text, (uintptr_t)pointer);
    }
    pas_fault(at, "the pointer '%s' is dangling: %s", subject.text,
              how_it_ended(pointer, "disposed").text);
}

void pas_fault_unended(pas_at at, pas_extent within) {
    pas_fault(at, "overrun: no null ends the characters of '%s', which leads to %s",
              pas_subject(at).text, name_extent(within).text);
}

static phrase why_not_freed(pas_pointer pointer, pas_extent own) {
    int64_t into = (int64_t)pas_distance(own.start, pas_address(pointer));
    if (pas_is_block(own.kind)) {
        return into == 0
                   ? say("its object is still in use by a var parameter or a 'with'")
                   : say("the pointer is not at the start of an object, but at offset %" PRId64
                         " inside %s",
                         into, name_extent(own).text);
    }
    if (own.kind == PAS_STRING_ITEMS || own.kind == PAS_ARRAY_ITEMS) {
        return say("the pointer leads inside %s, and not to an object from new or getmem",
                   name_extent(own).text);
    }
    if (own.kind == PAS_VARIABLE || own.kind == PAS_CONSTANT) {
        return say("the pointer does not point into the heap, but to %s", name_extent(own).text);
    }
    return say("the pointer does not point into the heap, or to no live object there");
}

void pas_fault_free(pas_at at, pas_pointer pointer, bool is_dispose) {
    pas_words subject = pas_subject(at);
    pas_extent own = own_extent(pointer);
    bool has_ended = own.kind == PAS_NO_EXTENT && pas_has_block_tag(pointer) &&
                     !is_mere_number(pointer) && ended_extent(pointer).kind <= PAS_GROWING_BLOCK;
    if (has_ended) {
        pas_fault(at, "double %s '%s': %s", is_dispose ? "dispose of" : "free in", subject.text,
                  how_it_ended(pointer, "already disposed").text);
    }
    pas_fault(at, "cannot %s '%s': %s", is_dispose ? "dispose" : "do", subject.text,
              why_not_freed(pointer, own).text);
}

void pas_note_constant_use(pas_at at) {
    constant_use = at;
}

static void report_bad_address(int signal_number, siginfo_t *about, void *context) {
    (void)signal_number, (void)context;
    if (constant_use.site != PAS_NO_SITE && pas_extent_of(about->si_addr).kind == PAS_CONSTANT) {
        pas_fault(constant_use,
                  "'%s' leads to a string constant, which cannot be changed; change a copy, such "
                  "as uniquestring or strnew makes",
                  pas_subject(constant_use).text);
    }
    pas_fail("a pointer that was computed or overwritten led to the bad address $%" PRIXPTR,
             (uintptr_t)about->si_addr);
}

/* Checks keep the stack from overflowing, so the handler has room on it. */
void pas_catch_bad_addresses(void) {
    struct sigaction action = {.sa_sigaction = report_bad_address,
                               .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}
