/* dp-lyapunov: is this motion chaotic, and for how long can it be predicted? */
#include "common/console.h"
#include "common/run.h"

#include <math.h>
#include <stdio.h>

static const char SUMMARY[] =
    "Usage: dp-lyapunov [FLAGS]\n\n"
    "Prints, as CSV, the four Lyapunov exponents (1/s), the uncertainty of the largest, and a\n"
    "verdict: chaotic, regular or undecided. A verdict takes a long run: try --duration 10000.\n"
    "Notes give the time until nearby starts part, and tell of chaos that passes.";

static const double LONGEST_HORIZON = 1000;

static void note_horizon(const dp_system *system, double start_error, double duration) {
    double horizon = 0;
    duration = fmin(duration, LONGEST_HORIZON);
    if (dp_measure_horizon(system, start_error, 1, duration, &horizon) != DP_OK) {
        note("no measured horizon: %s", latest_cause());
    } else if (isinf(horizon)) {
        note("measured: starts %.3g rad apart stay within 1 rad for %g s", start_error, duration);
    } else {
        note("measured: starts %.3g rad apart are 1 rad apart at %.3g s", start_error, horizon);
    }
}

/* NULL if this model has no spectrum; `message` then says why. */
static dp_lyapunov *start_estimate(const setup *flags, char message[DP_MESSAGE_SIZE]) {
    dp_system *system = create_pendulum(flags);
    dp_lyapunov *lyapunov = NULL;
    require(dp_set_option(system, DP_OPTION_BUDGET, PROGRESS_BUDGET));
    dp_lyapunov_create(system, &lyapunov, DP_MESSAGE_SIZE, message);
    dp_destroy(system);
    return lyapunov;
}

static dp_spectrum estimate(dp_lyapunov *lyapunov, double duration) {
    dp_spectrum spectrum;
    dp_status status = DP_BUDGET_SPENT;
    while (status == DP_BUDGET_SPENT) {
        status = dp_lyapunov_advance_to(lyapunov, duration);
        require(dp_lyapunov_get_spectrum(lyapunov, &spectrum));
        if (status < 0) {
            fail("stopped at t = %g s of --duration %g: %s", spectrum.duration, duration,
                 dp_lyapunov_get_message(lyapunov));
        }
        show_progress(spectrum.duration / duration);
    }
    return spectrum;
}

static void explain(const dp_spectrum *spectrum, double transient) {
    if (transient > 0) {
        note("chaotic at first, for about %.0f s; then it settles", transient);
    } else if (spectrum->verdict == DP_UNDECIDED) {
        note("%g s is too short to tell; try a longer --duration", spectrum->duration);
    } else if (spectrum->verdict == DP_CHAOTIC) {
        double from_milliradian = 0;
        double from_rounding = 0;
        require(dp_predictability_horizon(spectrum, 1e-3, 1, &from_milliradian));
        require(dp_predictability_horizon(spectrum, 0, 1, &from_rounding));
        note("a start error of 0.001 rad grows to 1 rad in about %.2g s, and rounding alone in "
             "about %.3g s",
             from_milliradian, from_rounding);
    }
}

int main(int argc, char **argv) {
    flag start_error = {.name = "start-error",
                        .help = "how far apart the starts of the measured horizon are [0.1deg]",
                        .kind = FLAG_ANGLE,
                        .value = PI / 1800};
    flag *own[] = {&start_error};
    setup flags;
    set_program_name("dp-lyapunov");
    read_setup(&flags, argc, argv, SUMMARY, COUNT(own), own);
    if (start_error.value <= 0 || start_error.value >= 1) {
        refuse("--start-error must lie between 0 and 1 rad, not '%s'", start_error.text);
    }
    if (flags.duration.value <= 0) {
        refuse("--duration must be positive, not '%s'", flags.duration.text);
    }
    if (flags.damping_factor.text && flags.damping_factor.value != 1) {
        refuse("--damping-factor needs a fixed step, which the tangent equations do not take; "
               "use --drag1 and --drag2");
    }
    dp_system *system = create_pendulum(&flags);
    note_doubtful_flags(&flags);
    note_flags_unused_by_tangents(&flags);

    char message[DP_MESSAGE_SIZE];
    dp_lyapunov *lyapunov = start_estimate(&flags, message);
    if (!lyapunov) {
        note_horizon(system, start_error.value, flags.duration.value);
        fail("this model has no spectrum: %s", message);
    }
    const dp_spectrum spectrum = estimate(lyapunov, flags.duration.value);
    double transient = 0;
    require(dp_lyapunov_get_transient(lyapunov, &transient));
    dp_lyapunov_destroy(lyapunov);
    print_text("lambda1,lambda2,lambda3,lambda4,uncertainty,verdict\n");
    for (int i = 0; i < 4; i++) {
        printf("%.17g,", spectrum.exponents[i]);
    }
    printf("%.17g,%s\n", spectrum.uncertainty, dp_verdict_name(spectrum.verdict));
    finish_printing();
    explain(&spectrum, transient);
    note_horizon(system, start_error.value, flags.duration.value);
    dp_destroy(system);
    return 0;
}
