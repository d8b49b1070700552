/* An allocator that counts, checks the sizes that come back, and fails on demand. */
#ifndef SUPPORT_ALLOCATOR_H
#define SUPPORT_ALLOCATOR_H

#include <dpend/base.h>

typedef struct {
    size_t failing_call; /* The allocation that returns NULL, counting from 1; 0 for none. */
    size_t calls;
    size_t live_blocks;
    size_t live_bytes;
} allocation_log;

dp_allocator counting_allocator(allocation_log *record);

#endif
