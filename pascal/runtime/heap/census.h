/* Counts the objects from `new`, for liveobjects, --stats and --leaks. */
#ifndef PASCAL_RUNTIME_HEAP_CENSUS_H
#define PASCAL_RUNTIME_HEAP_CENSUS_H

#include <stdbool.h>
#include <stdint.h>

void pas_start_census(void);

/* `site` is that of the object's `new`, and matters only under --leaks. */
void pas_count_birth(uint64_t site, uint64_t bytes);
void pas_count_death(uint64_t site, uint64_t bytes, bool is_disposed);

/* Under --stats, the pages that objects lie in. A collector's are known only at the end. */
void pas_count_place(const void *object, uint64_t bytes, bool is_taken);
void pas_report_pages(bool has_peak);

/* `follows_deaths` is false where a collector reclaims objects without telling. */
void pas_report_census(bool follows_deaths);
void pas_report_leaks(void);

#endif
