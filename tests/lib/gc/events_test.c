/* What an observer is told, on a textbook's exercise, and that a trace holds the same. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OBJECTS = 5, UNIT = 8, MOST_EVENTS = 500 };

static strata_gc_event events[MOST_EVENTS];
static size_t event_count;
static const void *born_at[OBJECTS];

static void record(const strata_gc_event *event, void *context) {
    (void)context;
    REQUIRE(event_count < MOST_EVENTS);
    events[event_count++] = *event;
}

/* A to E, of 10 to 50 units:  A -> E B,  B -> D,  D -> B,  E -> C.  A is the root, and B is cut. */
static void pose_exercise(void) {
    options.observer = record;
    event_count = 0;
    reopen_heap();
    for (size_t i = 0; i < OBJECTS; i++) {
        born_at[i] = strata_gc_allocate_array(mutator, &roots[i], vector_type, 10 * (i + 1) - 2);
    }
    static const char *const links[] = {"A0E", "A1B", "B0D", "D0B", "E0C"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        STORE((vector *)roots[links[i][0] - 'A'], items[links[i][1] - '0'],
              roots[links[i][2] - 'A']);
    }
    strata_gc_clear(mutator, NULL, &roots[1], NULL, OBJECTS - 1);
    STORE((vector *)roots[0], items[1], NULL);
    strata_gc_collect(mutator);
}

/* The names of the objects in events of one kind, by the addresses at which they were born. */
static const char *names_in(strata_gc_event_kind kind) {
    static char names[MOST_EVENTS];
    size_t length = 0;
    for (size_t i = 0; i < event_count; i++) {
        for (size_t j = 0; j < OBJECTS; j++) {
            if (events[i].kind == kind && events[i].object == born_at[j]) {
                names[length++] = (char)('A' + j);
            }
        }
    }
    names[length] = '\0';
    return names;
}

static const strata_gc_event *last_event(strata_gc_event_kind kind, const void *object) {
    for (size_t i = event_count; i > 0; i--) {
        if (events[i - 1].kind == kind && (object == NULL || events[i - 1].object == object)) {
            return &events[i - 1];
        }
    }
    requirement_failed("there is such an event", __FILE__, __LINE__);
}

static void assert_places(size_t space_event, long a, long c, long e) {
    const vector *first = (const vector *)roots[0];
    const vector *last = (const vector *)first->items[0];
    assert_int_equal(events[space_event].kind, STRATA_GC_EVENT_SPACE);
    const char *base = (const char *)events[space_event].object + STRATA_GC_HEADER_BYTES;
    assert_int_equal(((const char *)first - base) / UNIT, a);
    assert_int_equal(((const char *)last->items[0] - base) / UNIT, c);
    assert_int_equal(((const char *)last - base) / UNIT, e);
    assert_ptr_equal(last_event(STRATA_GC_EVENT_MOVE, born_at[4])->other, last);
}

static void each_collector_gives_the_textbooks_answer(void **state) {
    (void)state;
    pose_exercise();
    assert_string_equal(names_in(STRATA_GC_EVENT_ALLOCATE), "ABCDE");
    assert_string_equal(names_in(STRATA_GC_EVENT_FREE), "BD");
    switch (options.collector) {
    case STRATA_GC_REFCOUNT:
        assert_int_equal(last_event(STRATA_GC_EVENT_COUNT, born_at[1])->number, 1);
        assert_int_equal(last_event(STRATA_GC_EVENT_TRIAL, born_at[1])->number, 0);
        assert_string_equal(names_in(STRATA_GC_EVENT_RESTORE), "EC");
        break;
    case STRATA_GC_MARK_COMPACT:
        assert_places(2, 0, 10, 40);
        /* fall through */
    case STRATA_GC_MARK_SWEEP:
        assert_string_equal(names_in(STRATA_GC_EVENT_MARK), "AEC");
        assert_string_equal(names_in(STRATA_GC_EVENT_SCAN), "AEC");
        break;
    case STRATA_GC_COPYING:
        assert_places(3, 0, 60, 10);
        /* fall through */
    default:
        assert_string_equal(names_in(STRATA_GC_EVENT_MOVE), "AEC");
    }
}

static void events_tell_of_the_heap_its_types_and_its_pauses(void **state) {
    (void)state;
    pose_exercise();
    assert_int_equal(events[0].kind, STRATA_GC_EVENT_HEAP);
    assert_string_equal(events[0].name, strata_gc_collector_name(options.collector));
    assert_int_equal(last_event(STRATA_GC_EVENT_TYPE, NULL)->type,
                     strata_gc_type_number(text_type));
    assert_int_equal(last_event(STRATA_GC_EVENT_ALLOCATE, NULL)->type,
                     strata_gc_type_number(vector_type));
    assert_int_equal(last_event(STRATA_GC_EVENT_ALLOCATE, NULL)->number, 50 * UNIT);
    assert_int_equal(last_event(STRATA_GC_EVENT_BEGIN, NULL)->number, STRATA_GC_PAUSE_FULL);
    assert_int_equal(events[event_count - 1].kind, STRATA_GC_EVENT_END);
    assert_int_equal(events[event_count - 1].number, statistics().longest_pause_nanoseconds);

    new_pair(&roots[1], 1);
    STORE((vector *)roots[0], items[1], roots[1]);
    bool is_remembered = events[event_count - 1].kind == STRATA_GC_EVENT_REMEMBER;
    assert_int_equal(is_remembered, options.collector == STRATA_GC_GENERATIONAL);
    close_test_heap(state);
    assert_int_equal(events[event_count - 1].kind, STRATA_GC_EVENT_DESTROY);
}

static uint64_t read_number(FILE *file) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        int byte = getc(file);
        REQUIRE(byte != EOF && shift < 64);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
}

static void require_event(FILE *trace, const strata_gc_event *event) {
    REQUIRE(getc(trace) == (int)event->kind);
    long length = getc(trace);
    long end = ftell(trace) + length;
    const uint64_t fields[] = {0, (uintptr_t)event->object, event->number, (uintptr_t)event->other,
                               event->type};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        REQUIRE(read_number(trace) == fields[i]);
    }
    if (event->name != NULL) {
        REQUIRE(read_number(trace) == strlen(event->name));
        for (const char *letter = event->name; *letter != '\0'; letter++) {
            REQUIRE(getc(trace) == *letter);
        }
    }
    REQUIRE(ftell(trace) == end);
}

/* Runs in a traced child, which reads its own trace. */
static int compare_with_own_trace(const char *collector, const char *path) {
    REQUIRE(strata_gc_collector_named(collector, &options.collector));
    pose_exercise();
    FILE *trace = fopen(path, "rb");
    REQUIRE(trace != NULL && fseek(trace, 8 + 4 + 2, SEEK_SET) == 0); /* the header, and a start */
    for (size_t i = 0; i < event_count; i++) {
        require_event(trace, &events[i]);
    }
    fclose(trace);
    return close_test_heap(NULL);
}

static void a_trace_holds_what_the_observer_is_told(void **state) {
    (void)state;
    if (EMULATED) {
        skip(); /* The system cannot execute this program by itself. */
    }
    char path[] = "gc-events-XXXXXX";
    close(mkstemp(path));
    pid_t child = fork();
    if (child == 0) {
        setenv("STRATA_TRACE", path, 1);
        execl("/proc/self/exe", "traced", strata_gc_collector_name(options.collector), path, NULL);
        _exit(127);
    }
    int status = -1;
    waitpid(child, &status, 0);
    unlink(path);
    assert_int_equal(status, 0);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        return compare_with_own_trace(argv[1], argv[2]);
    }
    const struct CMUnitTest tests[] = {
        HEAP_TEST(each_collector_gives_the_textbooks_answer),
        HEAP_TEST(events_tell_of_the_heap_its_types_and_its_pauses),
        HEAP_TEST(a_trace_holds_what_the_observer_is_told),
    };
    return run_on_every_collector(tests, COUNT_OF(tests)) != 0;
}
