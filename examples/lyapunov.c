/* dp-lyapunov: is this motion chaotic, and for how long can it be predicted? */
#include "common/console.h"
#include "common/run.h"

#include <stdio.h>

static const char SUMMARY[] =
    "Usage: dp-lyapunov [FLAGS]\n\n"
    "Prints, as CSV, the four Lyapunov exponents (1/s), the uncertainty of the largest, and a\n"
    "verdict: chaotic, regular or undecided. A verdict takes a long run: try --duration 10000.";

static dp_spectrum estimate(dp_system *system, double duration) {
    char message[DP_MESSAGE_SIZE];
    dp_lyapunov *lyapunov = NULL;
    require(dp_set_option(system, DP_OPTION_BUDGET, PROGRESS_BUDGET));
    if (dp_lyapunov_create(system, &lyapunov, sizeof message, message) < 0) {
        fail("%s", message);
    }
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
    dp_lyapunov_destroy(lyapunov);
    return spectrum;
}

static void explain(const dp_spectrum *spectrum) {
    if (spectrum->verdict == DP_UNDECIDED) {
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
    setup flags;
    set_program_name("dp-lyapunov");
    read_setup(&flags, argc, argv, SUMMARY, 0, NULL);
    if (flags.duration.value <= 0) {
        refuse("--duration must be positive, not '%s'", flags.duration.text);
    }
    if (flags.damping_factor.text && flags.damping_factor.value != 1) {
        refuse("--damping-factor needs a fixed step, which the tangent equations do not take; "
               "use --drag1 and --drag2");
    }
    dp_system *system = create_pendulum(&flags);
    note_doubtful_flags(&flags);
    const flag *unused[] = {&flags.method, &flags.formulation, &flags.dt};
    for (size_t i = 0; i < COUNT(unused); i++) {
        note_unused(unused[i], "the tangent equations have their own integrator, set by --tol");
    }

    const dp_spectrum spectrum = estimate(system, flags.duration.value);
    dp_destroy(system);
    print_text("lambda1,lambda2,lambda3,lambda4,uncertainty,verdict\n");
    for (int i = 0; i < 4; i++) {
        printf("%.17g,", spectrum.exponents[i]);
    }
    printf("%.17g,%s\n", spectrum.uncertainty, dp_verdict_name(spectrum.verdict));
    finish_printing();
    explain(&spectrum);
    return 0;
}
