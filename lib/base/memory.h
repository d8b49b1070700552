#ifndef DPI_BASE_MEMORY_H
#define DPI_BASE_MEMORY_H

#include <dpend/base.h>

/* malloc and free. */
dp_allocator dpi_default_allocator(void);

/* Allocates a zeroed block. */
dp_status dpi_allocate(const dp_allocator *allocator, size_t size, void **block, char *message);

/* Copies a caller's size-prefixed struct into ours. What an older caller lacks becomes zero. What a
 * newer caller adds must be zero, since we could not honour it. */
dp_status dpi_read_sized(const void *theirs, size_t their_size, size_t first_size, void *ours,
                         size_t our_size, char *message);

#endif
