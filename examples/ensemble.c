/* dp-ensemble: where do many nearby starts end up? */
#include "common/console.h"
#include "common/run.h"
#include "common/workers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SUMMARY[] =
    "Usage: dp-ensemble [FLAGS]\n\n"
    "Runs many pendulums on all cores, and prints the end state of each as CSV.\n"
    "Member k, counting from 0, starts at theta1 + k * spread.";

/* A thread takes a slice at a time. Each batch of slices is printed before the next one starts, so
 * memory does not grow with the members. */
enum { LEAST_SLICE = 16, MOST_SLICE = 512, BATCH_SLICES = 256, CELL_SIZE = 26 };

typedef struct slice {
    size_t first, count;
    size_t failures, first_failure;
    char *rows;
} slice;

typedef struct batch {
    const dp_system *system;
    size_t width;
    whole_state start;
    double spread, duration;
    slice *slices;
} batch;

static whole_state start_of(const batch *shared, size_t member) {
    whole_state start = shared->start;
    start.links.theta1 += (double)member * shared->spread;
    return start;
}

/* The threads also write the text, which for a short run is most of the work. */
static void advance_slice(size_t job, void *user) {
    const batch *shared = user;
    slice *mine = &shared->slices[job];
    const size_t width = shared->width;
    double *rows = allocate(mine->count * width, sizeof *rows);
    dp_status statuses[MOST_SLICE];
    for (size_t i = 0; i < mine->count; i++) {
        const whole_state start = start_of(shared, mine->first + i);
        memcpy(&rows[i * width], start.y, width * sizeof *rows);
    }
    dp_state *states = (dp_state *)rows;
    const dp_members members = {
        .size = sizeof members, .count = mine->count, .starts = states, .width = (int32_t)width};
    const dp_status status =
        dp_ensemble_advance(shared->system, &members, shared->duration, states, statuses);

    char *text = mine->rows = allocate(mine->count * (width + 1), CELL_SIZE);
    mine->failures = 0;
    for (size_t i = 0; i < mine->count; i++) {
        const bool failed = status != DP_OK && (status != DP_ERROR_MEMBER || statuses[i] != DP_OK);
        if (failed) {
            mine->first_failure = mine->failures++ ? mine->first_failure : mine->first + i;
        }
        text += snprintf(text, CELL_SIZE, "%ld", (long)(mine->first + i));
        for (size_t v = 0; v < width; v++) {
            text += snprintf(text, CELL_SIZE, ",%.17g", failed ? (double)NAN : rows[i * width + v]);
        }
        text += snprintf(text, CELL_SIZE, "\n");
    }
    free(rows);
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
                print_header("member,theta1,theta2,omega1,omega2", shared->system);
            }
            print_text(done->rows);
            free(done->rows);
            *first_failure = failures ? *first_failure : done->first_failure;
            failures += done->failures;
        }
    }
    return failures;
}

/* The first member, the last, and some evenly between. */
static void audit_members(const setup *flags, const batch *shared, size_t count) {
    whole_state starts[16];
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
    shared.start = state_now(system, DP_LAGRANGIAN);
    shared.width = width_of(system);
    const whole_state last = start_of(&shared, count - 1);
    if (start_from(system, &last) < 0) {
        refuse("--spread takes the last member too far: %s", dp_get_message(system));
    }
    note_doubtful_flags(&flags);
    note_flags_unused_by_method(&flags);
    if (count > 1 && spread.value != 0 && start_of(&shared, 1).y[0] == shared.start.y[0]) {
        note("--spread %g is below the rounding of theta1, so neighbours share a start",
             spread.value);
    }

    shared.slices = allocate(BATCH_SLICES, sizeof(slice));
    size_t first_failure = 0;
    const size_t failures = advance_all(&shared, count, &threads, &first_failure);
    free(shared.slices);
    finish_printing();
    if (failures) {
        const whole_state start = start_of(&shared, first_failure);
        fail("%ld of %ld members failed, and their rows are nan; member %ld: %s", (long)failures,
             (long)count, (long)first_failure, explain_failure(system, &start, shared.duration));
    }
    audit_members(&flags, &shared, count);
    dp_destroy(system);
    return 0;
}
