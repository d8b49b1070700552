/* dpend: the double pendulum. This header includes all the others.
 *
 * Conventions, which hold for every function:
 *
 * - Geometry. x points right, y up, and the pivot is the origin. Both angles are absolute, in
 *   radians, counter-clockwise from hanging straight down. Link 1 hangs from the pivot.
 * - Units. Any consistent set works. The comments name the SI units.
 * - Names. dp_get_* and dp_set_* read and change a system. dp_*_of gives a quantity of the
 *   system's model at a state that you supply, or at an array of them if it takes a count.
 * - Arguments. The handle comes first, then inputs, then outputs. A count precedes its array, and
 *   a user pointer follows its callback. Matrices are stored row by row.
 * - Pointers. None may be NULL unless its comment says so. The caller owns all memory that it
 *   passes, and the library keeps no pointer to it, apart from callbacks, allocators and their user
 *   pointers. Those must stay valid for as long as a handle holds them. A user pointer may be NULL.
 * - Errors. A call that can fail returns a dp_status. A failed call leaves the last good state. If
 *   its handle is not const, dp_get_message then names the cause; for const calls, see
 *   dp_set_reporter.
 * - Threads. Calls that take a const handle write nothing to it, and may run on many threads at
 *   once. Any other call needs its handle to itself. Handles share only the callbacks and
 *   allocators that you give them.
 * - Callbacks. Each returns 0, or any other value to make the running call fail with
 *   DP_ERROR_CALLBACK. It may make const calls on its system, except dp_save and, from a force
 *   callback, those that evaluate the forces. Other calls return DP_ERROR_BUSY.
 */
#ifndef DPEND_DPEND_H
#define DPEND_DPEND_H

#include "base.h"
#include "chaos.h"
#include "control.h"
#include "ensemble.h"
#include "events.h"
#include "exact.h"
#include "forces.h"
#include "formula.h"
#include "integrator.h"
#include "interaction.h"
#include "model.h"
#include "observables.h"
#include "orbits.h"
#include "rollout.h"
#include "snapshot.h"
#include "states.h"
#include "stepping.h"
#include "surfaces.h"
#include "system.h"

#endif
