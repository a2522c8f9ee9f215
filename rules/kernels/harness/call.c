#include "call.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    ARENA_STEP = 1 << 16, // a multiple of every page size
    GUARD_SIZE = 1 << 22,
    CANARY_SIZE = 64,
    CANARY = 0xc3,
    MOST_STATIC_CHANGES = 4,
    SLOWEST_RATE = 20000, // operations a second, for which a long call is given more time
    EXITED = -1,          // in place of a signal's number
};

// opcov renames the kernel's writable sections, so that the linker marks their ends.
extern char data_start[] __asm__("__start_opcov_data") __attribute__((weak));
extern char data_stop[] __asm__("__stop_opcov_data") __attribute__((weak));
extern char bss_start[] __asm__("__start_opcov_bss") __attribute__((weak));
extern char bss_stop[] __asm__("__stop_opcov_bss") __attribute__((weak));

// A section of the kernel's static variables.
typedef struct {
    const char *start;
    size_t size;
    char *last_seen;
} Statics;

typedef struct {
    char *arena; // between two guards
    size_t arena_size;
    bool has_canary_before, has_canary_after;
    char *start;
    size_t bytes;
} Place;

// Signal handlers can reach nothing but a global.
static struct {
    Place places[MOST_OPERANDS];
    size_t page;
    int timeout;
    sigjmp_buf escape;
    volatile sig_atomic_t calling, seconds;
    char *volatile address;
    Statics statics[2];
    int static_changes;
    unsigned calls;
} guard;

static void on_crash(int number, siginfo_t *info, void *context) {
    (void)context;
    if (!guard.calling) { // The kernel damaged the harness; opcov sees the signal.
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    guard.address = info->si_addr;
    siglongjmp(guard.escape, number);
}

static void on_tick(int number) {
    say_alive();
    if (guard.calling && ++guard.seconds > guard.timeout)
        siglongjmp(guard.escape, number);
}

static void on_program_exit(void) {
    if (guard.calling)
        siglongjmp(guard.escape, EXITED);
}

void call_start_timer(void) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_interval.tv_sec = 1, .it_value.tv_sec = 1}, NULL);
}

static void install_handlers(void) {
    enum { STACK_SIZE = 1 << 17 };
    sigaltstack(&(stack_t){.ss_sp = allocate(STACK_SIZE, 1), .ss_size = STACK_SIZE}, NULL);
    // Handlers block nothing, so a jump out of one need not restore the signal mask.
    struct sigaction crash = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        sigaction(crashes[i], &crash, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_NODEFER}, NULL);
    atexit(on_program_exit);
}

static Statics watch_statics(const char *start, const char *stop) {
    size_t size = subject.may_keep_state ? 0 : (size_t)((uintptr_t)stop - (uintptr_t)start);
    char *copy = allocate(size, 1);
    return (Statics){start, size, size > 0 ? memcpy(copy, start, size) : copy};
}

void call_set_up(int timeout) {
    guard.timeout = timeout;
    guard.page = (size_t)sysconf(_SC_PAGESIZE);
    guard.statics[0] = watch_statics(data_start, data_stop);
    guard.statics[1] = watch_statics(bss_start, bss_stop);
    install_handlers();
    call_start_timer();
}

// Rounding, flush-to-zero and traps: all zero as a program starts.
static uint64_t float_mode(void) {
#if defined(__aarch64__)
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
#elif defined(__x86_64__)
    return (__builtin_ia32_stmxcsr() & ~0x3fU) ^ 0x1f80U;
#else
    return 0;
#endif
}

// Calls the kernel with a mark in each register that it must preserve; returns one that it did not.
__attribute__((noinline)) static const char *enter(const Call *call) {
#ifdef __aarch64__
    // clang-format off
#define PRESERVED(X) \
    X(x19, "+r") X(x20, "+r") X(x21, "+r") X(x22, "+r") X(x23, "+r") X(x24, "+r") \
    X(x25, "+r") X(x26, "+r") X(x27, "+r") X(x28, "+r") X(d8, "+w") X(d9, "+w") \
    X(d10, "+w") X(d11, "+w") X(d12, "+w") X(d13, "+w") X(d14, "+w") X(d15, "+w")
#define MARK(name, kind) register uint64_t name __asm__(#name) = 0xa5a5; __asm__ volatile("" : kind(name));
#define TEST(name, kind) __asm__ volatile("" : kind(name)); if ((name) != 0xa5a5) return #name;
    // clang-format on
    PRESERVED(MARK)
    call->entry(&call->arguments);
    PRESERVED(TEST)
#else
    call->entry(&call->arguments);
#endif
    return NULL;
}

// Two patterns, a large number and a NaN, so that an element left alone cannot be right both times.
static int poison_of(int layout) {
    return layout == AT_START || layout == STAGGERED ? 0xff : 0x5a;
}

bool call_is_poison(const Call *call, size_t size, uint32_t bits) {
    uint32_t poison = 0x01010101U * (uint32_t)poison_of(call->layout);
    return call->layout < IN_PLACE && bits == poison >> (32 - 8 * size);
}

// Gives a variable that the kernel forgot to set a value that shows.
__attribute__((noinline)) static void poison_stack(int layout) {
    char below[1024];
    memset(below, poison_of(layout), sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
}

static bool is_placed(const Call *call, int operand) {
    return call->operands[operand].use != ABSENT && call->layout != IN_PLACE + operand;
}

static void make_room(Place *place, size_t bytes) {
    size_t size = (bytes / ARENA_STEP + 2) * ARENA_STEP;
    if (size <= place->arena_size)
        return;
    if (place->arena != NULL)
        munmap(place->arena - GUARD_SIZE, place->arena_size + 2 * (size_t)GUARD_SIZE);
    char *map = mmap(NULL, size + 2 * (size_t)GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED || mprotect(map + GUARD_SIZE, size, PROT_READ | PROT_WRITE) != 0)
        give_up("cannot map the guarded buffers");
    place->arena = map + GUARD_SIZE;
    place->arena_size = size;
}

static void choose_place(const Call *call, int index) {
    const Operand *operand = &call->operands[index];
    Place *place = &guard.places[index];
    place->bytes = operand->count * operand->size;
    make_room(place, place->bytes);
    size_t stagger = call->stagger >> 4 * (index % 8) & 15;
    bool at_end = call->layout == AT_END || (call->layout >= IN_PLACE && !subject.may_read_ahead);
    size_t offset = at_end                      ? place->arena_size - place->bytes
                    : call->layout == AT_START  ? 0
                    : call->layout == STAGGERED ? CANARY_SIZE + stagger * operand->size
                                                : CANARY_SIZE;
    place->start = place->arena + offset;
    place->has_canary_before = call->layout != AT_START;
    place->has_canary_after = !at_end;
    if (place->has_canary_before)
        memset(place->start - CANARY_SIZE, CANARY, CANARY_SIZE);
    if (place->has_canary_after)
        memset(place->start + place->bytes, CANARY, CANARY_SIZE);
}

static void *place_operand(const Call *call, int index) {
    const Operand *operand = &call->operands[index];
    const Place *place = &guard.places[index];
    if (operand->use == KEPT)
        return place->start;
    choose_place(call, index);
    if (operand->pointer != NULL)
        memcpy(operand->pointer, &place->start, sizeof place->start);
    if (operand->use == READ)
        return memcpy(place->start, operand->data, place->bytes);
    if (index == call->output && call->layout >= IN_PLACE)
        return memcpy(place->start, call->operands[call->layout - IN_PLACE].data, place->bytes);
    return memset(place->start, poison_of(call->layout), place->bytes);
}

// Backwards, so that an operand holds its pointers before it is copied.
static void place_operands(Call *call) {
    void **at = call->arguments.at;
    for (int i = MOST_OPERANDS; i-- > 0;)
        at[i] = is_placed(call, i) ? place_operand(call, i) : NULL;
    if (call->layout >= IN_PLACE)
        at[call->layout - IN_PLACE] = at[call->output];
}

void call_spoil_inputs(const Call *call) {
    for (int i = 0; i < MOST_OPERANDS; i++)
        if (call->operands[i].use == READ && is_placed(call, i))
            memset(guard.places[i].start, 0x7f, guard.places[i].bytes);
}

// Catches a kernel that writes to an input and then puts the old value back.
static void protect_inputs(const Call *call, int protection) {
    for (int i = 0; i < MOST_OPERANDS && call->layout <= AT_START; i++)
        if (call->operands[i].use == READ) {
            const Place *place = &guard.places[i];
            size_t lead = (uintptr_t)place->start % guard.page;
            mprotect(place->start - lead, lead + place->bytes, protection);
        }
}

static bool explain_escape(const Call *call, int cause, Fault *fault) {
    if (cause == EXITED)
        return fault_set(fault, "exit", "the kernel ended the program");
    if (cause == SIGALRM)
        return fault_set(fault, "hang", "the kernel did not return within %d s", guard.timeout);
    for (int i = 0; i < MOST_OPERANDS && (cause == SIGSEGV || cause == SIGBUS); i++) {
        const Place *place = &guard.places[i];
        uintptr_t address = (uintptr_t)guard.address, start = (uintptr_t)place->start;
        if (!is_placed(call, i) ||
            address - ((uintptr_t)place->arena - GUARD_SIZE) >= place->arena_size + 2 * (size_t)GUARD_SIZE)
            continue;
        if (address - start < place->bytes)
            return fault_set(fault, "input-written", "the kernel wrote to %s", call->operands[i].name);
        return fault_set(fault, "out-of-bounds", "crash on a guard page: the kernel read or wrote %s %s",
                         address < start ? "before the start of" : "past the end of", call->operands[i].name);
    }
    return fault_set(fault, "crash", "the kernel crashed with signal %d (%s)", cause, strsignal(cause));
}

static bool is_canary(const char *bytes) {
    return (unsigned char)bytes[0] == CANARY && memcmp(bytes, bytes + 1, CANARY_SIZE - 1) == 0;
}

static bool memory_is_intact(const Call *call, Fault *fault) {
    for (int i = 0; i < MOST_OPERANDS; i++) {
        const Place *place = &guard.places[i];
        const Operand *operand = &call->operands[i];
        if (!is_placed(call, i))
            continue;
        if (place->has_canary_before && !is_canary(place->start - CANARY_SIZE))
            return fault_set(fault, "out-of-bounds", "the kernel wrote before the start of %s",
                             operand->name);
        if (place->has_canary_after && !is_canary(place->start + place->bytes))
            return fault_set(fault, "out-of-bounds", "the kernel wrote past the end of %s", operand->name);
        if (operand->use == READ && memcmp(place->start, operand->data, place->bytes) != 0)
            return fault_set(fault, "input-written", "the kernel wrote to %s", operand->name);
    }
    return true;
}

// A change or two is a table built on first use. Large storage is looked at less often, to bound the time.
static bool keeps_state(void) {
    guard.calls++;
    for (Statics *statics = guard.statics; statics < guard.statics + 2; statics++)
        if (statics->size > 0 && guard.calls % (statics->size / 4096 + 1) == 0 &&
            memcmp(statics->last_seen, statics->start, statics->size) != 0) {
            memcpy(statics->last_seen, statics->start, statics->size);
            guard.static_changes++;
        }
    return guard.static_changes > MOST_STATIC_CHANGES;
}

bool call_run(Call *call, Fault *fault) {
    if (call->layout == AT_END && subject.may_read_ahead)
        call->layout = PLAIN;
    place_operands(call);
    protect_inputs(call, PROT_READ);
    if (call->layout != PLAIN)
        poison_stack(call->layout);
    const char *volatile clobbered = NULL;
    guard.seconds = -(int)(call->work / SLOWEST_RATE);
    int cause = sigsetjmp(guard.escape, 0);
    if (cause == 0) {
        guard.calling = true;
        clobbered = enter(call);
    }
    guard.calling = false;
    protect_inputs(call, PROT_READ | PROT_WRITE);
    if (cause != 0)
        return explain_escape(call, cause, fault);
    if (float_mode() != 0)
        return fault_set(fault, "float-mode", "the kernel left the floating-point mode changed (by 0x%llx)",
                         (unsigned long long)float_mode());
    if (clobbered != NULL)
        return fault_set(fault, "register", "the kernel did not preserve register %s", clobbered);
    if (keeps_state())
        return fault_set(fault, "state",
                         "the kernel keeps changing its static variables, so two threads cannot share it");
    return memory_is_intact(call, fault);
}

bool call_can_repeat(const Fault *fault) {
    static const char *const lasting[] = {"hang", "exit", "float-mode", "state"};
    for (size_t i = 0; i < sizeof lasting / sizeof *lasting; i++)
        if (strcmp(fault->kind, lasting[i]) == 0)
            return false;
    return true;
}

void layout_describe(const Call *call, char *text, size_t size) {
    int layout = call->layout;
    const char *comma = text[0] != '\0' ? ", " : "";
    if (layout >= IN_PLACE)
        append(text, size, "%sin place over %s", comma, call->operands[layout - IN_PLACE].name);
    else if (layout == STAGGERED)
        append(text, size, "%sunaligned", comma);
    else if (layout != PLAIN)
        append(text, size, "%sarrays at a page's %s", comma, layout == AT_END ? "end" : "start");
}
