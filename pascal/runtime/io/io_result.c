#include "pascal/runtime/io/io_result.h"

#include "pascal/runtime/state.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef struct failure {
    int code;
    uint32_t site;
    bool has_lost_data;
    int futile_waits;
    char message[PATH_MAX + 256];
} failure;

uint16_t pas_inoutres;
bool pas_files_are_quiet;

/* `waiting` describes `inoutres`, unless the program has assigned another number to that. */
static failure waiting, unheard;

int64_t pas_ioresult(pas_at at) {
    (void)at;
    int code = pas_inoutres;
    pas_inoutres = 0;
    waiting.code = 0;
    return code;
}

static void begin_waiting(pas_at at, int code) {
    pas_inoutres = (uint16_t)code;
    waiting.code = code;
    waiting.site = pas_blame(at).site;
    waiting.has_lost_data = false;
    waiting.futile_waits = 0;
}

void pas_skip_operation(pas_at at, pas_stake stake) {
    if (waiting.code != pas_inoutres) {
        begin_waiting(at, pas_inoutres);
        snprintf(waiting.message, sizeof waiting.message, "inoutres was set to %d", waiting.code);
    }
    if (pas_files_are_quiet) {
        waiting.has_lost_data |= stake == PAS_SAVES;
        return;
    }
    pas_inoutres = 0;
    pas_position origin = pas_position_of(waiting.site);
    pas_numbered_fault(at, waiting.code,
                       "a failure under {$I-} at %s:%u was never taken with ioresult: %s",
                       origin.path, origin.line, waiting.message);
}

void pas_file_failed(pas_at at, int code, const char *format, ...) {
    if (pas_files_are_quiet && pas_inoutres != 0) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(waiting.message, sizeof waiting.message, format, arguments);
    va_end(arguments);
    if (!pas_files_are_quiet) {
        pas_numbered_fault(at, code, "%s", waiting.message);
    }
    begin_waiting(at, code);
}

int pas_code_of_errno(int error) {
    enum { TOO_MANY_FILES = 4, BAD_HANDLE = 6, OUT_OF_MEMORY = 217, BAD_ARGUMENT = 218 };
    static const struct {
        int error, code;
    } codes[] = {
        {ENOENT, PAS_NOT_FOUND},   {ENAMETOOLONG, PAS_NO_SUCH_PATH},
        {ENFILE, TOO_MANY_FILES},  {EMFILE, TOO_MANY_FILES},
        {EACCES, PAS_DENIED},      {EROFS, PAS_DENIED},
        {EEXIST, PAS_DENIED},      {ENOTEMPTY, PAS_DENIED},
        {EBUSY, PAS_DENIED},       {ENOTDIR, PAS_DENIED},
        {EISDIR, PAS_DENIED},      {EBADF, BAD_HANDLE},
        {ENOSPC, PAS_NOT_WRITTEN}, {EIO, PAS_NOT_WRITTEN},
        {EPIPE, PAS_NOT_WRITTEN},  {ENOMEM, OUT_OF_MEMORY},
        {EINVAL, BAD_ARGUMENT},
    };
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        if (codes[i].error == error) {
            return codes[i].code;
        }
    }
    return error;
}

void pas_system_failed(pas_at at, const char *action, const char *path) {
    pas_file_failed(at, pas_code_of_errno(errno), "cannot %s '%s': %s", action, path,
                    strerror(errno));
}

void pas_note_loss(void) {
    waiting.has_lost_data = true;
}

void pas_note_futile_wait(pas_at at) {
    enum { MOST_WAITS = 1000000 };
    if (++waiting.futile_waits > MOST_WAITS) {
        pas_quieten_files(false);
        pas_skip_operation(at, PAS_LOOKS);
    }
}

void pas_set_failure_aside(void) {
    bool is_waiting = pas_inoutres != 0 && waiting.code == pas_inoutres;
    if (is_waiting && waiting.has_lost_data && !unheard.has_lost_data) {
        unheard = waiting;
    }
    pas_inoutres = 0;
}

bool pas_report_unheard_loss(void) {
    pas_set_failure_aside();
    if (unheard.has_lost_data) {
        pas_remark(unheard.site, "error",
                   "output was lost after a failure under {$I-} that was never taken with "
                   "ioresult: %s",
                   unheard.message);
    }
    return unheard.has_lost_data;
}
