#include "base/exact.h"

#include "exact/equations.h"

#include "model/width.h"

#include "base/failure.h"
#include "model/constants_lanes.h"

_Static_assert(DPI_PARAMETER_COUNT == 45, "give a new parameter its terms here, or refuse it");

dp_status dpi_check_long_equations(const dpi_model *model, dp_failure *failure) {
    const char *const why = "the exact motion covers only the smooth built-in forces";
    DPI_TRY(dpi_check_no_cart(model, "the exact motion", failure));
    if (model->callback_count > 0) {
        return DPI_FAIL(failure, DP_ERROR_UNSUPPORTED, "a force callback is attached: %s", why);
    }
    if (model->parameters.formula != NULL) {
        return DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, "formula", "a formula is set: %s", why);
    }
    for (int32_t id = DP_DRY1; id <= DP_MAX2; id++) {
        const dp_parameter_info row = dpi_describe_parameter(NULL, id);
        if (model->parameters.value[id] != row.initial) {
            return DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, row.name,
                               "%s = %.15g: %s, and no dry friction or stops", row.name,
                               model->parameters.value[id], why);
        }
    }
    return DP_OK;
}

/* total += a b c factor */
static void add_scaled(dpi_long *total, double a, double b, double c, const dpi_long *factor) {
    const double doubles[3] = {a, b, c};
    dpi_long product = *factor;
    for (int n = 0; n < 3; n++) {
        dpi_long next;
        dpi_long_of(doubles[n], &next);
        dpi_multiply_longs(&product, &next, DPI_EVERY_PLACE, &product);
    }
    dpi_add_longs(total, 1, &product, DPI_EVERY_PLACE, total);
}

/* total += a b c d */
static void add(dpi_long *total, double a, double b, double c, double d) {
    dpi_long factor;
    dpi_long_of(d, &factor);
    add_scaled(total, a, b, c, &factor);
}

/* The part of link i's equation that a centre of mass adds, at the distance `arm` along that link.
 * `wind` holds the cosine and sine of the wind's angle. */
static void add_centre(const double *p, int centre, double arm, const dpi_long wind[2], int i,
                       dpi_long_equation *equation, dpi_long *inertia) {
    dpi_long *along_x = &equation->torque[DPI_TERM_COS + i];
    dpi_long *along_y = &equation->torque[DPI_TERM_SIN + i];
    const double mass = p[DP_M1 + centre];
    const double drag = p[DP_DRAG1 + centre];
    const double charge = p[DP_CHARGE1 + centre];
    add(inertia, mass, arm, arm, 1);
    add(&equation->torque[DPI_TERM_RATE + i], -drag, arm, arm, 1);
    add_scaled(along_x, arm, p[DP_WIND_FORCE], 1, &wind[0]);
    add_scaled(along_y, arm, p[DP_WIND_FORCE], 1, &wind[1]);
    add(along_x, arm, -mass, p[DP_PIVOT_AX], 1);
    add(along_y, arm, -mass, p[DP_PIVOT_AY], 1);
    add(along_y, arm, -mass, p[DP_GRAVITY], 1);
    add(along_x, arm, -drag, p[DP_PIVOT_VX], 1);
    add(along_y, arm, -drag, p[DP_PIVOT_VY], 1);
    add(along_x, arm, charge, p[DP_BZ], p[DP_PIVOT_VY]);
    add(along_y, arm, -charge, p[DP_BZ], p[DP_PIVOT_VX]);
}

/* Joint j has the angle q_j, the sum over the links k of ON_LINK[j][k] theta_k. */
static const double ON_LINK[2][2] = {{1, 0}, {-1, 1}};

static void add_joint(const double *p, int j, int i, dpi_long_equation *equation,
                      dpi_long *inertia) {
    const double share = ON_LINK[j][i];
    add(&equation->torque[DPI_TERM_ONE], share, p[DP_TORQUE1 + j], 1, 1);
    add(&equation->torque[DPI_TERM_ONE], share, p[DP_SPRING1 + j], p[DP_REST1 + j], 1);
    for (int k = 0; k < 2; k++) {
        dpi_long *mass = k == i ? inertia : &equation->rotor;
        add(&equation->torque[DPI_TERM_ANGLE + k], -share, p[DP_SPRING1 + j], ON_LINK[j][k], 1);
        add(&equation->torque[DPI_TERM_RATE + k], -share, p[DP_FRICTION1 + j], ON_LINK[j][k], 1);
        add(mass, share, p[DP_ARMATURE1 + j], ON_LINK[j][k], 1);
        add(mass, share, p[DP_ARMATURE12], ON_LINK[1 - j][k], 1);
    }
}

static void derive_equation(const double *p, const dpi_long wind[2], int i,
                            dpi_long_equation *equation) {
    const double side = i == 0 ? 1 : -1;
    dpi_long inertia;
    memset(equation, 0, sizeof *equation);
    dpi_long_of(p[DP_I1 + i], &inertia);
    if (i == 0) {
        add_centre(p, 0, p[DP_C1], wind, i, equation, &inertia);
    }
    add_centre(p, 1, i == 0 ? p[DP_L1] : p[DP_C2], wind, i, equation, &inertia);
    add_joint(p, 0, i, equation, &inertia);
    add_joint(p, 1, i, equation, &inertia);

    /* Link 2's centre moves with both angles. */
    dpi_long *torque = equation->torque;
    add(&equation->coupling, p[DP_L1], p[DP_C2], p[DP_M2], 1);
    add(&torque[DPI_TERM_EXCHANGE], p[DP_L1], p[DP_C2], p[DP_M2], -side);
    add(&torque[DPI_TERM_C_RATE + 1 - i], p[DP_L1], p[DP_C2], -p[DP_DRAG2], 1);
    add(&torque[DPI_TERM_S_RATE + 1 - i], p[DP_L1], p[DP_C2], -side * p[DP_CHARGE2], p[DP_BZ]);

    dpi_long_reciprocal(&inertia, DPI_EVERY_PLACE, &inertia);
    dpi_multiply_longs(&equation->coupling, &inertia, DPI_EVERY_PLACE, &equation->coupling);
    dpi_multiply_longs(&equation->rotor, &inertia, DPI_EVERY_PLACE, &equation->rotor);
    for (int term = 0; term < DPI_TERM_COUNT; term++) {
        dpi_multiply_longs(&torque[term], &inertia, DPI_EVERY_PLACE, &torque[term]);
    }
}

void dpi_derive_long_equations(const dpi_model *model, dpi_long_equation equation[2]) {
    enum { ROOM_FOR_SQUARINGS = 8 };
    const double *p = model->parameters.value;
    dpi_long angle;
    dpi_long wind[2];
    dpi_long_of(p[DP_WIND_ANGLE], &angle);
    dpi_long_sincos(&angle, ROOM_FOR_SQUARINGS - DPI_MOST_DIGITS, &wind[1], &wind[0]);
    derive_equation(p, wind, 0, &equation[0]);
    derive_equation(p, wind, 1, &equation[1]);
}

int dpi_bits_lost_to_masses(const dpi_model *model) {
    const dpi_coefficients *k = &model->coefficients;
    const double across = lane_max(lane_largest(k->coupling) + lane_largest(k->rotor), 1);
    return ilogb(across) - ilogb(k->aligned_det[0]);
}
