/* qemu keeps a record for each page that was ever reserved, so the tests' collectors are told that
 * there is little address space. */
#include <stddef.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
size_t __wrap_strata_os_address_limit(void) {
    return (size_t)3 << 29;
}
