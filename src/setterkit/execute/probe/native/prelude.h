/* Stands before a program that rewrite.py has patched. It includes nothing, so it adds no name but its own. */
#ifdef __cplusplus
extern "C" {
#endif
extern int tk_mutant, tk_tracing;
void tk_hit(int block);
void tk_integer(int site, int side, long long value);
void tk_letter(int site, int side, char value);
void tk_real(int site, int side, double value);
void tk_text(int site, int side, const char *text, unsigned long size);
#ifdef __cplusplus
}

/* What the compiler works out itself is neither traced nor changed. */
#define TK_MUTANT (__builtin_is_constant_evaluated() ? -1 : tk_mutant)
#define TK_TRACING (__builtin_is_constant_evaluated() ? 0 : tk_tracing)

#define TK_SEE(type, as)                               \
    constexpr type tk_see(int site, int side, type v) { \
        if (TK_TRACING) as(site, side, v);             \
        return v;                                      \
    }
TK_SEE(char, tk_letter)
TK_SEE(short, tk_integer)
TK_SEE(int, tk_integer)
TK_SEE(long, tk_integer)
TK_SEE(long long, tk_integer)
TK_SEE(unsigned, tk_integer)
TK_SEE(unsigned long, tk_integer)
TK_SEE(unsigned long long, tk_integer)
TK_SEE(__int128, tk_real)
TK_SEE(float, tk_real)
TK_SEE(double, tk_real)
TK_SEE(long double, tk_real)

template <class T> auto tk_other(int site, int side, const T &v, int) -> decltype(tk_text(0, 0, v.data(), 0)) {
    tk_text(site, side, v.data(), v.size());
}
template <unsigned long N> void tk_other(int site, int side, const char (&v)[N], int) {
    tk_text(site, side, v, N - 1);
}
template <class T> void tk_other(int, int, const T &, long) {}
template <class T> constexpr T &&tk_see(int site, int side, T &&v) {
    if (TK_TRACING) tk_other(site, side, v, 0);
    return static_cast<T &&>(v);
}
#else
#define TK_MUTANT tk_mutant
#define TK_TRACING tk_tracing
#define TK_SEE(site, side, v) \
    if (tk_tracing) _Generic((v) * 1, float: tk_real, double: tk_real, long double: tk_real, default: tk_integer)(site, side, v)
#endif

#define TK_HIT(block) (TK_TRACING ? tk_hit(block) : (void)0)
#define TK_BUSY(first, count) (((unsigned)(TK_MUTANT - first) < count) | TK_TRACING)
