/* Stands before a program whose comparisons run.py has wrapped; child.py is its twin for Python. */
#include <stdio.h>
#include <stdlib.h>

static long long tk_first, tk_count, tk_left;
static int *tk_ranks, tk_fixed, tk_suspect;

__attribute__((destructor)) static void tk_report(void) {
    FILE *file = fopen("tk-order", "w");
    fprintf(file, "%lld", tk_left);
    for (int at = 0; at < tk_count; at++) fprintf(file, " %d", tk_ranks[at]);
    fclose(file);
}

__attribute__((constructor)) static void tk_start(void) {
    FILE *file = fopen("tk-task", "r");
    if (fscanf(file, "%lld%lld%lld", &tk_first, &tk_count, &tk_left) < 3) abort();
    tk_ranks = (int *)malloc(tk_count * sizeof *tk_ranks);
    for (int at = 0; at < tk_count; at++)
        if (fscanf(file, "%d", tk_ranks + at) < 1) tk_ranks[at] = tk_count;
}

static inline int tk_both(unsigned long long a, unsigned long long b) {
    return a - tk_first < (unsigned long long)tk_count && b - tk_first < (unsigned long long)tk_count;
}

static inline int tk_order(long long a, long long b) {
    int x = a - tk_first, y = b - tk_first, open = tk_count;
    if (!--tk_left) tk_report(), _Exit(0);
    if (x != y && tk_ranks[x] == open && tk_ranks[y] == open) tk_ranks[x == tk_suspect ? x : y] = tk_fixed++;
    tk_suspect = tk_ranks[x] == open ? x : tk_ranks[y] == open ? y : tk_suspect;
    return tk_ranks[x] - tk_ranks[y];
}

#ifdef __cplusplus
#define TK_LET auto &&
#define TK_ITEM(v) tk_item(v, 0)
template <class T> auto tk_item(const T &v, int) -> decltype((long long)(v * 1.0)) { return v * 1.0; }
template <class T> auto tk_item(const T &v, int) -> decltype((long long)(v.first * 1.0)) { return v.first; }
template <class T> long long tk_item(const T &, long) { return 0; }
static inline long long tk_item(int v, int) { return v; }
static inline long long tk_item(long long v, int) { return v; }
#else
#define TK_LET __auto_type
#define TK_ITEM(v) (long long)(v)
#endif

#define TK_DECIDE(a, b, decided, otherwise) ({ \
    TK_LET tk_a = a; TK_LET tk_b = b; tk_both(TK_ITEM(tk_a), TK_ITEM(tk_b)) ? decided : otherwise; })
#define TK_ORDER tk_order(TK_ITEM(tk_a), TK_ITEM(tk_b))
#define TK_COMPARE(a, is, b) TK_DECIDE(a, b, TK_ORDER is 0, tk_a is tk_b)
#define TK_PICK(pick, is, a, b) TK_DECIDE(a, b, (TK_ORDER is 0 ? tk_a : tk_b), pick(tk_a, tk_b))
