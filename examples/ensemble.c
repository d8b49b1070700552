/* dp-ensemble: where do many nearby starts end up? */
#include "common/console.h"
#include "common/run.h"
#include "common/workers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char SUMMARY[] =
    "Usage: dp-ensemble [FLAGS]\n\n"
    "Runs many pendulums on all cores, and prints the end state of each as CSV.\n"
    "Member k, counting from 0, starts at theta1 + k * spread.";

/* A thread takes a slice at a time. Each batch of slices is printed before the next one starts, so
 * memory does not grow with the members. */
enum { LEAST_SLICE = 16, MOST_SLICE = 512, BATCH_SLICES = 256, ROW_SIZE = 112 };

typedef struct slice {
    size_t first, count;
    size_t failures, first_failure;
    char rows[MOST_SLICE * ROW_SIZE];
} slice;

typedef struct batch {
    const dp_system *system;
    dp_state start;
    double spread, duration;
    slice *slices;
} batch;

static dp_state start_of(const batch *shared, size_t member) {
    dp_state start = shared->start;
    start.theta1 += (double)member * shared->spread;
    return start;
}

/* The threads also write the text, which for a short run is most of the work. */
static void advance_slice(size_t job, void *user) {
    const batch *shared = user;
    slice *mine = &shared->slices[job];
    dp_state states[MOST_SLICE];
    dp_status statuses[MOST_SLICE];
    for (size_t i = 0; i < mine->count; i++) {
        states[i] = start_of(shared, mine->first + i);
    }
    const dp_members members = {.size = sizeof members, .count = mine->count, .starts = states};
    const dp_status status =
        dp_ensemble_advance(shared->system, &members, shared->duration, states, statuses);

    char *text = mine->rows;
    mine->failures = 0;
    for (size_t i = 0; i < mine->count; i++) {
        if (status != DP_OK && (status != DP_ERROR_MEMBER || statuses[i] != DP_OK)) {
            states[i] = (dp_state){NAN, NAN, NAN, NAN};
            mine->first_failure = mine->failures++ ? mine->first_failure : mine->first + i;
        }
        text += snprintf(text, ROW_SIZE, "%ld,%.17g,%.17g,%.17g,%.17g\n", (long)(mine->first + i),
                         states[i].theta1, states[i].theta2, states[i].omega1, states[i].omega2);
    }
}

/* Prints every member's row. Returns how many failed, and stores the first of those. */
static size_t advance_all(batch *shared, size_t count, const flag *threads, size_t *first_failure) {
    const double even_share = ceil((double)count / (8 * threads->value));
    const size_t slice_size = (size_t)fmin(MOST_SLICE, fmax(LEAST_SLICE, even_share));
    size_t failures = 0;
    for (size_t next = 0; next < count;) {
        jobs list = {.work = advance_slice, .user = shared};
        list.progress_from = (double)next / (double)count;
        for (; list.count < BATCH_SLICES && next < count; list.count++) {
            slice *added = &shared->slices[list.count];
            added->first = next;
            added->count = count - next < slice_size ? count - next : slice_size;
            next += added->count;
        }
        list.progress_share = (double)next / (double)count - list.progress_from;
        do_jobs(&list, threads);

        for (const slice *done = shared->slices; done < shared->slices + list.count; done++) {
            if (done->first == 0) {
                print_text("member,theta1,theta2,omega1,omega2\n");
            }
            print_text(done->rows);
            *first_failure = failures ? *first_failure : done->first_failure;
            failures += done->failures;
        }
    }
    return failures;
}

/* The first member, the last, and some evenly between. */
static void audit_members(const setup *flags, const batch *shared, size_t count) {
    dp_state starts[16];
    const size_t audited = count < COUNT(starts) ? count : COUNT(starts);
    for (size_t i = 0; i < audited; i++) {
        starts[i] = start_of(shared, i ? i * (count - 1) / (audited - 1) : 0);
    }
    audit_starts(flags, audited, starts, false);
}

int main(int argc, char **argv) {
    flag members = {.name = "members",
                    .help = "how many pendulums [1000]",
                    .kind = FLAG_COUNT,
                    .value = 1000,
                    .most = 1e8};
    flag spread = {.name = "spread",
                   .help = "difference in theta1 from one member to the next [1e-6]",
                   .kind = FLAG_ANGLE,
                   .value = 1e-6};
    flag threads = threads_flag();
    flag *own[] = {&members, &spread, &threads};
    setup flags;
    set_program_name("dp-ensemble");
    read_setup(&flags, argc, argv, SUMMARY, COUNT(own), own);

    dp_system *system = create_pendulum(&flags);
    const size_t count = (size_t)members.value;
    batch shared = {.system = system, .spread = spread.value, .duration = flags.duration.value};
    require(dp_get_state(system, &shared.start));
    const dp_state last = start_of(&shared, count - 1);
    if (dp_set_state(system, &last) < 0) {
        refuse("--spread takes the last member too far: %s", dp_get_message(system));
    }
    note_doubtful_flags(&flags);
    note_flags_unused_by_method(&flags);
    if (count > 1 && spread.value != 0 && start_of(&shared, 1).theta1 == shared.start.theta1) {
        note("--spread %g is below the rounding of theta1, so neighbours share a start",
             spread.value);
    }

    shared.slices = allocate(BATCH_SLICES, sizeof(slice));
    size_t first_failure = 0;
    const size_t failures = advance_all(&shared, count, &threads, &first_failure);
    free(shared.slices);
    finish_printing();
    if (failures) {
        const dp_state start = start_of(&shared, first_failure);
        fail("%ld of %ld members failed, and their rows are nan; member %ld: %s", (long)failures,
             (long)count, (long)first_failure, explain_failure(system, &start, shared.duration));
    }
    audit_members(&flags, &shared, count);
    dp_destroy(system);
    return 0;
}
