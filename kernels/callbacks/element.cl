/* What a callback may ask about its element: see tunefft_callback. This comes before the user's
 * source and is not prefixed, so it leaves only reserved names behind.
 *
 * Expects: TUNEFFT_REAL, the plan's scalar type. */

typedef struct {
    long coordinates[8];
    long wavenumbers[8];
    long entry;
    TUNEFFT_REAL scalars[8];
} tunefft_element;

/* Takes the longest stride that is left off an element's index. `number` is -1 for the batch. */
#define TUNEFFT_AXIS(number, stride, descends, length, first_negative, period)                     \
    {                                                                                              \
        const long steps = (long)(rest / (stride));                                                \
        const long i = (descends) ? (length)-1 - steps : steps;                                    \
        rest %= (stride);                                                                          \
        *((number) < 0 ? &at.entry : &at.coordinates[(number)&7]) = i;                             \
        if ((number) >= 0) {                                                                       \
            at.wavenumbers[(number)&7] = i < (first_negative) ? i : i - (period);                  \
        }                                                                                          \
    }

/* Defines the function for one array. `index` counts from its lowest element. */
/* NOLINTBEGIN(bugprone-macro-parentheses): AXES is a list of statements. */
#define TUNEFFT_FIND_ELEMENT(name, index_t, AXES)                                                  \
    static inline __attribute__((always_inline)) tunefft_element name(const ulong index,           \
                                                                      const TUNEFFT_REAL *scalars) \
    {                                                                                              \
        tunefft_element at = {.scalars = {scalars[0], scalars[1], scalars[2], scalars[3],          \
                                          scalars[4], scalars[5], scalars[6], scalars[7]}};        \
        index_t rest = (index_t)index;                                                             \
        (void)rest;                                                                                \
        AXES return at;                                                                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
