#include "base/exact.h"

#include "base/memory.h"

#include "base/failure.h"

#include <stdlib.h>
#include <string.h>

/* A size above this was never initialised. */
enum { LARGEST_STRUCT = 1024 };

static void *allocate_from_heap(size_t size, void *user) {
    (void)user;
    return malloc(size);
}

static void release_to_heap(void *block, size_t size, void *user) {
    (void)size;
    (void)user;
    free(block);
}

dp_allocator dpi_default_allocator(void) {
    return (dp_allocator){allocate_from_heap, release_to_heap, NULL};
}

dp_status dpi_allocate(const dp_allocator *allocator, size_t size, void **block,
                       dp_failure *failure) {
    if (allocator->allocate == NULL || allocator->release == NULL) {
        return DPI_FAIL(failure, DP_ERROR_NULL, "allocator.%s is NULL",
                        allocator->allocate == NULL ? "allocate" : "release");
    }
    *block = allocator->allocate(size, allocator->user);
    if (*block == NULL) {
        return DPI_FAIL(failure, DP_ERROR_MEMORY, "out of memory: the allocator refused %lu bytes",
                        (unsigned long)size);
    }
    return DP_OK;
}

dp_status dpi_read_sized(const void *theirs, size_t their_size, size_t first_size, void *ours,
                         size_t our_size, dp_failure *failure) {
    if (their_size < first_size || their_size > LARGEST_STRUCT) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "size",
                           "size = %lu: set it to the size of the struct",
                           (unsigned long)their_size);
    }
    for (size_t i = our_size; i < their_size; i++) {
        if (((const unsigned char *)theirs)[i] != 0) {
            return DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, "size",
                               "size = %lu: the struct uses fields from a later version than %s",
                               (unsigned long)their_size, dp_version());
        }
    }
    memset(ours, 0, our_size);
    memcpy(ours, theirs, their_size < our_size ? their_size : our_size);
    return DP_OK;
}

dp_status dpi_check_overlaps(size_t output_count, size_t count, const dpi_array *arrays,
                             dp_failure *failure) {
    for (const dpi_array *a = arrays; a < arrays + output_count; a++) {
        for (const dpi_array *b = a + 1; b < arrays + count; b++) {
            const uintptr_t distance = (uintptr_t)b->start - (uintptr_t)a->start;
            if (a->start != NULL && b->start != NULL && a->size > 0 && b->size > 0 &&
                (distance < a->size || 0 - distance < b->size)) {
                return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, a->name,
                                   "%s overlaps %s: give it memory of its own", a->name, b->name);
            }
        }
    }
    return DP_OK;
}
