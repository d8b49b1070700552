/* A group: one vector of members that move in lockstep, with their parameters. */
#ifndef LANE_GROUP_H
#define LANE_GROUP_H

#include "ensemble/lockstep.h"
#include "math/elementary.h"
#include "methods/tangent_step_lanes.h"

typedef struct {
    lane p[DPI_SLOT_COUNT];
    lane_coefficients k;
    lane_state state;
    lane_clock clock;
    lane steps;
    lane stalls;
    lane_bits active;
    lane_model model;
    lane_tangent tangent;
    unsigned extra_terms;      /* Those that the task needs, whatever the parameters are. */
    unsigned present;          /* The elements that stand for a member. The rest repeat the last. */
    size_t member[LANE_WIDTH]; /* Indices. */
    dpi_watchdog watchdog[LANE_WIDTH];
} lane_group;

DPI_RARE void lane_fail_element(dpi_lockstep *job, lane_group *group, unsigned e,
                                dp_status status) {
    if (status != DP_OK) {
        dpi_fail_member(job, group->member[e], status);
        group->active &= ~lane_mask_of(1U << e);
    }
}

DPI_RARE dp_status lane_model_at(dpi_lockstep *job, const lane_group *group, unsigned e,
                                 dpi_model *model) {
    (void)e;
    double values[DPI_SLOT_COUNT];
    for (int slot = 0; slot < DPI_SLOT_COUNT; slot++) {
        values[slot] = LANE_AT(group->p[slot], e);
    }
    return dpi_model_of_member(job, values, model);
}

/* The vector only suspects. The rules for one pendulum decide, and name the cause. */
DPI_RARE void lane_examine(dpi_lockstep *job, lane_group *group, lane_bits suspects) {
    LANE_FOR_EACH (e, lane_flags(group->active & suspects)) {
        dpi_model model;
        const dpi_state state = lane_state_at(&group->state, e);
        dp_status status = lane_model_at(job, group, e, &model);
        if (status == DP_OK) {
            status = dpi_check_range(&model, DPI_RATES, &state, LANE_AT(group->clock.hi, e),
                                     job->batch.cause);
        }
        lane_fail_element(job, group, e,
                          status == DP_OK ? dpi_check_start(&model, job->batch.direction, &state,
                                                            job->batch.cause)
                                          : status);
    }
}

/* Element e takes values[row[e] * stride]. */
DPI_INLINE lane lane_gather(const double *values, const size_t row[LANE_WIDTH], size_t stride) {
    lane x = lane_all(0);
    LANE_UNROLL_FULLY
    for (unsigned e = 0; e < LANE_WIDTH; e++) {
        LANE_AT(x, e) = values[row[e] * stride];
    }
    return x;
}

DPI_INLINE void lane_follow_shape(const dpi_lockstep *job, lane *p) {
    const int32_t shape = job->batch.run->model.parameters.shape;
    for (int i = 0; i < 2 && shape != DP_SHAPE_LINKS; i++) {
        const lane length = p[DP_L1 + i];
        if (!job->given[DP_C1 + i]) {
            p[DP_C1 + i] = shape == DP_SHAPE_RODS ? length / 2.0 : length;
        }
        if (!job->given[DP_I1 + i]) {
            p[DP_I1 + i] =
                shape == DP_SHAPE_RODS ? p[DP_M1 + i] * length * length / 12.0 : lane_all(0);
        }
    }
}

/* What a change of parameters calls for. */
typedef enum { LANE_NOTHING, LANE_MOTORS, LANE_EVERYTHING } lane_change;

DPI_INLINE lane_change lane_set_parameter(lane_group *group, int32_t id, lane value,
                                          lane_bits *suspects) {
    const dp_parameter_info *row = id < DP_FORMULA_PARAMETER ? &dpi_parameter_table[id] : NULL;
    group->p[dpi_slot_of(id)] = value;
    *suspects |= ~(row != NULL ? LANE_MASK(value >= row->lowest) & LANE_MASK(value <= row->highest)
                               : lane_is_finite(value));
    return row == NULL                            ? LANE_NOTHING
           : id == DP_TORQUE1 || id == DP_TORQUE2 ? LANE_MOTORS
                                                  : LANE_EVERYTHING;
}

/* Loads `count` parameters from a table with one row of them for each of `row`. */
DPI_INLINE lane_change lane_load_parameters(lane_group *group, size_t count, const int32_t *ids,
                                            const double *values, const size_t row[LANE_WIDTH],
                                            lane_bits *suspects) {
    lane_change most = LANE_NOTHING;
    for (size_t n = 0; n < count; n++) {
        const lane_change change =
            lane_set_parameter(group, ids[n], lane_gather(values + n, row, count), suspects);
        most = change > most ? change : most;
    }
    return most;
}

DPI_OUTLINE lane_bits lane_refold(const dpi_lockstep *job, lane_group *group) {
    lane *p = group->p;
    lane_constants raw;
    lane_follow_shape(job, p);
    lane_fold_forces(p, &raw);
    lane_derive_coefficients(p, &raw, &group->k);
    group->model.terms = lane_terms(p, &group->k) | group->extra_terms;
    lane_bits suspects = ~lane_is_sound(p, &group->k);
    if (group->model.terms & DPI_CONTACT_TERMS) {
        lane_joints joints;
        lane_find_joints(p, &group->state, &joints);
        suspects |= joints.outside[0] | joints.outside[1] |
                    (job->batch.direction < 0 ? ~lane_is_reversible(p) : (lane_bits){0});
    }
    return suspects;
}

DPI_INLINE void lane_adopt_parameters(dpi_lockstep *job, lane_group *group, lane_change change,
                                      lane_bits suspects) {
    lane_coefficients *k = &group->k;
    if (change == LANE_EVERYTHING) {
        suspects |= lane_refold(job, group);
    } else if (change == LANE_MOTORS) {
        lane torque[2];
        lane_fold_motors(group->p, torque);
        LANE_FOR_LINKS (i) {
            k->torque[i] = torque[i] / k->inertia[i];
        }
        lane_derive_force_rate(group->p, k);
        group->model.terms |= DPI_PUSH_TERMS;
        suspects |= ~LANE_MASK(k->force_rate[0] <= DPI_MAX_RATE);
    }
    if (lane_any(group->active & suspects)) {
        lane_examine(job, group, suspects);
    }
}

/* Every constant is at most quadratic in a parameter, or a sinusoid of it, so a central difference
 * is exact. Where it is linear, a long reach keeps the other terms' rounding out. */
DPI_OUTLINE void lane_aim_direction(const dpi_lockstep *job, const lane_group *group, int32_t by,
                                    lane_direction *direction) {
    memset(direction, 0, sizeof *direction);
    direction->slot = by < 0 ? LANE_NO_SLOT : dpi_slot_of(by);
    if (by < 0) {
        direction->y[by - DP_BY_THETA1] = lane_all(1);
    }
    if (by < 0 || by >= DPI_PARAMETER_COUNT ||
        (by >= DP_MIN1 && by <= DP_MAX2)) { /* No constant has these. */
        return;
    }
    const lane value = group->p[by];
    lane reach = 0x1p30 * lane_max(lane_abs(value), lane_all(1));
    if (by <= DP_L2 || by == DP_C1 || by == DP_C2) {
        reach = lane_max(lane_abs(value), group->p[DP_L1 + by % 2]);
    }
    lane p[2][DPI_PARAMETER_COUNT];
    lane_constants raw[2];
    for (int side = 0; side < 2; side++) {
        memcpy(p[side], group->p, sizeof p[side]);
        const lane moved =
            value + (1.0 - 2 * side) * (by == DP_WIND_ANGLE ? lane_all(DPI_PI / 2) : reach);
        p[side][by] = moved;
        lane_follow_shape(job, p[side]);
        p[side][by] = moved;
        lane_fold_forces(p[side], &raw[side]);
    }
    const lane per_span = by == DP_WIND_ANGLE ? lane_all(0.5) : 0.5 / reach;
    for (size_t n = 0; n < sizeof(lane_constants) / sizeof(lane); n++) {
        ((lane *)&direction->raw)[n] = (((lane *)&raw[0])[n] - ((lane *)&raw[1])[n]) * per_span;
    }
    for (int n = 0; n < 4; n++) {
        direction->follows[n] = (p[0][DP_C1 + n] - p[1][DP_C1 + n]) * per_span;
    }
}

#endif
