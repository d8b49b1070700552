#include "allocator.h"
#include "check.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(size_t size, void *user) {
    allocation_log *record = user;
    record->calls++;
    void *block = record->calls == record->failing_call ? NULL : malloc(size);
    if (block != NULL) {
        /* The library must not count on fresh memory being zero. */
        memset(block, 0xFF, size);
        record->live_blocks++;
        record->live_bytes += size;
    }
    return block;
}

static void release(void *block, size_t size, void *user) {
    allocation_log *record = user;
    assert_non_null(block);
    assert_true(record->live_blocks > 0 && record->live_bytes >= size);
    record->live_blocks--;
    record->live_bytes -= size;
    free(block);
}

dp_allocator counting_allocator(allocation_log *record) {
    return (dp_allocator){allocate, release, record};
}
