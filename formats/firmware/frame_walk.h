/* A function's frame and calls, found by following every path through its machine code. */
#ifndef FORMATS_FIRMWARE_FRAME_WALK_H
#define FORMATS_FIRMWARE_FRAME_WALK_H

#include "formats/firmware/thumb.h"

typedef struct walked_frame {
    uint64_t size;
    uint32_t *callees;          /* addresses, which may repeat; the caller releases the array */
    bool is_unreadable;         /* an instruction could not be decoded */
    bool sets_stack_pointer;    /* to a value that cannot be followed */
    bool pushes_in_loop;        /* `size` then means nothing */
    bool calls_through_pointer; /* with blx */
    bool jumps_through_pointer;
    bool has_case_labels; /* code that only a computed jump reaches */
    bool uses_fpu;
} walked_frame;

/* A jump to the start of another function counts as a call. A jump into the middle of one, as
 * libgcc makes, is followed. Compiled code never runs past its own end. */
walked_frame walk_frame(const firmware_image *image, thumb_decoder *decoder, uint32_t start,
                        bool is_compiled);

#endif
