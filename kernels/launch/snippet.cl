/* The functions of a snippet, in place of a kernel: one tile of one transform, from and to the
 * registers of the user's kernel. See include/tunefft_snippet.h. */

INLINE void hold_across_barrier(pair_t *values)
{
    if (PINS_VALUES) {
        UNROLL
        for (uint i = 0; i < POINTS_PER_ITEM; i++) {
            values[i] = to_cell(pinned(from_cell(values[i])));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void transform_registers(pair_t *values, local pair_t *memory, const scalar_t sign)
{
    const call_t call = {.origin = {.input = {.registers = values},
                                    .output = {.registers = values},
                                    .tables = (TABLE const pair_t *)table_words,
                                    .input_sign = sign,
                                    .output_scale = (pair_t)(1, sign)},
                         .batch = 1,
                         .slot_end = 1};
    hold_across_barrier(values);
    JOIN(run_tile_, 0)(call, memory, 0);
    hold_across_barrier(values);
}

INLINE void forward(pair_t *values, local pair_t *memory)
{
    transform_registers(values, memory, 1);
}

INLINE void inverse(pair_t *values, local pair_t *memory)
{
    transform_registers(values, memory, -1);
}
