/* Template: the butterfly of length RADIX = ROWS * COLUMNS, from those of its two factors.
 *
 * The values are laid out as a matrix, whose columns are transformed and then its rows.
 *
 *                    input of element (r, c)            output k is element
 *     Cooley-Tukey   r COLUMNS + c                      (k mod ROWS, k / ROWS)
 *     Good-Thomas    (r COLUMNS + c ROWS) mod RADIX     (k mod ROWS, k mod COLUMNS)
 *
 * Cooley-Tukey multiplies element (r, c) by exp(-2 pi i r c / RADIX) in between. Good-Thomas needs
 * no such step, but only works for factors without a common divisor. */
INLINE void DFT(RADIX)(complex_t *values)
{
    const pair_t roots[RADIX] = {ROOTS};
    complex_t matrix[ROWS][COLUMNS];

    UNROLL
    for (uint c = 0; c < COLUMNS; c++) {
        complex_t column[ROWS];
        UNROLL
        for (uint r = 0; r < ROWS; r++) {
            column[r] = values[(r * COLUMNS + (COPRIME ? c * ROWS : c)) % RADIX];
        }
        DFT(ROWS)(column);
        UNROLL
        for (uint r = 0; r < ROWS; r++) {
            matrix[r][c] = COPRIME ? column[r] : rotate_by(column[r], r * c, RADIX, roots[r * c]);
        }
    }
    UNROLL
    for (uint r = 0; r < ROWS; r++) {
        DFT(COLUMNS)(matrix[r]);
    }
    UNROLL
    for (uint k = 0; k < RADIX; k++) {
        values[k] = matrix[k % ROWS][COPRIME ? k % COLUMNS : k / ROWS];
    }
}
