/* The true motion, past the time at which doubles lose a chaotic one. */
#ifndef DPEND_EXACT_H
#define DPEND_EXACT_H

#include "system.h"

DP_BEGIN_DECLS

/** The true states at `times` (s), for exactly the doubles of the parameters, dp_get_state and
 * dp_get_time. Each number is within one unit in its last place; one below 2.2e-308 is 0. The times
 * are as in dp_sample, but the system does not move.
 *
 * It chooses its own precision, and accepts a result only if two runs of different precision agree.
 * It uses the system's allocator, monitor and budget, but not its method, tolerance or events.
 * Unless it returns DP_OK, every state is NaN or as it was. DP_ERROR_UNSUPPORTED with a cart, a
 * formula, a force callback, dry friction, stops or a damping factor. DP_ERROR_TOO_MANY_STEPS if it
 * would take over 3,000 bits, or runs of over 2e13 multiplications, which is some hours.
 * Lengths: times[count], states[count]. */
DP_API dp_status dp_exact(const dp_system *system, size_t count, const double *times,
                          dp_state *states);

DP_END_DECLS

#endif
