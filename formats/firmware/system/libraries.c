#include "formats/firmware/system/libraries.h"

#include "formats/firmware/system/kernels.h"

#include <dwarf.h>
#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct private_functions {
    const char *const *functions;
    const char *const *callers;
} private_functions;

/* Each function's address is taken only inside the library, which hands it to no one. */
static const private_functions owners[] = {
    /* At exit, the C library runs the destructors, and flushes and closes each stream. */
    {NAMES("_cleanup_r", "cleanup_stdio", "stdio_exit_handler", "__libc_fini_array", "_fflush_r",
           "_fclose_r"),
     NAMES("exit", "__call_exitprocs", "_reclaim_reent", "_fwalk", "_fwalk_reent", "_fwalk_sglue")},
    /* newlib-nano's formatting takes the function that it writes or reads with. */
    {NAMES("__sfputs_r", "__ssputs_r"), NAMES("_printf_i", "_printf_common", "_printf_float")},
    {NAMES("_sungetc_r", "__ssrefill_r"),
     NAMES("_scanf_i", "_scanf_chars", "_scanf_float", "__ssvfscanf_r")},
    /* libgcc's unwinder finds these in tables of distances, so no address of theirs is seen. */
    {NAMES("__gxx_personality_v0", "__gcc_personality_v0", "__aeabi_unwind_cpp_pr0",
           "__aeabi_unwind_cpp_pr1", "__aeabi_unwind_cpp_pr2"),
     NAMES("__gnu_Unwind_RaiseException", "__gnu_Unwind_Resume", "__gnu_Unwind_Backtrace",
           "unwind_phase2", "unwind_phase2_forced", "_Unwind_RaiseException",
           "_Unwind_RaiseException_Phase2", "_Unwind_ForcedUnwind_Phase2")},
};

enum { UNWINDER = 3, HEAPS = sizeof owners / sizeof *owners, METHODS };

static const char *const start_up_code[] = {"_start", "_mainCRTStartup", "_stack_init", "_cstart",
                                            NULL};

static const char *const unwinding_code[] = {"longjmp",
                                             "_longjmp",
                                             "restore_core_regs",
                                             "__restore_core_regs",
                                             "_Unwind_RaiseException",
                                             "_Unwind_Resume",
                                             "_Unwind_ForcedUnwind",
                                             "_Unwind_Resume_or_Rethrow",
                                             NULL};

/* An unbuffered stream is printed to through a buffered copy of itself. A stream is set up once,
 * before it is used. assert prints no numbers that could fail it again. libstdc++'s handler aborts
 * when it is entered twice. Zephyr's handler for RISC-V's PLIC stands in the table that it reads.
 */
static const known_depth depths_of_libraries[] = {
    {"__sbprintf", 1},     {"__sinit", 1},          {"__assert_func", 1},
    {"std::terminate", 2}, {"plic_irq_handler", 1},
};

static bool is_any_of(const function *named, const char *const *names) {
    while (*names != NULL && !function_is_named(named, *names)) {
        names++;
    }
    return *names != NULL;
}

static bool has_type(program *read, const image_symbol *object, const char *name) {
    debug_variable *variable = debug_variable_at(&read->debug, object->address);
    Dwarf_Die type;
    const char *found =
        variable != NULL && debug_type_of(&variable->die, &type) ? dwarf_diename(&type) : NULL;
    return found != NULL && strcmp(found, name) == 0;
}

static ptrdiff_t function_in(const program *read, uint32_t address) {
    uint32_t word = 0;
    return read_constant(read, address, WORD, &word) && word != 0 ? function_pointed_to(read, word)
                                                                  : NO_FUNCTION;
}

/* A heap's policy is a constant table of functions, and the type is the library's own. */
static void find_heap_policies(program *read, libraries *found) {
    for (size_t index = 0; index < arrlenu(read->image.objects); index++) {
        const image_symbol *object = &read->image.objects[index];
        if (strstr(object->name, "policy") == NULL ||
            !has_type(read, object, "strata_heap_policy")) {
            continue;
        }
        arrput(found->heap_policies, object);
        for (uint32_t offset = 0; offset < object->size && offset < UINT8_MAX; offset += WORD) {
            if (function_in(read, object->address + offset) != NO_FUNCTION) {
                found->owners[function_in(read, object->address + offset)] |= 1U << HEAPS;
            }
        }
    }
}

/* A heap copies its hooks from those that it is created with. */
static void find_heap_hooks(program *read, libraries *found) {
    static const struct {
        const char *name;
        uint32_t position;
    } creators[] = {
        {"strata_heap_create", 3}, {"strata_stack_create", 2}, {"strata_pool_create", 3}};
    found->are_hooks_known = true;
    for (size_t index = 0; index < sizeof creators / sizeof *creators; index++) {
        wanted_argument wanted[MOST_WANTED] = {
            {.name = "hooks", .position = creators[index].position}};
        call_values *calls = find_arguments(read, creators[index].name, wanted, NULL);
        for (size_t each = 0; each < arrlenu(calls); each++) {
            constant hooks = calls[each].values[0];
            uint32_t ignored = 0;
            found->are_hooks_known &=
                hooks.is_known &&
                (hooks.number == 0 || read_constant(read, hooks.number, WORD, &ignored));
            for (uint32_t hook = 0; hooks.is_known && hooks.number != 0 && hook < HEAP_HOOKS;
                 hook++) {
                if (function_in(read, hooks.number + WORD * hook) != NO_FUNCTION) {
                    arrput(found->heap_hooks[hook],
                           (size_t)function_in(read, hooks.number + WORD * hook));
                }
            }
        }
        arrfree(calls);
    }
}

void find_libraries(program *read, libraries *found) {
    *found = (libraries){.read = read};
    for (size_t index = 0; index < arrlenu(read->functions); index++) {
        unsigned set = 0;
        for (unsigned owner = 0; owner < HEAPS; owner++) {
            set |= (unsigned)is_any_of(&read->functions[index], owners[owner].functions) << owner;
        }
        const function *each = &read->functions[index];
        found->has_unwinding_callbacks |=
            (each->callers != NULL || each->is_address_taken) &&
            is_any_of(each, NAMES("_Unwind_ForcedUnwind", "_Unwind_Backtrace"));
        debug_function *described = debug_function_at(&read->debug, each->address);
        bool is_method = described != NULL &&
                         dwarf_hasattr_integrate(&described->die, DW_AT_object_pointer) &&
                         dwarf_hasattr_integrate(&described->die, DW_AT_virtuality);
        arrput(found->owners, (uint8_t)(set | (unsigned)is_method << METHODS));
    }
    for (unsigned owner = 0; owner < HEAPS; owner++) {
        add_named_ranges(read, owners[owner].callers, &found->callers[owner]);
    }
    if (found->owners != NULL && shgeti(read->debug.classes, "strata_heap_hooks") >= 0) {
        find_heap_policies(read, found);
        find_heap_hooks(read, found);
    }
}

void libraries_release(libraries *found) {
    for (unsigned owner = 0; owner < MOST_OWNERS; owner++) {
        arrfree(found->callers[owner]);
    }
    for (unsigned hook = 0; hook < HEAP_HOOKS; hook++) {
        arrfree(found->heap_hooks[hook]);
    }
    arrfree(found->owners);
    arrfree(found->heap_policies);
}

/* A call of unknown type may be one of a heap's, or of a virtual method. */
unsigned library_of_call(const libraries *found, uint32_t address, const call_type *type) {
    unsigned set =
        (type->record == NULL ? 1U << HEAPS : 0) | (type->signatures == NULL ? 1U << METHODS : 0);
    for (unsigned owner = 0; owner < HEAPS; owner++) {
        set |= (unsigned)is_in_ranges(found->callers[owner], address) << owner;
    }
    return set;
}

bool find_library_targets(const libraries *found, uint32_t address, const call_type *type,
                          size_t **targets) {
    const char *record = type->record != NULL ? type->record : "";
    if (is_in_ranges(found->callers[UNWINDER], address) && !found->has_unwinding_callbacks) {
        for (size_t index = 0; index < arrlenu(found->owners); index++) {
            if (bit(found->owners[index], UNWINDER)) {
                arrput(*targets, index);
            }
        }
        return true;
    }
    if (strcmp(record, "strata_heap_policy") == 0 && found->heap_policies != NULL) {
        for (size_t index = 0; index < arrlenu(found->heap_policies); index++) {
            ptrdiff_t callee =
                function_in(found->read, found->heap_policies[index]->address + type->offset);
            if (callee != NO_FUNCTION) {
                arrput(*targets, (size_t)callee);
            }
        }
        return true;
    }
    if (strcmp(record, "strata_heap_hooks") == 0 && found->are_hooks_known &&
        type->offset / WORD < HEAP_HOOKS) {
        const size_t *hooks = found->heap_hooks[type->offset / WORD];
        for (size_t index = 0; index < arrlenu(hooks); index++) {
            arrput(*targets, hooks[index]);
        }
        return true;
    }
    return false;
}

void add_library_hints(program *read, flow_hints *hints, address_range **start_up,
                       address_range **unwinding) {
    for (size_t index = 0; index < arrlenu(read->functions); index++) {
        if (is_any_of(&read->functions[index], owners[UNWINDER].functions)) {
            arrput(hints->escaped, index);
        }
    }
    add_named_ranges(read, start_up_code, start_up);
    add_named_ranges(read, unwinding_code, unwinding);
}

void add_library_depths(known_depth **depths) {
    for (size_t index = 0; index < sizeof depths_of_libraries / sizeof *depths_of_libraries;
         index++) {
        arrput(*depths, depths_of_libraries[index]);
    }
}
