/* Fails to compile if the store callback of a real side takes a vector. OpenCL C would spread the
 * real over it in silence, and the callback would then write more than one element.
 *
 * No conversion tells the two cases apart, but overloading does. A rival of the callback takes a
 * vector too. A callback that takes a scalar is the better match, and any other ties with the
 * rival. The other arguments need a conversion for both, so that they decide nothing.
 *
 * This follows our prefixed code and is not prefixed itself, so it uses only reserved names.
 *
 * Expects: TUNEFFT_STORE, the callback's name; TUNEFFT_MORE(memory, element), which is a comma
 * and each of the two that the callback takes. */
#ifdef __has_extension
#if __has_extension(overloadable_unmarked)

__attribute__((__overloadable__)) void TUNEFFT_STORE(global void *, ulong, global void *,
                                                     char3 TUNEFFT_MORE(local void *,
                                                                        tunefft_element));

enum {
    tunefft_a_store_on_a_real_side_must_take_a_scalar =
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): a call of type void has no size. */
    sizeof((TUNEFFT_STORE(0, 0.0F, 0, 0.0F TUNEFFT_MORE(0, (tunefft_element){.entry = 0})), 0))
};

#endif
#endif
