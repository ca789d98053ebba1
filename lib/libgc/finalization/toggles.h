/* Toggle references: before each collection the client says whether each is strong or weak. */
#ifndef LIB_LIBGC_FINALIZATION_TOGGLES_H
#define LIB_LIBGC_FINALIZATION_TOGGLES_H

/* Asks the client, while the world still runs. */
void boehm_update_toggles(void);

void boehm_mark_strong_toggles(void);
void boehm_drop_dead_toggles(void);

#endif
