#include "code.h"

#include <inttypes.h>

/* `slow` goes at half the speed, so in a circle the other catches it up. */
static void print_list(value list) {
    value slow = list;
    putchar('(');
    for (size_t printed = 1;; printed++) {
        print_value(((pair *)list)->car);
        list = ((pair *)list)->cdr;
        slow = printed % 2 == 0 ? ((pair *)slow)->cdr : slow;
        if (!has_type(list, PAIR)) {
            break;
        }
        if (list == slow) {
            fail("cannot display a circular list");
        }
        putchar(' ');
    }
    if (list != EMPTY_LIST) {
        fputs(" . ", stdout);
        print_value(list);
    }
    putchar(')');
}

void print_value(value any) {
    static const char *const constants[] = {"()", "#f", "#t", "#<unspecified>"};
    check_stack();
    if (is_integer(any)) {
        printf("%" PRId64, to_integer(any));
    } else if (has_tag(any, CONSTANT_TAG)) {
        fputs(constants[(uintptr_t)any >> 3], stdout);
    } else if (has_tag(any, SYMBOL_TAG)) {
        fputs(((symbol *)without_tag(any))->name, stdout);
    } else if (has_tag(any, PRIMITIVE_TAG)) {
        printf("#<procedure %s>", ((primitive *)without_tag(any))->name);
    } else if (has_type(any, PROCEDURE)) {
        printf("#<procedure %s>", ((procedure *)any)->lambda->name);
    } else if (has_type(any, STRING)) {
        fwrite(((string *)any)->text, 1, ((string *)any)->length, stdout);
    } else {
        print_list(any);
    }
}
