/* The least that a game does, on a small stack. It prints the bytes of its handle and its stack. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <dpend/dpend.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_SIZE = 1 << 18, UNTOUCHED = 0xA5 };

typedef struct {
    size_t allocated;
    const char *top_of_stack;
    dp_status status;
} usage;

static void *allocate(size_t size, void *user) {
    ((usage *)user)->allocated += size;
    return malloc(size);
}

static void release(void *block, size_t size, void *user) {
    (void)size, (void)user;
    free(block);
}

static void *play(void *user) {
    usage *used = user;
    const dp_allocator allocator = {allocate, release, user};
    dp_system *system = NULL;
    dp_points points;
    used->top_of_stack = __builtin_frame_address(0);
    used->status = dp_create(&allocator, &system, 0, NULL);
    used->status |= dp_set_parameter(system, DP_MAX2, 0.5);
    used->status |= dp_set_parameter(system, DP_DRY1, 0.1);
    for (int frame = 0; frame < 600; frame++) {
        used->status |= dp_carry(system, frame % 90 < 45 ? 0.02 : -0.02, 0, 1.0 / 60);
        used->status |= dp_get_points(system, &points);
    }
    used->status |= dp_destroy(system);
    return NULL;
}

int main(void) {
    static _Alignas(4096) char stack[STACK_SIZE];
    usage used = {0};
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, UNTOUCHED, sizeof stack);
    if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
        pthread_create(&thread, &attributes, play, &used) || pthread_join(thread, NULL)) {
        return 1;
    }
    const char *deepest = stack;
    while (*deepest == (char)UNTOUCHED) {
        deepest++;
    }
    printf("%zu %td\n", used.allocated, used.top_of_stack - deepest);
    return used.status != DP_OK;
}
