/* Each row of the table of services agrees with its function: a call with the row's arguments
 * compiles, and gives a value of the row's class. It is built once for each kind of heap. */
#define PAS_CHAIN 1
#define PAS_TAGS 1
#define PAS_WATCHED 1
#define PAS_EXTENTS 1
#define PAS_STACK_RESERVE 0
#ifdef WITHOUT_EXPLICIT_HEAP
#define PAS_COLLECTED 1
#else
#define PAS_COLLECTED 0
#define WITHOUT_COLLECTED_HEAP
#endif

#include "pascal/runtime/program.h"

#include "pascal/runtime/control/jump.h"
#include "pascal/runtime/numbers/integer.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/trace/tracer.h"
#include "pascal/runtime/values/stored.h"
#include "pascal/runtime/values/untyped.h"

/* A macro among the services is given a row's arguments one by one. */
#define CALL(function, ...) function(__VA_ARGS__)

typedef struct {
    int64_t integer;
    double real;
    pas_real48 real48;
    pas_pointer pointer;
    void *address;
    pas_text text;
    pas_at site;
} arguments;

#define SITE given->site
#define INT given->integer
#define REAL given->real
#define REAL48 given->real48
#define POINTER given->pointer
#define ADDRESS given->address
#define TEXT given->text

#define IS(type, call) __builtin_types_compatible_p(type, __typeof__(call))
#define IS_LIKE(sample, call) (__builtin_classify_type(call) == __builtin_classify_type(sample))
#define GIVES_NONE(call) IS(void, call)
#define GIVES_INT(call) (IS(bool, call) || IS_LIKE(INT, call))
#define GIVES_REAL(call) IS_LIKE(REAL, call)
#define GIVES_REAL48(call) IS(pas_real48, call)
#define GIVES_POINTER(call) IS(pas_pointer, call)
#define GIVES_ADDRESS(call) IS_LIKE(ADDRESS, call)
#define GIVES_TEXT(call) IS(pas_text, call)
#define GIVES_ROUTINE(call) (IS(strata_routine, call) || IS(strata_thunk, call))

/* Nothing is called; the compiler has only to accept this. */
extern const arguments *given;
#define SERVICE(name, effects, result, ...)                                                        \
    _Static_assert(GIVES_##result(CALL(pas_##name, __VA_ARGS__)), #name " gives another class");
#include "pascal/ir/services.def"
