#ifndef DPI_BASE_MEMORY_H
#define DPI_BASE_MEMORY_H

#include <dpend/base.h>

/* malloc and free. */
dp_allocator dpi_default_allocator(void);

dp_status dpi_allocate(const dp_allocator *allocator, size_t size, void **block,
                       dp_failure *failure);

/* Copies a caller's size-prefixed struct into ours. What an older caller lacks becomes zero. What a
 * newer caller adds must be zero, since we could not honour it. */
dp_status dpi_read_sized(const void *theirs, size_t their_size, size_t first_size, void *ours,
                         size_t our_size, dp_failure *failure);

/* One of a caller's arrays. `start` may be NULL. */
typedef struct {
    const char *name;
    const void *start;
    size_t size; /* In bytes. */
} dpi_array;

/* The first `output_count` arrays are written, and so must overlap none of the others. */
dp_status dpi_check_overlaps(size_t output_count, size_t count, const dpi_array *arrays,
                             dp_failure *failure);

#endif
