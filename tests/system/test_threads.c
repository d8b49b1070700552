/* Handles share nothing, and const calls write nothing. tests/game/run repeats this under
 * ThreadSanitizer. cmocka's assertions are not for threads, so the workers use `must`. */
#include "scenes.h"
#include "support.h"

#include <pthread.h>

enum { THREADS = 8, HANDLES = 12, FRAMES = 20 };

typedef struct {
    const dp_system *shared;
    int index;
    snapshot ends[HANDLES];
} job;

static void play_frame(dp_system *system, const job *work) {
    dp_reactions reactions;
    dp_state poses[2];
    dp_energy energy;
    must(dp_get_reactions(work->shared, &reactions));
    must(dp_solve_tip(work->shared, 1, 0.1 * work->index, poses));
    must(dp_get_energy(work->shared, &energy));
    must(dp_apply_impulse(system, 2, poses[0].theta1, 1e-5 * reactions.pivot_x,
                          1e-5 * energy.total));
    must(dp_advance_by(system, 1.0 / 60));
    const snapshot saved = snapshot_of(system);
    must(dp_restore(system, saved.size, saved.bytes));
    must(dp_set_parameter(system, DP_M1, -1) == DP_ERROR_PARAMETER ? DP_OK : DP_ERROR_PARAMETER);
}

static void *run_job(void *argument) {
    job *work = argument;
    dp_system *systems[HANDLES];
    for (int n = 0; n < HANDLES; n++) {
        systems[n] = new_system_with_code(TURNING);
        if (n % 2 == 0) {
            must(dp_copy(systems[n], work->shared));
        } else {
            const snapshot saved = snapshot_of(work->shared);
            must(dp_restore(systems[n], saved.size, saved.bytes));
        }
        must(dp_set_method(systems[n], METHODS[n / 2]));
    }
    for (int frame = 0; frame < FRAMES * HANDLES; frame++) {
        play_frame(systems[frame % HANDLES], work);
    }
    for (int n = 0; n < HANDLES; n++) {
        work->ends[n] = snapshot_of(systems[n]);
        dp_destroy(systems[n]);
    }
    return NULL;
}

TEST(many_handles_on_many_threads_give_the_bits_of_one_thread) {
    static job jobs[THREADS];
    static job alone;
    pthread_t threads[THREADS];
    dp_system *shared = new_scene("taylor", TURNING, 0.3);
    for (int n = 0; n < THREADS; n++) {
        jobs[n] = (job){.shared = shared, .index = n};
        assert_int_equal(pthread_create(&threads[n], NULL, run_job, &jobs[n]), 0);
    }
    for (int n = 0; n < THREADS; n++) {
        alone = (job){.shared = shared, .index = n};
        run_job(&alone);
        assert_int_equal(pthread_join(threads[n], NULL), 0);
        for (int handle = 0; handle < HANDLES; handle++) {
            assert_true(same_snapshots(&jobs[n].ends[handle], &alone.ends[handle]));
        }
    }
    dp_destroy(shared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_handles_on_many_threads_give_the_bits_of_one_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
