#include "cli/check/process/threads.h"

#include "cli/check/containers.h"
#include "cli/check/process/target.h"
#include "cli/check/report/values.h"

#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FRAMES = 1 << 14, PATIENCE_MICROSECONDS = 10 * 1000 * 1000 };

/* DWARF's numbers for the registers that a call preserves. */
#ifdef __aarch64__
enum { STACK_POINTER = 31, PRESERVED = 0x7ff << 19 };
#else
enum { STACK_POINTER = 7, PRESERVED = 1 << 3 | 1 << 6 | 0xf << 12 };
#endif

static bool has_ended(pid_t thread) {
    char *path = formatted("/proc/%d/stat", thread);
    FILE *file = fopen(path, "re");
    free(path);
    char line[128] = "";
    if (file != NULL) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        fclose(file);
    }
    const char *after_name = strrchr(line, ')');
    return after_name == NULL || after_name[2] == 'Z' || after_name[2] == 'X';
}

/* It polls, because a first thread that ends before the others reports nothing, and it takes only
 * stops, because an exit status is the session's to collect. */
static bool await_stop(stopped_thread *thread) {
    for (useconds_t nap = 20; nap < PATIENCE_MICROSECONDS && !has_ended(thread->id);
         nap += nap / 2) {
        siginfo_t stop = {0};
        if (waitid(P_PID, (id_t)thread->id, &stop, WSTOPPED | WNOHANG | __WALL) == 0 &&
            stop.si_pid != 0) {
            thread->held_signal = stop.si_status >> 8 == 0 ? stop.si_status : 0;
            return true;
        }
        usleep(nap);
    }
    errno = ETIMEDOUT;
    return false;
}

static void read_register_set(stopped_thread *thread, uintptr_t set) {
    static uintptr_t words[2048];
    struct iovec buffer = {words, sizeof words};
    if (ptrace(PTRACE_GETREGSET, thread->id, set, &buffer) == 0) {
        for (size_t index = 0; index < buffer.iov_len / sizeof *words; index++) {
            arrput(thread->registers, words[index]);
        }
    }
}

/* A pointer that is being copied may be in a vector register alone. */
static void read_registers(stopped_thread *thread) {
    struct user_regs_struct general = {0};
    ptrace(PTRACE_GETREGSET, thread->id, (uintptr_t)NT_PRSTATUS,
           &(struct iovec){&general, sizeof general});
    read_register_set(thread, NT_PRSTATUS);
    read_register_set(thread, NT_PRFPREG);
#ifdef __aarch64__
    thread->stack_pointer = general.sp;
    ptrace(PTRACE_GETREGSET, thread->id, (uintptr_t)NT_ARM_TLS,
           &(struct iovec){&thread->thread_pointer, sizeof thread->thread_pointer});
#else
    read_register_set(thread, NT_X86_XSTATE);
    thread->stack_pointer = general.rsp;
    thread->thread_pointer = general.fs_base;
#endif
}

/* A thread that ends meanwhile is no failure. */
static bool stop_thread(pid_t id, stopped_thread **threads) {
    stopped_thread thread = {.id = id};
    if (ptrace(PTRACE_SEIZE, id, NULL, NULL) != 0 ||
        ptrace(PTRACE_INTERRUPT, id, NULL, NULL) != 0 || !await_stop(&thread)) {
        int failure = errno;
        bool is_gone = has_ended(id);
        errno = failure;
        return is_gone;
    }
    read_registers(&thread);
    arrput(*threads, thread);
    return true;
}

/* A running thread may start another, so it goes round until it finds no new one. */
bool stop_threads(pid_t process, stopped_thread **threads) {
    struct {
        pid_t key;
        bool value;
    } *seen = NULL;
    bool is_stopping = true;
    for (ptrdiff_t before = -1; is_stopping && hmlen(seen) > before;) {
        before = hmlen(seen);
        pid_t *ids = threads_of(process);
        for (size_t index = 0; is_stopping && index < arrlenu(ids); index++) {
            if (hmgeti(seen, ids[index]) < 0) {
                hmput(seen, ids[index], true);
                is_stopping = stop_thread(ids[index], threads);
            }
        }
        arrfree(ids);
    }
    hmfree(seen);
    return is_stopping;
}

void resume_threads(stopped_thread *threads) {
    for (size_t index = 0; index < arrlenu(threads); index++) {
        ptrace(PTRACE_DETACH, threads[index].id, NULL, (uintptr_t)threads[index].held_signal);
        arrfree(threads[index].registers);
        arrfree(threads[index].frames);
    }
    arrfree(threads);
}

const stopped_thread *thread_near(const stopped_thread *threads, uintptr_t frame) {
    enum { NEAR = 1024 };
    for (size_t index = 0; index < arrlenu(threads); index++) {
        if (frame - threads[index].stack_pointer < NEAR) {
            return &threads[index];
        }
    }
    return NULL;
}

static int note_frame(Dwfl_Frame *state, void *context) {
    stopped_thread *thread = context;
    machine_frame frame = {0};
    bool is_interrupted = false;
    if (!dwfl_frame_pc(state, &frame.pc, &is_interrupted)) {
        return DWARF_CB_ABORT;
    }
    frame.pc -= !is_interrupted;
    machine_frame *callee = thread->frames != NULL ? &arrlast(thread->frames) : NULL;
    for (unsigned number = 0; number < DWARF_REGISTERS; number++) {
        bool is_preserved = (unsigned)PRESERVED >> number & 1;
        if ((is_interrupted || is_preserved || number == STACK_POINTER) &&
            dwfl_frame_reg(state, number, &frame.registers[number]) != 0 && is_preserved &&
            callee != NULL) {
            frame.registers[number] = callee->registers[number];
        }
    }
    frame.stack_pointer = frame.cfa = frame.registers[STACK_POINTER];
    if (callee != NULL) {
        callee->cfa = frame.stack_pointer;
    }
    arrput(thread->frames, frame);
    return arrlen(thread->frames) < MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static int find_no_debug_file(Dwfl_Module *file, void **data, const char *name, Dwarf_Addr base,
                              const char *path, const char *link, GElf_Word checksum,
                              char **found) {
    (void)file, (void)data, (void)name, (void)base, (void)path, (void)link, (void)checksum;
    *found = NULL;
    return -1;
}

void unwind_threads(pid_t live_thread, stopped_thread *threads) {
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = find_no_debug_file};
    Dwfl *session = dwfl_begin(&callbacks);
    if (dwfl_linux_proc_report(session, live_thread) == 0 &&
        dwfl_report_end(session, NULL, NULL) == 0 &&
        dwfl_linux_proc_attach(session, live_thread, true) == 0) {
        for (size_t index = 0; index < arrlenu(threads); index++) {
            dwfl_getthread_frames(session, threads[index].id, note_frame, &threads[index]);
        }
    }
    dwfl_end(session);
}
