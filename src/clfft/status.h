/* From tunefft's statuses to clFFT's. */
#ifndef TF_CLFFT_STATUS_H
#define TF_CLFFT_STATUS_H

#include "plan.h"

/* `refusal` stands for TUNEFFT_ERROR_ARGUMENT. clFFT has no place for a message, so it goes to
 * standard error: always for a build log, otherwise if TUNEFFT_LOG asks for it. */
clfftStatus translate_status(tunefft_status status, clfftStatus refusal);

#endif
