/* Rollback and saving. A copied or restored run continues bit for bit, also from mid-step. */
#ifndef DPEND_SNAPSHOT_H
#define DPEND_SNAPSHOT_H

#include "system.h"

DP_BEGIN_DECLS

/** Makes `system` the same as `source`, allocating only for its first formula or cart. Callbacks, a
 * custom integrator and their user pointers are copied too, but not what those point to. `system`
 * keeps its allocator and its message. Inside a callback of either system, the status is
 * DP_ERROR_BUSY. */
DP_API dp_status dp_copy(dp_system *system, const dp_system *source);

/** Writes a snapshot that any platform and any later version can restore. `size` receives its
 * length in bytes. If that exceeds `capacity`, nothing is written and the status is
 * DP_ERROR_CAPACITY. With `buffer` NULL and `capacity` 0, it only reports the size, with DP_OK.
 *
 * The size varies from call to call, but never exceeds 4096 bytes for a model that version 1.0
 * could express, 10,240 for one with four states, or 16,384 for any. The same calls
 * give the same bytes on every platform. Inside a callback, the status is DP_ERROR_BUSY.
 * Lengths: buffer[capacity]. */
DP_API dp_status dp_save(const dp_system *system, size_t capacity, uint8_t *buffer, size_t *size);

/** Restores a snapshot: the model, state, clock, options, ledger, counters and events.
 *
 * A snapshot cannot hold code. `system` keeps its own force callbacks, event functions and custom
 * integrator, so attach them first, in the order of the saved system. If they differ in number from
 * the saved ones, the status is DP_ERROR_UNSUPPORTED. They keep their ids, and event functions take
 * the saved directions and actions. Angle, flip and contact events replace those of `system`, with
 * their saved ids, or new ones where a callback has those. `system` also keeps its listener.
 *
 * `size` must be the one that dp_save gave. A truncated, corrupt or newer snapshot gives
 * DP_ERROR_SNAPSHOT. A refused snapshot changes nothing but the message.
 * Lengths: buffer[size]. */
DP_API dp_status dp_restore(dp_system *system, size_t size, const uint8_t *buffer);

DP_END_DECLS

#endif
