#include "base/exact.h"

#include "analysis/shooting.h"

#include "math/elementary.h"
#include "model/formula.h"
#include "model/joints_lanes.h"

#include <dpend/rollout.h>

#define CLOSED 1e-11 /* The gap that is left, relative to the orbit's size. */

#define WILD_STEPS 1e5      /* An iterate that crawls for so many steps is given up. */
#define FASTEST_ITERATE 1e3 /* And so is one that spins this many times faster than the orbit. */

/* A period is the drive's if it is so near to a multiple of that. */
#define PERIOD_ROUNDING 1e-8

/* The equations linearised, as a triangle. The last column is the right-hand side. */
typedef struct {
    double at[DPI_UNKNOWNS][DPI_UNKNOWNS + 1];
    double gap; /* The length of the residual. */
    dpi_matrix segment[DPI_SEGMENTS];
} linear_system;

static double start_time(const dpi_shooting *shooting) {
    const dpi_run *run = &shooting->system.run;
    return run->model.traits.depends_on_time ? run->now.hi : 0;
}

dp_status dpi_begin_shooting(dpi_shooting *shooting, const dp_system *system, dp_failure *failure) {
    DPI_TRY(dpi_check_narrow(&system->run.model, "a periodic orbit", failure));
    DPI_TRY(dpi_check_differentiable(&system->run.model, &system->run.settings, false, failure));
    *shooting = (dpi_shooting){.system = {.run = system->run, .monitor = system->monitor},
                               .by = DP_BY_ENERGY};
    dpi_set_share_done(shooting, 0);
    dpi_settings settings = dpi_default_settings();
    settings.option[DP_OPTION_BUDGET] = system->run.settings.option[DP_OPTION_BUDGET];
    settings.option[DP_OPTION_CRAWL_LIMIT] = WILD_STEPS;
    shooting->system.run.model.awaits_state = true;
    return dpi_apply_settings(&shooting->system.run, &settings);
}

void dpi_set_share_done(dpi_shooting *shooting, double done) {
    dpi_monitor *monitor = &shooting->system.monitor;
    monitor->before = done > 0 ? lane_min(done, 1) : 0;
    monitor->after = 1 - monitor->before;
}

void dpi_scale_shooting(dpi_shooting *shooting, const dpi_loop *loop, double value_scale) {
    const double rate = lane_max(shooting->system.run.model.coefficients.force_rate[0],
                                 2 * DPI_PI / loop->x[DPI_PERIOD]);
    double speed = 0;
    for (int n = 0; n < DPI_PERIOD; n += 4) {
        speed = lane_max(speed, lane_largest(&loop->x[n + 2]));
    }
    const double size = speed > 0 ? lane_min(speed / rate, 1) : 1;
    for (int n = 0; n < DPI_PERIOD; n++) {
        shooting->scale.x[n] = n % 4 < 2 ? size : lane_max(speed / 2, size * rate);
    }
    shooting->scale.x[DPI_PERIOD] = loop->x[DPI_PERIOD];
    shooting->scale.x[DPI_VALUE] = value_scale;
}

static dp_status shoot(dpi_shooting *shooting, const dpi_loop *loop, double from, double to,
                       size_t by_count, double state[4], double *derivatives) {
    const int32_t by[] = {DP_BY_THETA1, DP_BY_THETA2, DP_BY_OMEGA1, DP_BY_OMEGA2, shooting->by};
    const dpi_model *model = &shooting->system.run.model;
    const bool is_wild =
        by_count > 0 &&
        !(lane_largest(&state[2]) <=
          FASTEST_ITERATE * (shooting->scale.x[2] + 2 * DPI_PI / loop->x[DPI_PERIOD]));
    if (shooting->stopped != DP_OK || is_wild) {
        return DP_ERROR_NO_SOLUTION;
    }
    lane_keep_within_stops(model->parameters.value, state);
    const dp_state start = {state[0], state[1], state[2], state[3]};
    const dp_members members = {.size = sizeof members,
                                .count = 1,
                                .starts = &start,
                                .start_time = start_time(shooting) + from * loop->x[DPI_PERIOD]};
    const double t = start_time(shooting) + to * loop->x[DPI_PERIOD];
    dp_state end = start;
    const dp_status status = dp_ensemble_sensitivities(&shooting->system, &members, 1, &t, by_count,
                                                       by, &end, derivatives, NULL);
    memcpy(state, &end, sizeof end);
    if (status == DP_BUDGET_SPENT) {
        shooting->stopped = DPI_FAIL_ON(&shooting->cause, DP_ERROR_TOO_MANY_STEPS, "budget",
                                        "budget = %g: a twelfth of the orbit takes more steps",
                                        shooting->system.run.settings.option[DP_OPTION_BUDGET]);
    } else if (status == DP_ERROR_CALLBACK) {
        shooting->stopped =
            DPI_FAIL_ON(&shooting->cause, status, "monitor", "the monitor cancelled the call");
    }
    return status;
}

dp_status dpi_shoot(dpi_shooting *shooting, const dpi_loop *loop, double from, double to,
                    double state[4]) {
    return shoot(shooting, loop, from, to, 0, state, NULL);
}

/* Rotates one more equation into the triangle. Its coefficients are by the scaled unknowns. */
static void add_equation(linear_system *equations, double row[DPI_UNKNOWNS + 1]) {
    for (int n = 0; n < DPI_UNKNOWNS; n++) {
        double *pivot = equations->at[n];
        const double length = sqrt(pivot[n] * pivot[n] + row[n] * row[n]);
        if (row[n] == 0 || length == 0) {
            continue;
        }
        const double cosine = pivot[n] / length;
        const double sine = row[n] / length;
        for (int m = n; m <= DPI_UNKNOWNS; m++) {
            const double kept = cosine * pivot[m] + sine * row[m];
            row[m] = cosine * row[m] - sine * pivot[m];
            pivot[m] = kept;
        }
    }
}

/* The same for coefficients by the plain unknowns, and a residual that counts as 1 at `scale`. */
static void add_condition(const dpi_shooting *shooting, linear_system *equations,
                          const dpi_loop *slope, double residual, double scale) {
    double row[DPI_UNKNOWNS + 1];
    for (int n = 0; n < DPI_UNKNOWNS; n++) {
        row[n] = slope->x[n] * shooting->scale.x[n] / scale;
    }
    row[DPI_UNKNOWNS] = -residual / scale;
    equations->gap = sqrt(equations->gap * equations->gap + row[DPI_UNKNOWNS] * row[DPI_UNKNOWNS]);
    add_equation(equations, row);
}

static dp_status add_segment(dpi_shooting *shooting, const dpi_loop *loop, int segment,
                             linear_system *equations) {
    const bool timed = shooting->system.run.model.traits.depends_on_time;
    const size_t columns = shooting->by == DP_BY_ENERGY ? 4 : 5;
    const int next = 4 * ((segment + 1) % DPI_SEGMENTS);
    double end[4];
    double motion[4] = {0};
    double derivatives[20];
    memcpy(end, &loop->x[4 * segment], sizeof end);
    DPI_TRY(shoot(shooting, loop, segment / (double)DPI_SEGMENTS, (segment + 1.0) / DPI_SEGMENTS,
                  columns, end, derivatives));
    DPI_TRY(timed ? DP_OK : dp_derivative_of(&shooting->system, DP_LAGRANGIAN, 0, end, motion));
    dpi_matrix transition;
    for (size_t v = 0; v < 4; v++) {
        dpi_loop slope = {0};
        memcpy(transition.at[v], &derivatives[v * columns], sizeof transition.at[v]);
        memcpy(&slope.x[4 * segment], transition.at[v], sizeof transition.at[v]);
        slope.x[next + v] = -1;
        slope.x[DPI_PERIOD] = motion[v] / DPI_SEGMENTS;
        slope.x[DPI_VALUE] = columns == 5 ? derivatives[v * columns + 4] : 0;
        const double wound = next == 0 && v < 2 ? 2 * DPI_PI * shooting->turns[v] : 0;
        add_condition(shooting, equations, &slope, (end[v] - wound) - loop->x[next + v],
                      shooting->scale.x[v]);
    }
    equations->segment[segment] = transition;
    return DP_OK;
}

static double energy_of(const dpi_model *model, const double y[4]) {
    dpi_state state;
    lane_start_state(y, &state);
    return dpi_energy(model, &state).total;
}

static dp_status take_value(dpi_shooting *shooting, double value) {
    return shooting->by == DP_BY_ENERGY ? DP_OK
                                        : dp_set_parameter(&shooting->system, shooting->by, value);
}

/* Newton's method needs no exact slopes here to end on the exact energy. */
static dp_status add_energy(dpi_shooting *shooting, const dpi_loop *loop,
                            linear_system *equations) {
    const dpi_model *model = &shooting->system.run.model;
    const double energy = energy_of(model, loop->x);
    dpi_loop slope = {.x[DPI_VALUE] = -1};
    for (int v = 0; v < 4; v++) {
        const double nudge = 1e-4 * shooting->scale.x[v];
        double y[4];
        memcpy(y, loop->x, sizeof y);
        y[v] += nudge;
        const double above = energy_of(model, y);
        y[v] -= 2 * nudge;
        slope.x[v] = (above - energy_of(model, y)) / (2 * nudge);
    }
    if (shooting->by != DP_BY_ENERGY) {
        const double nudge = 1e-6 * shooting->scale.x[DPI_VALUE];
        DPI_TRY(take_value(shooting, loop->x[DPI_VALUE] + nudge));
        slope.x[DPI_VALUE] = (energy_of(model, loop->x) - energy) / nudge;
        DPI_TRY(take_value(shooting, loop->x[DPI_VALUE]));
    }
    const double wanted = shooting->by == DP_BY_ENERGY ? loop->x[DPI_VALUE] : shooting->energy;
    const double scale =
        model->coefficients.inertia[0] * shooting->scale.x[2] * shooting->scale.x[2];
    const double rounding = 4 * DBL_EPSILON * (fabs(energy) - dpi_potential_floor(model));
    add_condition(shooting, equations, &slope,
                  fabs(energy - wanted) > rounding ? energy - wanted : 0, scale);
    return DP_OK;
}

/* No condition fixes where on the orbit the loop starts: the damping keeps it from sliding. */
static bool linearise(dpi_shooting *shooting, const dpi_loop *along, const dpi_loop *loop,
                      linear_system *equations) {
    const dpi_traits *traits = &shooting->system.run.model.traits;
    *equations = (linear_system){0};
    if (shooting->stopped == DP_OK) {
        shooting->stopped = dpi_ask_monitor(&shooting->system.monitor, 0, &shooting->cause);
    }
    dp_status status = loop->x[DPI_PERIOD] > 0 && shooting->stopped == DP_OK
                           ? take_value(shooting, loop->x[DPI_VALUE])
                           : DP_ERROR_NO_SOLUTION;
    for (int segment = 0; segment < DPI_SEGMENTS && status == DP_OK; segment++) {
        status = add_segment(shooting, loop, segment, equations);
    }
    if (status == DP_OK && traits->conserves_energy) {
        status = add_energy(shooting, loop, equations);
    }
    double row[DPI_UNKNOWNS + 1] = {[DPI_VALUE] = 1e6};
    for (int n = 0; n < DPI_UNKNOWNS && along != NULL; n++) {
        row[n] = 1e3 * along->x[n] / shooting->scale.x[n];
    }
    add_equation(equations, row);
    return status == DP_OK && isfinite(equations->gap);
}

/* A step of Levenberg and Marquardt's method. It uses up `equations`. */
static dpi_loop damped_step(const dpi_shooting *shooting, linear_system *equations, double damping,
                            const dpi_loop *loop) {
    for (int n = 0; n < DPI_UNKNOWNS; n++) {
        double row[DPI_UNKNOWNS + 1] = {0};
        row[n] = damping;
        add_equation(equations, row);
    }
    double move[DPI_UNKNOWNS];
    dpi_loop moved = *loop;
    for (int n = DPI_UNKNOWNS - 1; n >= 0; n--) {
        move[n] = equations->at[n][DPI_UNKNOWNS];
        for (int m = n + 1; m < DPI_UNKNOWNS; m++) {
            move[n] -= equations->at[n][m] * move[m];
        }
        move[n] /= equations->at[n][n];
        moved.x[n] += move[n] * shooting->scale.x[n];
    }
    return moved;
}

static bool describe(const dpi_shooting *shooting, const dpi_loop *loop,
                     const linear_system *equations, dp_orbit *orbit) {
    const dpi_model *model = &shooting->system.run.model;
    const dpi_traits *traits = &model->traits;
    *orbit = (dp_orbit){.period = loop->x[DPI_PERIOD],
                        .energy = energy_of(model, loop->x),
                        .value = loop->x[DPI_VALUE],
                        .turns = {shooting->turns[0], shooting->turns[1]}};
    double y[4];
    memcpy(y, loop->x, sizeof y);
    lane_keep_within_stops(model->parameters.value, y);
    memcpy(&orbit->state, y, sizeof y);
    dpi_matrix monodromy = dpi_identity();
    for (int n = 0; n < DPI_SEGMENTS; n++) {
        monodromy = dpi_matrix_product(&equations->segment[n], &monodromy);
    }
    memcpy(orbit->monodromy, &monodromy, sizeof orbit->monodromy);
    const bool conservative = traits->bounds_energy && !traits->loses_energy;
    dpi_find_multipliers(equations->segment,
                         traits->depends_on_time ? 0
                         : conservative          ? 2
                                                 : 1,
                         orbit);
    double speed = 0;
    for (int n = 0; n < DPI_PERIOD; n += 4) {
        speed = lane_max(speed, lane_largest(&loop->x[n + 2]));
    }
    return speed > 1e-5 * shooting->scale.x[2];
}

bool dpi_close_loop(dpi_shooting *shooting, const dpi_loop *along, int most_rounds, dpi_loop *loop,
                    dp_orbit *orbit) {
    linear_system equations;
    if (!linearise(shooting, along, loop, &equations)) {
        return false;
    }
    double caution = 0.1;
    for (int round = 0; round < most_rounds && caution < 1e4; round++) {
        const double gap = equations.gap;
        const double rounding = 64 * DBL_EPSILON * lane_largest(loop->x) / shooting->scale.x[0];
        const bool closed = gap <= CLOSED + rounding;
        dpi_loop tried =
            damped_step(shooting, &equations, lane_max(caution * lane_min(gap, 1), 1e-7), loop);
        tried.x[DPI_VALUE] = along == NULL ? loop->x[DPI_VALUE] : tried.x[DPI_VALUE];
        const bool sane = fabs(tried.x[DPI_PERIOD] - shooting->scale.x[DPI_PERIOD]) <
                          0.5 * shooting->scale.x[DPI_PERIOD];
        if (sane && linearise(shooting, along, &tried, &equations) && equations.gap < gap) {
            *loop = tried;
            caution = lane_max(caution / 3, 0.01);
        } else if (linearise(shooting, along, loop, &equations)) {
            caution *= 6;
        }
        /* That was one round beyond the aim, which takes the gap down to rounding. */
        if (closed) {
            return describe(shooting, loop, &equations, orbit);
        }
    }
    return false;
}

dp_status dpi_check_drive(dpi_shooting *shooting, const dpi_loop *loop, dp_failure *failure) {
    const double period = loop->x[DPI_PERIOD];
    const double drive = dpi_formula_period(&shooting->system.run.model);
    if (isnan(drive)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "period",
                           "period = %.15g: the formula's drive does not repeat, or not in a way "
                           "that its text shows",
                           period);
    }
    const double cycles = drive > 0 ? period / drive : 1;
    return fabs(cycles - lane_round(cycles)) <= PERIOD_ROUNDING * cycles
               ? DP_OK
               : DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "period",
                             "period = %.15g: the formula's drive does not repeat after that time, "
                             "but after %.15g",
                             period, drive);
}
