/* Linked with a program that was compiled with -fsanitize-coverage=trace-pc; client.py is its other side.
 *
 * Before any of the program's own code, it forks once for each run that is asked for. The compiler calls it
 * at each basic block, and so it counts them. The linker's --wrap lets it charge for the library's bulk
 * work, and make the clock and chance the same in every run.
 *
 * It makes system calls by number, since a contest program may have its own `read`, `write` or `wait`.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { RUN, COUNT, TRACE };
enum { INTEGER, REAL, LETTER, TEXT };
enum { LEFT, RIGHT, DIVISOR, ROOT };
enum { BELOW = 1, JUST_BELOW = 2, EQUAL = 4, JUST_ABOVE = 8, ABOVE = 16, LARGE_TIE = 32, NEAR_TIE = 64,
       NEGATIVE = 128, UNDIVIDED = 256 };
enum { MOST_ITEMS = 40, BYTE_BLOCKS = 8, CALL_BLOCKS = 300, PAGE_BYTES = 4096, PAGE_BLOCKS = 600 };
#define FIRST_BLOCKS 3000000000 /* that a program may take before the first fork */

struct request { int64_t mode, limit, seconds, blocks, sites, variants, size; };
struct reply { int64_t ok, used, size, extra; };
struct value { int32_t kind, size; union { int64_t integer; double real; char text[MOST_ITEMS]; }; };
struct near { int64_t site; double gap; struct value a, b; };
struct site { struct near near; struct value waiting; int32_t side, mask; };
struct edge { int64_t number, count; };

extern char __executable_start[], __etext[];
int tk_mutant = -1, tk_tracing;

/* What a run leaves behind is in memory that it shares with the server, so a crash loses none of it. */
static struct state { int64_t left, edges; } idle = {FIRST_BLOCKS, 0}, *state = &idle;
static int64_t limit = FIRST_BLOCKS, *counts;
static uint32_t *taken, *hits;
static struct site *sites;
static int counting;

static void leave(int code) { syscall(SYS_exit_group, code); }

static inline void charge(int64_t blocks) {
    if (__builtin_expect((state->left -= blocks) <= 0, 0)) leave(1);
}

void __sanitizer_cov_trace_pc(void) {
    if (counting) { /* no call takes fewer than four bytes */
        uint32_t edge = ((char *)__builtin_return_address(0) - __executable_start) / 4;
        if (!counts[edge]++) taken[state->edges++] = edge;
    }
    static uintptr_t reached = UINTPTR_MAX; /* a new page of stack costs far more than the calls that fill it */
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (__builtin_expect(here < reached, 0)) reached = here - PAGE_BYTES, charge(PAGE_BLOCKS);
    charge(1);
}

/* Bulk work in the library is edge 0. */
static void bulk(int64_t blocks) {
    if (counting && blocks) {
        if (!counts[0]) taken[state->edges++] = 0;
        counts[0] += blocks;
    }
    charge(blocks);
}

#define CHARGED(type, name, parameters, arguments, blocks) \
    type __real_##name parameters;                         \
    type __wrap_##name parameters {                        \
        if (state != &idle) bulk(blocks);                  \
        return __real_##name arguments;                    \
    }
#define MOVED(n) ((n) / ((n) >> 25 ? 5 : 32)) /* 32 MiB fit in no cache, and are mostly new pages */
CHARGED(void *, malloc, (size_t n), (n), 8 + n / 64)
CHARGED(void *, memset, (void *p, int c, size_t n), (p, c, n), MOVED(n))
CHARGED(void *, memcpy, (void *p, const void *q, size_t n), (p, q, n), MOVED(n))
CHARGED(void *, memmove, (void *p, const void *q, size_t n), (p, q, n), MOVED(n))
CHARGED(int, fflush, (FILE *file), (file), CALL_BLOCKS)

ssize_t __wrap_write(int fd, const void *data, size_t size) {
    if (state != &idle) bulk(CALL_BLOCKS);
    return syscall(SYS_write, fd, data, size);
}

size_t __real_strlen(const char *);
size_t __wrap_strlen(const char *text) {
    size_t size = __real_strlen(text);
    if (state != &idle) bulk(size / 32);
    return size;
}

/* A block takes a nanosecond. */
static int64_t now(void) {
    charge(30);
    return limit - state->left;
}
clock_t __wrap_clock(void) { return now() / 1000; }
time_t __wrap_time(time_t *out) {
    time_t seconds = 1 + now() / 1000000000;
    return out ? *out = seconds : seconds;
}
int __wrap_clock_gettime(clockid_t which, struct timespec *out) {
    int64_t at = now();
    *out = (struct timespec){1 + at / 1000000000, at % 1000000000};
    return 0;
}
int __wrap_gettimeofday(struct timeval *out, void *zone) {
    int64_t at = now() / 1000;
    *out = (struct timeval){1 + at / 1000000, at % 1000000};
    return 0;
}
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device) {
    static uint64_t last;
    return (last = last * 6364136223846793005u + 1442695040888963407u) >> 32;
}

/* What a rewritten program calls while it is traced: the twin of `Recorder` in python/meter.py. */

void tk_hit(int block) { hits[block]++; }

static void note(struct site *site, double gap, const struct value *a, const struct value *b) {
    if (gap == 0) {
        site->mask |= a->kind == INTEGER && (a->integer > 1 << 20 || a->integer < -(1 << 20)) ? LARGE_TIE : EQUAL;
        return;
    }
    site->mask |= gap < 0 ? (gap >= -1 ? JUST_BELOW : BELOW) : (gap <= 1 ? JUST_ABOVE : ABOVE);
    if (!site->near.gap || __builtin_fabs(gap) < __builtin_fabs(site->near.gap))
        site->near = (struct near){site - sites, gap, *a, *b};
}

static void note_near(struct site *site, const struct value *a, __int128 b) {
    if (b == (int64_t)b) note(site, a->integer - b, a, &(struct value){INTEGER, .integer = b});
}

static double real(const struct value *v) { return v->kind == REAL ? v->real : v->integer; }

static void compare(struct site *site, const struct value *a, const struct value *b) {
    if (a->kind == TEXT && b->kind == TEXT) {
        int gap = abs(a->size - b->size);
        for (int at = 0; at < a->size && at < b->size; at++) gap += a->text[at] != b->text[at];
        note(site, gap, a, b);
    } else if (a->kind != TEXT && b->kind != TEXT) {
        double gap = a->kind == REAL || b->kind == REAL ? real(a) - real(b) : (__int128)a->integer - b->integer;
        if (!(__builtin_fabs(gap) < 1e60)) return;
        note(site, gap, a, b);
        if (gap && __builtin_fabs(gap) * 1e8 < __builtin_fabs(real(a))) site->mask |= NEAR_TIE;
    }
}

/* A division is a comparison with the nearest multiple. */
static void divide(struct site *site, const struct value *a, const struct value *b) {
    if (a->kind != INTEGER || b->kind != INTEGER || b->integer <= 0) return;
    __int128 x = a->integer, y = b->integer, middle = x + y / 2;
    int undivided = 0 <= x && 2 * x < y;
    site->mask |= undivided ? UNDIVIDED : x < 0 ? NEGATIVE : 0;
    note_near(site, a, undivided ? y : middle - (middle % y + y) % y);
}

/* A square root is a comparison with the nearest square. */
static void root(struct site *site, const struct value *a) {
    if (a->kind != INTEGER || a->integer < 0) return;
    __int128 r = 0;
    for (int64_t bit = 1LL << 31; bit; bit /= 2)
        if ((r + bit) * (r + bit - 1) < a->integer) r += bit;
    note_near(site, a, r * r);
}

/* The compiler may work out either operand first. */
static void meet(int number, int side, const struct value *value) {
    struct site *site = &sites[number];
    if (side == ROOT) return root(site, value);
    if (!site->side || site->side == side + 1) {
        site->waiting = *value, site->side = side + 1;
        return;
    }
    const struct value *a = side ? &site->waiting : value, *b = side ? value : &site->waiting;
    (side + site->side - 1 == DIVISOR ? divide : compare)(site, a, b);
    site->side = 0;
}

void tk_integer(int site, int side, long long v) { meet(site, side, &(struct value){INTEGER, .integer = v}); }
void tk_letter(int site, int side, char v) { meet(site, side, &(struct value){LETTER, .integer = v}); }
void tk_real(int site, int side, double v) { meet(site, side, &(struct value){REAL, .real = v}); }
void tk_text(int site, int side, const char *text, unsigned long size) {
    struct value value = {TEXT, size};
    if (size > MOST_ITEMS) return;
    for (unsigned at = 0; at < size; at++) value.text[at] = text[at];
    meet(site, side, &value);
}

/* The server. */

static int requests, replies, input, output, waiting;

static void move(long call, int fd, void *data, int64_t size) {
    for (long done; size > 0; data = (char *)data + done, size -= done)
        if ((done = syscall(call, fd, data, size)) <= 0) leave(0);
}

static void copy(int from, int to, int64_t size) {
    static char buffer[1 << 16];
    for (int64_t part; size > 0; size -= part) {
        part = size < (int64_t)sizeof buffer ? size : (int64_t)sizeof buffer;
        move(SYS_read, from, buffer, part);
        move(SYS_write, to, buffer, part);
    }
}

static void *shared(size_t size) {
    void *memory = mmap(0, size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) leave(1);
    return memory;
}

/* A real file, since programs ask for its size or map it. The sandbox allows none in memory alone. */
static int file(const char *name, const char *otherwise) {
    int fd = *name ? -1 : syscall(SYS_memfd_create, otherwise, 0);
    return fd >= 0 ? fd : syscall(SYS_openat, AT_FDCWD, *name ? name : otherwise, O_RDWR | O_CREAT, 0600);
}

static void empty(int fd) {
    syscall(SYS_ftruncate, fd, 0L);
    syscall(SYS_lseek, fd, 0L, SEEK_SET);
}

static char unsent[1 << 16];
static size_t unsent_size;

static void flush(void) {
    move(SYS_write, replies, unsent, unsent_size);
    unsent_size = 0;
}

static void put(const void *data, size_t size) {
    if (unsent_size + size > sizeof unsent) flush();
    __real_memcpy(unsent + unsent_size, data, size);
    unsent_size += size;
}

/* Sends what a run left, and clears it for the next. */
static void report(const struct request *asked, struct state *run, int ok) {
    int64_t size = syscall(SYS_lseek, output, 0L, SEEK_END), used = asked->limit - run->left + BYTE_BLOCKS * size;
    struct reply reply = {ok && used < asked->limit, used, 0, run->edges};
    reply.size = reply.ok ? size : 0;
    for (int at = 0; at < asked->sites; at++) reply.extra += sites[at].near.gap != 0;
    put(&reply, sizeof reply);
    for (int64_t at = 0; at < run->edges; at++) {
        put(&(struct edge){taken[at], counts[taken[at]]}, sizeof(struct edge));
        counts[taken[at]] = 0;
    }
    for (int at = 0; at < asked->blocks; hits[at++] = 0) put(&hits[at], sizeof *hits);
    for (int at = 0; at < asked->sites; at++) put(&sites[at].mask, sizeof sites->mask);
    for (int at = 0; at < asked->sites; sites[at++] = (struct site){0})
        if (sites[at].near.gap) put(&sites[at].near, sizeof sites->near);
    for (int64_t at = 0, part; at < reply.size; at += part, unsent_size += part) {
        if (unsent_size == sizeof unsent) flush();
        part = sizeof unsent - unsent_size;
        part = syscall(SYS_pread64, output, unsent + unsent_size, part < size - at ? part : size - at, at);
        if (part <= 0) leave(0);
    }
    flush();
}

/* A whole tick without a block: it loops inside the compiled library, as on a set that a mutant has broken. */
static void tick(int signal) {
    static int64_t before;
    if (before == state->left) charge(before);
    before = state->left;
}

static void become_run(const struct request *asked, struct state *run, int mutant) {
    syscall(SYS_close, requests);
    syscall(SYS_close, replies);
    struct itimerval stuck = {.it_value = {asked->seconds}};
    syscall(SYS_setitimer, ITIMER_PROF, &stuck, 0L);
    int64_t micros = 20000 + asked->limit / 250; /* longer than any bulk work that the limit allows */
    struct timeval often = {micros / 1000000, micros % 1000000};
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, 0);
    syscall(SYS_setitimer, ITIMER_VIRTUAL, &(struct itimerval){often, often}, 0L);
    rlim_t most = asked->limit / BYTE_BLOCKS + 1;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){most, most});
    tk_mutant = mutant, tk_tracing = asked->mode == TRACE, counting = asked->mode == COUNT;
    limit = asked->limit, state = run;
    charge(BYTE_BLOCKS * asked->size);
}

/* Returns only in a run. */
static void serve(void) {
    size_t code = __etext - __executable_start; /* no program has more blocks or sites than bytes of code */
    struct state *run = shared(sizeof *run);
    counts = shared(2 * code), taken = shared(code), hits = shared(code), sites = shared(code / 4 * sizeof *sites);
    waiting = 0;
    put(&(struct reply){1, limit - idle.left}, sizeof(struct reply));
    flush();
    for (struct request asked;;) {
        static int32_t variants[1024];
        move(SYS_read, requests, &asked, sizeof asked);
        move(SYS_read, requests, variants, asked.variants * sizeof *variants);
        empty(input);
        copy(requests, input, asked.size);
        for (int at = 0; at < asked.variants; at++) {
            syscall(SYS_lseek, input, 0L, SEEK_SET);
            empty(output);
            *run = (struct state){asked.limit, 0};
            int status, child = fork();
            if (!child) return become_run(&asked, run, variants[at]);
            if (child < 0 || syscall(SYS_wait4, child, &status, 0, 0L) < 0) leave(0);
            if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) run->left = 0;
            report(&asked, run, !status);
        }
    }
}

ssize_t __wrap_read(int fd, void *data, size_t size) {
    if (waiting) serve();
    return syscall(SYS_read, fd, data, size);
}
ssize_t __wrap___read(int fd, void *data, size_t size) { return __wrap_read(fd, data, size); }

/* Two arguments name the files for input and output, or are empty. A third that is not empty puts the forks
 * off until the program first reads, so that the tables which it fills before then are filled once. */
__attribute__((constructor(101))) static void start(int argc, char **argv) {
    /* The same addresses every time, for programs that hash a pointer or read what they never wrote. */
    int persona = syscall(SYS_personality, 0xffffffffL);
    if (persona >= 0 && !(persona & ADDR_NO_RANDOMIZE) && syscall(SYS_personality, persona | ADDR_NO_RANDOMIZE) >= 0)
        syscall(SYS_execve, "/proc/self/exe", (char *[]){"program", argv[1], argv[2], argv[3], 0}, (char *[]){0});

    requests = syscall(SYS_dup, 0), replies = syscall(SYS_dup, 1);
    input = file(argv[1], ".input"), output = file(argv[2], ".output");
    int nothing = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);
    syscall(SYS_dup3, *argv[1] ? nothing : input, 0, 0);
    syscall(SYS_dup3, *argv[2] ? nothing : output, 1, 0);
    syscall(SYS_dup3, nothing, 2, 0);
    setrlimit(RLIMIT_DATA, &(struct rlimit){3UL << 30, 3UL << 30});
    if (!(waiting = *argv[3])) serve();
}
