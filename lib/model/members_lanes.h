/* The models of a vector of members, which may each have parameters of their own. */
#ifndef LANE_MEMBERS_H
#define LANE_MEMBERS_H

#include "base/unbounded.h"
#include "model/impact_lanes.h"

typedef struct {
    lane p[DPI_SLOT_COUNT];
    lane_coefficients k;
    lane_cart cart;
    unsigned terms;
    unsigned extra_terms; /* Those that the call needs, whatever the parameters are. */
    bool minds_slip[LANE_JOINTS];
    int32_t shape;
    bool given[DP_I2 + 1]; /* Which of c and i the members set, so that they follow no shape. */
} lane_models;

/* What a change of parameters calls for. */
typedef enum { LANE_NOTHING, LANE_MOTORS, LANE_EVERYTHING } lane_change;

DPI_INLINE void lane_begin_models(const dpi_model *model, lane_models *models) {
    for (int slot = 0; slot < DPI_SLOT_COUNT; slot++) {
        models->p[slot] = lane_all(model->parameters.value[slot]);
    }
    for (size_t n = 0; n < sizeof(dpi_coefficients) / sizeof(double); n++) {
        ((lane *)&models->k)[n] = lane_all(((const double *)&model->coefficients)[n]);
    }
    models->terms = model->terms;
    for (size_t n = 0; n < sizeof(dpi_cart) / sizeof(double) && dpi_has_cart(model); n++) {
        ((lane *)&models->cart)[n] = lane_all(((const double *)&model->cart)[n]);
    }
    models->extra_terms = model->terms & (DPI_FORMULA_TERMS | DPI_CART_TERMS);
    memset(models->minds_slip, 0, sizeof models->minds_slip);
    models->shape = model->parameters.shape;
    memset(models->given, 0, sizeof models->given);
}

/* NULL without one. */
DPI_INLINE const lane_cart *lane_cart_of(const lane_models *models) {
    return models->terms & DPI_CART_TERMS ? &models->cart : NULL;
}

/* A parameter that is 0 has a derivative too, for which its terms must be there. */
DPI_INLINE void lane_prepare_derivative(int32_t by, lane_models *models) {
    models->extra_terms |= by == DP_SPRING1 || by == DP_SPRING2 ? DPI_SPRING_TERMS : 0U;
    for (int j = 0; j < 2 + (lane_cart_of(models) != NULL); j++) {
        if (by == lane_of_joint(DP_DRY1, j)) {
            models->extra_terms |= DPI_CONTACT_TERMS;
            models->minds_slip[j] = true;
        }
    }
    models->terms |= models->extra_terms;
}

/* `suspects` gains the elements whose value is out of range. */
DPI_INLINE lane_change lane_set_parameter(lane_models *models, int32_t id, lane value,
                                          lane_bits *suspects) {
    const dp_parameter_info *row = id < DP_FORMULA_PARAMETER ? &dpi_parameter_table[id] : NULL;
    models->p[dpi_slot_of(id)] = value;
    if (id <= DP_I2) {
        models->given[id] = true;
    }
    *suspects |= ~(row != NULL ? LANE_MASK(value >= dpi_from_table(row->lowest)) &
                                     LANE_MASK(value <= dpi_from_table(row->highest))
                               : lane_is_finite(value));
    return row == NULL                                                   ? LANE_NOTHING
           : id == DP_TORQUE1 || id == DP_TORQUE2 || id == DP_CART_FORCE ? LANE_MOTORS
                                                                         : LANE_EVERYTHING;
}

/* Sets c and i as the shape has them. With `slope`, it sets their derivatives there instead. */
DPI_INLINE void lane_follow_shape(lane_models *models, lane *slope) {
    const lane_source source = {models->p, slope};
    for (int id = DP_C1; id <= DP_I2 && models->shape != DP_SHAPE_LINKS; id++) {
        const lane_dual implied = lane_implied_by_shape(source, models->shape, id);
        if (!models->given[id] && slope != NULL) {
            slope[id] = implied.slope;
        } else if (!models->given[id]) {
            models->p[id] = implied.value;
        }
    }
}

DPI_OUTLINE lane_bits lane_refold(lane_models *models) {
    lane_constants raw;
    lane_follow_shape(models, NULL);
    lane_fold_forces(models->p, &raw);
    lane_derive_coefficients(models->p, &raw, &models->k);
    const lane_bits fits = lane_cart_of(models) != NULL
                               ? lane_derive_cart(models->p, &models->k, &models->cart)
                               : ~lane_has_cart(models->p);
    models->terms = lane_terms(models->p, &models->k) | models->extra_terms;
    return ~(fits & lane_is_sound(models->p, &models->k));
}

/* Gives the elements whose models may be unsound. */
DPI_INLINE lane_bits lane_adopt_parameters(lane_models *models, lane_change change) {
    lane_coefficients *k = &models->k;
    if (change != LANE_MOTORS) {
        return change == LANE_EVERYTHING ? lane_refold(models) : (lane_bits){0};
    }
    LANE_FOR_LINKS (i) {
        k->torque[i] = lane_motor_torque((lane_source){models->p, NULL}, i).value / k->inertia[i];
    }
    lane_derive_force_rate(models->p, k);
    models->terms |= DPI_PUSH_TERMS;
    const lane_bits fits = lane_cart_of(models) != NULL
                               ? lane_derive_cart(models->p, k, &models->cart)
                               : ~(lane_bits){0};
    return ~(fits & LANE_MASK(k->force_rate[0] <= DPI_MAX_RATE));
}

/* The elements that dpi_check_start may refuse. */
DPI_INLINE lane_bits lane_may_not_start(const lane_models *models, int direction,
                                        const lane_state *state) {
    if (!(models->terms & DPI_CONTACT_TERMS)) {
        return (lane_bits){0};
    }
    lane_joints joints;
    const int count = lane_find_all_joints(models->p, lane_cart_of(models) != NULL, state, &joints);
    return joints.outside[0] | joints.outside[1] | joints.outside[count - 1] |
           (direction < 0 ? ~lane_is_reversible(models->p) : (lane_bits){0});
}

/* A state as the user sees it, which rounding must not put past a stop. */
DPI_INLINE void lane_show_state(const lane_models *models, const lane_state *state, lane y[4]) {
    lane_unwrap_state(state, y);
    if (models->terms & DPI_CONTACT_TERMS) {
        lane_keep_within_stops(models->p, y);
    }
}

/* The same for its extra states. */
DPI_INLINE void lane_show_extra(const lane_models *models, const lane_state *state, int width,
                                lane *y) {
    for (int v = 4; v < width; v++) {
        y[v] = v == DPI_CART_X && lane_cart_of(models) != NULL
                   ? lane_keep_on_rail(models->p, state->y[v])
                   : state->y[v];
    }
}

/* What a displacement of state v counts for in the length of a variation. An angle counts in
 * radians, the cart in lengths of link 1, a rate by its effect over `time`, and a formula's state
 * in its own units. */
DPI_INLINE lane lane_weight_of(const lane_models *models, int v, lane time) {
    const bool of_cart = (v == DPI_CART_X || v == DPI_CART_V) && lane_cart_of(models) != NULL;
    const lane weight = v == 2 || v == 3 || (of_cart && v == DPI_CART_V) ? time : lane_all(1);
    return of_cart ? weight / models->p[DP_L1] : weight;
}

/* The derivatives by a built-in parameter of the constants, and of c1, c2, i1 and i2. */
DPI_RARE void lane_differentiate_constants(lane_models *models, int32_t by, lane_constants *raw,
                                           lane_cart *cart, lane follows[4]) {
    lane slope[DPI_PARAMETER_COUNT];
    memset(slope, 0, sizeof slope);
    slope[by] = lane_all(1);
    lane_follow_shape(models, slope);
    slope[by] = lane_all(1);
    lane_fold((lane_source){models->p, slope}, raw);
    if (lane_cart_of(models) != NULL) {
        lane_fold_cart((lane_source){models->p, slope}, cart);
    }
    memcpy(follows, &slope[DP_C1], 4 * sizeof *follows);
}

/* Gives the pivots a new `velocity`. The result says what that calls for. */
DPI_INLINE lane_change lane_set_pivot_velocity(lane_models *models, const lane velocity[2],
                                               lane_bits *suspects) {
    lane_bits changed = {0};
    for (int axis = 0; axis < 2; axis++) {
        changed |= LANE_MASK(velocity[axis] != models->p[DP_PIVOT_VX + axis]);
        (void)lane_set_parameter(models, DP_PIVOT_VX + axis, velocity[axis], suspects);
    }
    const lane_bits feels_air =
        LANE_MASK(lane_largest(&models->p[DP_DRAG1]) + lane_abs(models->p[DP_BZ]) > 0);
    return lane_any(changed & feels_air) ? LANE_EVERYTHING : LANE_NOTHING;
}

/* Applies the jolt of a `change` of the pivots' velocity. Gives the elements that it moved, whose
 * stops have yet to act. */
DPI_INLINE lane_bits lane_apply_jolt(const lane_models *models, lane_bits wanted,
                                     const lane change[2], lane_state *state) {
    const lane_bits jolted = wanted & ~LANE_MASK(lane_abs(change[0]) + lane_abs(change[1]) == 0);
    if (!lane_any(jolted)) {
        return jolted;
    }
    lane_pose pose;
    lane jump[2];
    lane_find_pose(state->y, lane_all(0), &pose);
    lane_jolt(&models->k, models->p, change, &pose, jump);
    LANE_FOR_LINKS (i) {
        state->y[2 + i] =
            lane_select(jolted, lane_flush(state->y[2 + i] + jump[i]), state->y[2 + i]);
    }
    return jolted;
}

/* x and y of the elbow and of the tip. */
DPI_OUTLINE void lane_find_points(const lane_models *models, const lane_state *state,
                                  lane point[4]) {
    LANE_FOR_LINKS (i) {
        lane sine;
        lane cosine;
        lane_sincos(state->y[i], lane_all(0), &sine, &cosine);
        const lane length = models->p[DP_L1 + i];
        point[2 * i] = i == 0 ? length * sine : point[0] + length * sine;
        point[2 * i + 1] = i == 0 ? -length * cosine : point[1] - length * cosine;
    }
}

#endif
