#include "base/exact.h"

#include "system/pace.h"

#include "base/message.h"

#include <math.h>

#define CRAWL_STEPS_PER_NATURAL_TIME 1e4
#define MOST_STEPS_IN_A_CALL 1e12

static const char *cause_of_short_steps(const dpi_model *model, double step, double speed) {
    const dpi_coefficients *k = &model->coefficients;
    if (k->damping_rate[0] * step > 0.01) {
        return "the drag, friction or bz makes the motion stiff";
    }
    if (k->aligned_det[0] < 1e-6) {
        return "link 1 is so light (m1, i1) that it whips about";
    }
    if (speed * step > 1e-3) {
        return "the spin (omega1, omega2) is very fast";
    }
    return "a force is stiff or jumps, or the method needs a looser tolerance (tol)";
}

/* A light link 1 has a fast mode, 1 / sqrt(det) times the slow one. Following it is honest work, as
 * far as m1 / m2 = 1e-12. */
static double natural_rate_of(const dpi_coefficients *k) {
    const double det = k->aligned_det[0] > 1e-12 ? k->aligned_det[0] : 1e-12;
    const double rate = k->force_rate[0] > 0 ? k->force_rate[0] : k->damping_rate[0];
    return det < 1e-6 ? rate * 1e-3 / sqrt(det) : rate;
}

dp_status dpi_check_pace(dpi_pace *pace, const dpi_model *model, double crawl_limit, double t,
                         double remaining, double speed, char *message) {
    const dpi_coefficients *k = &model->coefficients;

    const double natural_rate = natural_rate_of(k);
    const double step = fabs(t - pace->window_start) / DPI_PACE_WINDOW;
    const bool crawling =
        natural_rate > 0 && step * natural_rate * CRAWL_STEPS_PER_NATURAL_TIME < 1;
    const double crawled = crawling ? pace->crawled + DPI_PACE_WINDOW : 0;
    /* Once it is plainly no passing phase, the steps still to come count too. */
    const double foreseen = crawled > crawl_limit / 8 ? fabs(remaining) / step : 0;
    const bool stuck = crawled > crawl_limit || crawled + foreseen > crawl_limit;
    *pace = (dpi_pace){.window_start = t, .crawled = stuck ? 0 : crawled};

    if (stuck) {
        return DPI_FAIL(
            message, DP_ERROR_TOO_MANY_STEPS,
            "%s: steps are only %.2g long at t = %.15g, so it takes over crawl_limit = %g "
            "of them; raise that to go on",
            cause_of_short_steps(model, step, speed), step, t, crawl_limit);
    }
    /* A damped pendulum comes to rest within some hundred decay times, and then costs nothing. */
    const double reach = step * MOST_STEPS_IN_A_CALL;
    const bool settles = remaining > 0 && k->torque[0] == 0 && k->torque[1] == 0 &&
                         (k->damping[0] + k->damping[1]) * reach > 1e4;
    if (fabs(remaining) > reach && !settles) {
        return DPI_FAIL(message, DP_ERROR_TOO_MANY_STEPS,
                        "the remaining duration of %.6g is too long for steps (dt) of %.2g at a "
                        "spin (omega) of %.2g: one call takes at most %g steps",
                        remaining, step, speed, MOST_STEPS_IN_A_CALL);
    }
    return DP_OK;
}
