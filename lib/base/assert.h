/* Assertions in three grades, by what they cost.
 *
 *   STRATA_REQUIRE(condition)  every build              a caller's contract
 *   STRATA_ASSERT(condition)   debug, sanitizer, stress a cheap internal fact
 *   STRATA_AUDIT(call)         stress builds            a walk over a whole structure
 *
 * An audit's argument is a call of a check function, which states its findings with
 * STRATA_REQUIRE. A grade that is off evaluates nothing but is still compiled, so it cannot rot.
 * The build sets STRATA_ASSERTIONS and STRATA_STRESS to 0 or 1; see the top CMakeLists.txt. */
#ifndef LIB_BASE_ASSERT_H
#define LIB_BASE_ASSERT_H

#ifndef STRATA_STRESS
#define STRATA_STRESS 0
#endif
#ifndef STRATA_ASSERTIONS
#define STRATA_ASSERTIONS STRATA_STRESS
#endif

#if __STDC_HOSTED__ && !defined(STRATA_HEAP_JOINED)
/* Prints the message and aborts. It allocates nothing, so the allocator may call it. */
_Noreturn __attribute__((cold)) void strata_assertion_failed(const char *message);
#else
#define strata_assertion_failed(message) __builtin_trap() /* firmware has nowhere to print */
#endif

#define STRATA_QUOTE(text) #text
#define STRATA_PLACE(line) "strata: " __FILE__ ":" STRATA_QUOTE(line)
#define STRATA_STOP_UNLESS(holds, text)                                                            \
    (__builtin_expect(!!(holds), 1)                                                                \
         ? (void)0                                                                                 \
         : strata_assertion_failed(STRATA_PLACE(__LINE__) ": assertion failed: " text "\n"))

#define STRATA_REQUIRE(condition) STRATA_STOP_UNLESS(condition, #condition)
#define STRATA_ASSERT(condition)                                                                   \
    (STRATA_ASSERTIONS ? STRATA_STOP_UNLESS(condition, #condition) : (void)0)
#define STRATA_AUDIT(call) (STRATA_STRESS ? (void)(call) : (void)0)

#endif
