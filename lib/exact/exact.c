/* dp_exact: runs with more and more bits, until one has enough and agrees with a run of fewer. */
#include "base/exact.h"

#include "base/memory.h"
#include "exact/run.h"

#include <dpend/exact.h>

/* The shares of what is left of a call that a run is taken to be: the first, which only looks at
 * the growth; one that will have to be checked; and one that may be the last. */
#define FIRST_SHARE 0.02
#define UNCHECKED_SHARE 0.6
#define LAST_SHARE 0.98

static int32_t keep_failure(const dp_failure *failure, void *kept) {
    dp_failure *own = kept;
    *own = *failure;
    own->member = -1;
    return 0;
}

static dp_status take_share(dpi_long_run *run, double share, bool only_checks) {
    dpi_monitor *monitor = &run->ordinary.monitor;
    monitor->after = (1 - monitor->before) * (1 - share);
    run->only_checks = only_checks;
    DPI_TRY(dpi_make_long_run(run));
    monitor->before = 1 - monitor->after;
    return DP_OK;
}

/* A run that had bits to spare is checked most cheaply by one without them. */
static dp_status check_with_fewer_bits(dpi_long_run *run) {
    const dpi_precision precise = run->precision;
    run->work = dpi_plan_check(&run->precision);
    DPI_TRY(run->work > 0 ? take_share(run, LAST_SHARE, true) : DP_OK);
    run->precision = precise;
    return DP_OK;
}

static dp_status run_until_verified(dpi_long_run *run) {
    double share = FIRST_SHARE;
    dpi_begin_precision(&run->precision);
    for (bool checks = false;;) {
        DPI_TRY(take_share(run, share, false));
        const bool was_precise = dpi_was_precise(&run->precision);
        DPI_TRY(was_precise && !run->agrees ? check_with_fewer_bits(run) : DP_OK);
        if (was_precise && run->agrees) {
            return DP_OK;
        }
        if (was_precise && checks) { /* Then the growth does not explain all errors. */
            run->precision.guard *= 4;
        }
        checks = was_precise;
        share = checks ? LAST_SHARE : UNCHECKED_SHARE;
        run->work = dpi_plan_precision(&run->precision, was_precise);
        DPI_TRY(
            dpi_check_long_run(run, dpi_most_bits(&run->precision, 0, DPI_SPANS - 1), run->work));
    }
}

static dp_status find_states(const dp_system *system, size_t count, const double *times,
                             dp_state *states, dp_failure *failure) {
    void *block = NULL;
    DPI_TRY(dpi_allocate(&system->allocator, sizeof(dpi_long_run), &block, failure));
    dpi_long_run *run = block;
    run->ordinary = *system;
    const dpi_settings defaults = dpi_default_settings();
    (void)dpi_apply_settings(&run->ordinary.run, &defaults);
    run->ordinary.reporter = NULL;
    run->ordinary.failure_reporter = keep_failure;
    run->ordinary.reporter_user = &run->failure;
    run->count = count;
    run->times = times;
    run->states = states;
    run->budget = system->run.settings.option[DP_OPTION_BUDGET];
    run->work = 0;
    dpi_clear_failure(&run->failure);
    dpi_derive_long_equations(&system->run.model, run->equation);
    const dp_status status = run_until_verified(run);
    *failure = run->failure;
    system->allocator.release(run, sizeof *run, system->allocator.user);
    return status;
}

static dp_status check_call(const dp_system *system, size_t count, const double *times,
                            const dp_state *states, dp_failure *failure) {
    if (count > 0) {
        DPI_NEED(failure, times);
        DPI_NEED(failure, states);
    }
    const dpi_array arrays[] = {{"states", states, count * sizeof *states},
                                {"times", times, count * sizeof *times}};
    int direction = 0;
    DPI_TRY(dpi_check_overlaps(1, 2, arrays, failure));
    DPI_TRY(dpi_check_times(system->run.now.hi, count, times, &direction, failure));
    DPI_TRY(dpi_check_long_equations(&system->run.model, failure));
    return dpi_check_undamped(&system->run.settings,
                              "belongs to a fixed step, which the exact motion lacks", failure);
}

static void fill(size_t count, dp_state *states, dp_state state) {
    for (size_t n = 0; n < count; n++) {
        states[n] = state;
    }
}

dp_status dp_exact(const dp_system *system, size_t count, const double *times, dp_state *states) {
    DPI_NEED_POINTERS(system != NULL);
    DPI_TRY_REPORTING(system, check_call(system, count, times, states, cause));
    size_t at_start = 0;
    while (at_start < count && times[at_start] == system->run.now.hi) {
        at_start++;
    }
    const dp_state unknown = {NAN, NAN, NAN, NAN};
    fill(count, states, unknown);
    if (at_start < count) {
        dp_failure failure;
        const dp_status status =
            find_states(system, count - at_start, times + at_start, states + at_start, &failure);
        if (status != DP_OK) {
            fill(count, states, unknown);
            return dpi_report(system, status, &failure);
        }
    }
    fill(at_start, states, dpi_shown_state(&system->run.model, &system->run.state));
    return DP_OK;
}
