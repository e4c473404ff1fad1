/* The parent's wait for one answer. */
#include "waiting.h"

bool wait_for_answer(const child *process, double seconds, void *answer, size_t bytes)
{
    const double deadline = tf_seconds() + seconds;
    bool is_ready = false;
    while (!is_ready && !interrupted() && tf_seconds() < deadline) {
        child_await(&process, &is_ready, 1, deadline);
    }
    return is_ready && channel_receive(process->channel, answer, bytes);
}
