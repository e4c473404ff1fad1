/* What each precision knows, and its text:
 *
 *     (fftw-3.3.10 fftw_wisdom ...        wisdom of FFTW itself, if there is any
 *     )
 *     # tunefft wisdom
 *     # planned FINGERPRINT RIGOR         notes of problems, for FFTW_WISDOM_ONLY
 *     # precision f64                     or f32; tunefft 1.0 wrote no such line
 *     ...                                 the table of tunefft_store_export()
 *     # end of tunefft wisdom
 *
 * FFTW stops reading at its closing parenthesis, so a file that we wrote still serves it. */
#ifndef TFW_WISDOM_H
#define TFW_WISDOM_H

#include "tunefft.h"

#include <stdbool.h>

#define TFW_WISDOM_START "# tunefft wisdom"
#define TFW_WISDOM_END "# end of tunefft wisdom"

void tfw_wisdom_note(tunefft_precision precision, uint64_t fingerprint, int rigor);

/* Whether the problem was planned with at least that rigor. FFTW's own wisdom does not tell us its
 * problems, and a program that imports some counts on its plans, so it covers all. */
bool tfw_wisdom_covers(tunefft_precision precision, uint64_t fingerprint, int rigor);

void tfw_wisdom_forget(tunefft_precision precision);

/* Passes over the parts that are of another precision, and fails if all are. A text that is
 * damaged, or longer than TUNEFFT_MAX_IMPORT_BYTES, adds nothing. */
bool tfw_wisdom_import(tunefft_precision precision, const char *text);

/* `replaced` is NULL or the text that the result will overwrite, whose FFTW part is then kept. The
 * caller frees the result, which is NULL if memory ran out. */
char *tfw_wisdom_export(tunefft_precision precision, const char *replaced);

#endif
