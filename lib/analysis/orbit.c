/* Finding a periodic orbit from a guess, and following its family. */
#include "base/exact.h"

#include "analysis/shooting.h"
#include "math/elementary.h"
#include "math/lane.h"
#include "math/state_lanes.h"

enum { MOST_ROUNDS = 60, CORRECTOR_ROUNDS = 10, TRIES = 12, NEIGHBOURS = 24, BISECTIONS = 24 };

/* In radians. A smaller swing has less than 1e-8 of the energy, and rounding takes its digits. */
#define SMALLEST_SWING 1e-4

/* Fills a loop from its first state: `ahead` segments forward in time, and the rest backward, which
 * halves the time that an error has to grow. Gives the gap where they meet, or infinity. */
static double lay_loop(dpi_shooting *shooting, int ahead, const double turns[2], dpi_loop *loop) {
    double front[4];
    double back[4];
    memcpy(front, loop->x, sizeof front);
    memcpy(back, loop->x, sizeof back);
    for (int n = 1; n <= DPI_SEGMENTS; n++) {
        const int node = n <= ahead ? n : DPI_SEGMENTS + ahead - n;
        double *state = n <= ahead ? front : back;
        const double from = n <= ahead ? node - 1 : node + 1;
        if (dpi_shoot(shooting, loop, from / DPI_SEGMENTS, node / (double)DPI_SEGMENTS, state) !=
            DP_OK) {
            return INFINITY;
        }
        if (node < DPI_SEGMENTS) {
            memcpy(&loop->x[4 * node], state, sizeof front);
        }
    }
    dpi_scale_shooting(shooting, loop, 1);
    double gap = 0;
    for (int v = 0; v < 4; v++) {
        double apart = front[v] - back[v];
        if (v < 2) {
            shooting->turns[v] = turns != NULL ? turns[v] : lane_round(apart / (2 * DPI_PI));
            apart -= 2 * DPI_PI * shooting->turns[v];
            for (int node = ahead; node < DPI_SEGMENTS; node++) {
                loop->x[4 * node + v] += 2 * DPI_PI * shooting->turns[v];
            }
        }
        gap += fabs(apart) / shooting->scale.x[v];
    }
    return gap;
}

/* Scales the rates to the energy, if they can supply it. */
static void match_energy(const dp_system *system, double energy, double y[4]) {
    dp_energy own = {0};
    if (dp_energy_of(system, 1, &(dp_state){y[0], y[1], y[2], y[3]}, &own) == DP_OK &&
        fabs(energy - own.total) < 0.75 * own.kinetic) {
        const double factor = sqrt((energy - own.potential) / own.kinetic);
        y[2] *= factor;
        y[3] *= factor;
    }
}

/* The first tries start from the guess itself, and later ones from the most promising of a few
 * neighbours, ever further out. */
static bool lay_try(dpi_shooting *shooting, const dpi_loop *guess, int attempt,
                    const double turns[2], dpi_loop *loop) {
    const dpi_traits *traits = &shooting->system.run.model.traits;
    const bool both_ways = traits->is_reversible && (attempt % 2 == 0 || traits->conserves_energy);
    const int ahead = both_ways ? DPI_SEGMENTS / 2 + (attempt + 1) % 3 - 1 : DPI_SEGMENTS;
    double least = INFINITY;
    dpi_loop best = *guess;
    for (int n = 0; n < (attempt < 2 ? 1 : NEIGHBOURS); n++) {
        dpi_loop neighbour = *guess;
        for (int i = 0; i < 2 && attempt >= 2; i++) {
            /* Multiples of these two fill a square evenly. */
            const double place =
                (attempt * NEIGHBOURS + n) * (i == 0 ? 0.7548776662466927 : 0.5698402909980532);
            neighbour.x[2 + i] *= 1 + (0.1 + 0.01 * attempt) * (place - lane_round(place));
        }
        if (traits->conserves_energy) {
            match_energy(&shooting->system, guess->x[DPI_VALUE], neighbour.x);
        }
        *loop = neighbour;
        const double gap = attempt < 2 ? 0 : lay_loop(shooting, ahead, turns, loop);
        best = gap < least ? neighbour : best;
        least = lane_min(gap, least);
    }
    *loop = best;
    return isfinite(lay_loop(shooting, ahead, turns, loop));
}

/* A drive's orbit about an unstable equilibrium stays near the guess, which the guess's own motion
 * does not. */
static bool lay_still(dpi_shooting *shooting, const dpi_loop *guess, const double turns[2],
                      dpi_loop *loop) {
    *loop = *guess;
    for (int n = 4; n < DPI_PERIOD; n++) {
        loop->x[n] = guess->x[n % 4];
    }
    shooting->turns[0] = shooting->turns[1] = 0;
    dpi_scale_shooting(shooting, loop, 1);
    return shooting->system.run.model.traits.depends_on_time &&
           (turns == NULL || lane_largest(turns) == 0);
}

static dp_status pass_on_stop(const dpi_shooting *shooting, dp_failure *failure) {
    if (shooting->stopped != DP_OK) {
        *failure = shooting->cause;
    }
    return shooting->stopped;
}

static double distance_between(const dpi_shooting *shooting, const dpi_loop *a, const dpi_loop *b) {
    double distance = 2 * fabs(a->x[DPI_PERIOD] / b->x[DPI_PERIOD] - 1);
    for (int v = 0; v < 4; v++) {
        distance = lane_max(distance, fabs(a->x[v] - b->x[v]) / shooting->scale.x[v]);
    }
    return distance;
}

static dp_status read_guess(dpi_shooting *shooting, const dp_state *guess, double period,
                            double energy, const double turns[2], dpi_loop *loop,
                            dp_failure *failure) {
    const dpi_model *model = &shooting->system.run.model;
    dpi_state state;
    DPI_TRY(dpi_read_state(guess, &state, failure));
    DPI_TRY(dpi_check_stops(model, &state, DP_ERROR_STATE, failure));
    if (!(period > 0 && period <= DPI_MAX_TIME)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "period",
                           "period = %.15g: must be positive and finite", period);
    }
    if (!isnan(energy) && (isinf(energy) || !model->traits.conserves_energy)) {
        return DPI_FAIL_ON(
            failure, DP_ERROR_ARGUMENT, "energy",
            "energy = %.15g: it must be finite, and only a system that conserves its "
            "energy can take one",
            energy);
    }
    if (turns != NULL && !(lane_round(turns[0]) == turns[0] && lane_round(turns[1]) == turns[1] &&
                           lane_largest(turns) < 1e6)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "turns",
                           "turns = (%.15g, %.15g): must be whole numbers", turns[0], turns[1]);
    }
    *loop = (dpi_loop){{guess->theta1, guess->theta2, guess->omega1, guess->omega2}};
    loop->x[DPI_PERIOD] = period;
    loop->x[DPI_VALUE] = shooting->energy =
        isnan(energy) ? dpi_energy(model, &state).total : energy;
    return dpi_check_drive(shooting, loop, failure);
}

/* A loop whose links wind up a spring or a formula closes in its angles, but not in its forces. */
static bool repeats(dpi_shooting *shooting, const dpi_loop *loop) {
    double first[4];
    memcpy(first, loop->x, sizeof first);
    first[0] += 2 * DPI_PI * shooting->turns[0];
    first[1] += 2 * DPI_PI * shooting->turns[1];
    bool same = dpi_shoot(shooting, loop, 0, 1.0 / DPI_SEGMENTS, first) == DP_OK;
    for (int v = 2; v < 4; v++) {
        same = same && fabs(first[v] - loop->x[4 + v]) <= 1e-7 * shooting->scale.x[v];
    }
    return same;
}

static dp_status find_orbit(const dp_system *system, const dp_state *guess, double period,
                            double energy, const double turns[2], dp_orbit *orbit,
                            dp_failure *failure) {
    dpi_shooting shooting;
    dpi_loop start;
    DPI_TRY(dpi_begin_shooting(&shooting, system, failure));
    DPI_TRY(read_guess(&shooting, guess, period, energy, turns, &start, failure));
    double nearest = INFINITY;
    for (int attempt = 0; attempt <= TRIES && nearest > 0.15; attempt++) {
        dpi_loop loop;
        dp_orbit found;
        dpi_set_share_done(&shooting, (double)attempt / (TRIES + 1));
        if ((attempt == 1 ? lay_still(&shooting, &start, turns, &loop)
                          : lay_try(&shooting, &start, attempt - (attempt > 1), turns, &loop)) &&
            dpi_close_loop(&shooting, NULL, MOST_ROUNDS, &loop, &found) &&
            repeats(&shooting, &loop) && distance_between(&shooting, &loop, &start) < nearest) {
            nearest = distance_between(&shooting, &loop, &start);
            found.value = 0;
            *orbit = found;
        }
    }
    DPI_TRY(pass_on_stop(&shooting, failure));
    return isfinite(nearest)
               ? DP_OK
               : DPI_FAIL(failure, DP_ERROR_NO_SOLUTION,
                          "no periodic orbit was found near that guess, with a period near %.6g",
                          period);
}

dp_status dp_find_orbit(const dp_system *system, const dp_state *guess, double period,
                        double energy, const double turns[2], dp_orbit *orbit) {
    DPI_NEED_POINTERS(system != NULL && guess != NULL && orbit != NULL);
    DPI_TRY_REPORTING(system, find_orbit(system, guess, period, energy, turns, orbit, cause));
    return DP_OK;
}

typedef struct {
    dpi_shooting shooting;
    double limit;
    double step;
    size_t capacity;
    dp_orbit *orbits;
    size_t *count;
} family_walk;

/* A shift in time turns a free orbit into itself. A walk that kept such a part of its direction
 * would circle round an equilibrium at a distance, and come back up the same family. */
static void take_out_time_shift(const dpi_shooting *shooting, const dpi_loop *at, dpi_loop *along) {
    const dpi_model *model = &shooting->system.run.model;
    double flow[DPI_PERIOD];
    double overlap = 0;
    double square = 0;
    for (int n = 0; n < DPI_PERIOD; n += 4) {
        dpi_state state;
        lane_start_state(&at->x[n], &state);
        if (dpi_derivative(model, NULL, DPI_RATES, 0, state.y, state.turns, &flow[n], NULL) !=
            DP_OK) {
            return;
        }
    }
    for (int n = 0; n < DPI_PERIOD; n++) {
        const double weight = 1 / (shooting->scale.x[n] * shooting->scale.x[n]);
        overlap += weight * flow[n] * along->x[n];
        square += weight * flow[n] * flow[n];
    }
    for (int n = 0; n < DPI_PERIOD && square > 0; n++) {
        along->x[n] -= overlap / square * flow[n];
    }
}

/* The orbit at `share` of the way from `a` to `b`, which may lie beyond. */
static bool close_between(family_walk *walk, const dpi_loop *a, const dpi_loop *b, double share,
                          bool keeps_value, dpi_loop *loop, dp_orbit *orbit) {
    dpi_loop along;
    for (int n = 0; n < DPI_UNKNOWNS; n++) {
        along.x[n] = b->x[n] - a->x[n];
    }
    if (share > 1 && !walk->shooting.system.run.model.traits.depends_on_time) {
        take_out_time_shift(&walk->shooting, b, &along);
    }
    for (int n = 0; n < DPI_UNKNOWNS; n++) {
        loop->x[n] = share > 1 ? b->x[n] + (share - 1) * along.x[n] : a->x[n] + share * along.x[n];
    }
    const dpi_loop predicted = *loop;
    double length = 0;
    for (int n = 0; n < DPI_UNKNOWNS; n++) {
        length = lane_max(length, fabs(along.x[n]) / walk->shooting.scale.x[n]);
    }
    for (int n = 0; n < DPI_UNKNOWNS; n++) {
        along.x[n] /= length;
    }
    bool near =
        dpi_close_loop(&walk->shooting, keeps_value ? NULL : &along, CORRECTOR_ROUNDS, loop, orbit);
    /* A long correction may have jumped to another family. */
    for (int n = 0; n < DPI_UNKNOWNS; n++) {
        near = near && fabs(loop->x[n] - predicted.x[n]) <= 0.05 * walk->shooting.scale.x[n];
    }
    return near;
}

static dp_status store_orbit(family_walk *walk, const dp_orbit *orbit) {
    if (*walk->count == walk->capacity) {
        return DP_BUDGET_SPENT;
    }
    walk->orbits[(*walk->count)++] = *orbit;
    return DP_OK;
}

static dp_status mark_bifurcation(family_walk *walk, dpi_loop before, dpi_loop after,
                                  dp_orbit mark) {
    const int32_t stable = mark.stable;
    dpi_loop middle;
    dp_orbit orbit;
    for (int n = 0;
         n < BISECTIONS && close_between(walk, &before, &after, 0.5, false, &middle, &orbit); n++) {
        *(orbit.stable == stable ? &after : &before) = middle;
        mark = orbit;
    }
    mark.bifurcates = 1;
    return store_orbit(walk, &mark);
}

/* Whether a family of free motions has shrunk to an equilibrium. Its orbits would come out again on
 * the other side, half a period later. */
static bool has_shrunk_away(const dpi_shooting *shooting, const dpi_loop *here,
                            const dpi_loop *next) {
    const dpi_model *model = &shooting->system.run.model;
    double speed[2] = {0, 0};
    for (int n = 0; n < DPI_PERIOD; n += 4) {
        speed[0] = lane_max(speed[0], lane_largest(&here->x[n + 2]));
        speed[1] = lane_max(speed[1], lane_largest(&next->x[n + 2]));
    }
    return !model->traits.depends_on_time && speed[1] < speed[0] &&
           speed[1] * next->x[DPI_PERIOD] < SMALLEST_SWING * 2 * DPI_PI;
}

/* Pseudo-arclength continuation along the secant. The scales make a full stride 0.1 long. */
static dp_status walk_family(family_walk *walk, dpi_loop here, int32_t stable,
                             dp_failure *failure) {
    const double origin = here.x[DPI_VALUE];
    const double sense = walk->limit > origin ? 1 : -1;
    dpi_loop behind = here;
    behind.x[DPI_VALUE] -= sense * walk->step;
    for (double stride = 0.01;
         stride > 1e-7 && sense * (here.x[DPI_VALUE] - origin) > -4 * fabs(walk->limit - origin);) {
        dpi_scale_shooting(&walk->shooting, &here, 10 * walk->step);
        double length = 0;
        for (int n = 0; n < DPI_UNKNOWNS; n++) {
            length = lane_max(length, fabs(here.x[n] - behind.x[n]) / walk->shooting.scale.x[n]);
        }
        dpi_loop next;
        dp_orbit orbit;
        bool closed = close_between(walk, &behind, &here, 1 + stride / length, *walk->count == 1,
                                    &next, &orbit);
        const bool arrives = sense * (next.x[DPI_VALUE] - walk->limit) >= 0;
        if (arrives) {
            dpi_loop beyond = next;
            const double share =
                (walk->limit - here.x[DPI_VALUE]) / (next.x[DPI_VALUE] - here.x[DPI_VALUE]);
            for (int n = 0; n < DPI_UNKNOWNS; n++) {
                beyond.x[n] =
                    n == DPI_VALUE ? walk->limit : here.x[n] + share * (next.x[n] - here.x[n]);
            }
            closed = close_between(walk, &beyond, &here, 0, true, &next, &orbit);
        }
        dpi_set_share_done(&walk->shooting, (here.x[DPI_VALUE] - origin) / (walk->limit - origin));
        DPI_TRY(pass_on_stop(&walk->shooting, failure));
        stride = closed ? lane_min(1.5 * stride, 0.1) : stride / 3;
        if (closed) {
            DPI_TRY(dpi_check_drive(&walk->shooting, &next, failure));
            DPI_TRY(orbit.stable != stable ? mark_bifurcation(walk, here, next, orbit) : DP_OK);
            if (!arrives && has_shrunk_away(&walk->shooting, &here, &next)) {
                return DPI_FAIL_ON(
                    failure, DP_ERROR_NO_SOLUTION, "limit",
                    "the family ends in an equilibrium at %.7g, short of limit = %.15g",
                    next.x[DPI_VALUE], walk->limit);
            }
            DPI_TRY(store_orbit(walk, &orbit));
            if (arrives) {
                return DP_OK;
            }
            behind = here;
            here = next;
            stable = orbit.stable;
        }
    }
    return DPI_FAIL(failure, DP_ERROR_NO_SOLUTION,
                    "the family ends or turns away at %.15g, short of limit = %.15g",
                    here.x[DPI_VALUE], walk->limit);
}

static dp_status follow_orbit(family_walk *walk, const dp_system *system, const dp_orbit *start,
                              int32_t by, dp_failure *failure) {
    dpi_shooting *shooting = &walk->shooting;
    const dpi_model *model = &system->run.model;
    dpi_loop loop;
    DPI_TRY(dpi_begin_shooting(shooting, system, failure));
    DPI_TRY(by == DP_BY_ENERGY
                ? DP_OK
                : dpi_check_parameter_ids(model->parameters.formula, 1, &by, failure));
    if (!isfinite(walk->limit) || !(walk->step > 0 && walk->step <= DBL_MAX)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "limit",
                           "limit = %.15g and step = %.15g: must be finite, and the step positive",
                           walk->limit, walk->step);
    }
    DPI_TRY(read_guess(shooting, &start->state, start->period,
                       by == DP_BY_ENERGY ? start->energy : NAN, start->turns, &loop, failure));
    shooting->by = by;
    loop.x[DPI_VALUE] =
        by == DP_BY_ENERGY ? start->energy : model->parameters.value[dpi_slot_of(by)];
    dp_orbit orbit;
    const bool laid = isfinite(
        lay_loop(shooting, model->traits.conserves_energy ? DPI_SEGMENTS / 2 : DPI_SEGMENTS,
                 start->turns, &loop));
    shooting->scale.x[DPI_VALUE] = 10 * walk->step;
    if (!laid || !dpi_close_loop(shooting, NULL, CORRECTOR_ROUNDS, &loop, &orbit)) {
        DPI_TRY(pass_on_stop(shooting, failure));
        return DPI_FAIL(failure, DP_ERROR_NO_SOLUTION,
                        "start is not a periodic orbit of this system");
    }
    DPI_TRY(store_orbit(walk, &orbit));
    return orbit.value == walk->limit ? DP_OK : walk_family(walk, loop, orbit.stable, failure);
}

dp_status dp_follow_orbit(const dp_system *system, const dp_orbit *start, int32_t by, double limit,
                          double step, size_t capacity, dp_orbit *family, size_t *count) {
    DPI_NEED_POINTERS(system != NULL && start != NULL && count != NULL &&
                      (capacity == 0 || family != NULL));
    family_walk walk = {
        .limit = limit, .step = step, .capacity = capacity, .orbits = family, .count = count};
    *count = 0;
    DPI_TRY_REPORTING(system, follow_orbit(&walk, system, start, by, cause));
    return DP_OK;
}
