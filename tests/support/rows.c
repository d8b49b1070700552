#include "support.h"

#include <math.h>
#include <string.h>

size_t width_of(const dp_system *system) {
    for (int32_t index = 0;; index++) {
        const char *name = NULL;
        assert_ok(dp_get_state_name(system, index, &name));
        if (name == NULL) {
            return (size_t)index;
        }
    }
}

whole_row row_now(const dp_system *system) {
    whole_row now = {{0}};
    assert_ok(dp_get_row(system, DP_LAGRANGIAN, width_of(system), now.y));
    return now;
}

whole_row row_after(dp_system *system, double t) {
    const dp_status status = dp_advance_to(system, t);
    if (status != DP_OK) {
        print_error("%s\n", dp_get_message(system));
    }
    assert_ok(status);
    return row_now(system);
}

void start_from_row(dp_system *system, whole_row start) {
    assert_ok(dp_set_row(system, DP_LAGRANGIAN, width_of(system), start.y));
}

int32_t state_or_parameter(const dp_system *system, const char *name) {
    for (int32_t index = 0; index < (int32_t)width_of(system); index++) {
        const char *own = NULL;
        assert_ok(dp_get_state_name(system, index, &own));
        if (strcmp(own, name) == 0) {
            return DP_BY_STATE + index;
        }
    }
    return id_of(system, name);
}

double row_distance(whole_row a, whole_row b) {
    double distance = 0;
    for (int v = 0; v < DP_MAX_WIDTH; v++) {
        distance = isnan(a.y[v] - b.y[v]) ? INFINITY : fmax(distance, fabs(a.y[v] - b.y[v]));
    }
    return distance;
}

/* The system's own start is the last of three members, so that it shares a vector. */
dp_status exact_slope(const dp_system *system, double t, int32_t by, whole_row *slope) {
    const size_t width = width_of(system);
    const whole_row start = row_now(system);
    double starts[3 * DP_MAX_WIDTH];
    double ends[3 * DP_MAX_WIDTH];
    double slopes[3 * DP_MAX_WIDTH];
    dp_status statuses[3] = {0};
    for (size_t n = 0; n < 3; n++) {
        memcpy(&starts[n * width], start.y, width * sizeof *starts);
        starts[n * width + 3] += 0.3 * (double)(2 - n);
    }
    const dp_members members = {.size = sizeof members,
                                .count = 3,
                                .starts = (const dp_state *)starts,
                                .width = (int32_t)width};
    const dp_status status = dp_ensemble_sensitivities(system, &members, 1, &t, 1, &by,
                                                       (dp_state *)ends, slopes, statuses);
    *slope = (whole_row){{0}};
    memcpy(slope->y, &slopes[2 * width], width * sizeof *slopes);
    return status == DP_ERROR_MEMBER || status >= 0 ? statuses[2] : status;
}

dp_status differenced_slope(const dp_system *system, double t, int32_t by, double h,
                            whole_row *slope) {
    *slope = (whole_row){{0}};
    dp_status status = DP_OK;
    for (int side = -1; side <= 1 && status == DP_OK; side += 2) {
        dp_system *moved = new_copy(system);
        whole_row start = row_now(system);
        if (by < 0) {
            start.y[by - DP_BY_STATE] += side * h;
            status = dp_set_row(moved, DP_LAGRANGIAN, width_of(system), start.y);
        } else {
            status = dp_set_parameter(moved, by, parameter_now(system, by) + side * h);
        }
        status = status == DP_OK ? dp_advance_to(moved, t) : status;
        const whole_row end = row_now(moved);
        for (int v = 0; v < DP_MAX_WIDTH; v++) {
            slope->y[v] += side * end.y[v] / (2 * h);
        }
        dp_destroy(moved);
    }
    return status;
}

/* Adds what one link's mass, and the forces on it, give to the three equations. */
static void add_body(const double *p, int body, const double *y, double equations[3][4]) {
    const double arms[2][2] = {{p[DP_C1], 0}, {p[DP_L1], p[DP_C2]}};
    const double rates[3] = {y[2], y[3], y[5]};
    const double mass = p[DP_M1 + body];
    double shift[3][2] = {[2] = {1, 0}}; /* Of the centre, per unit of each coordinate. */
    double air[2] = {p[DP_PIVOT_VX], p[DP_PIVOT_VY]};
    double force[2] = {p[DP_WIND_FORCE] * cos(p[DP_WIND_ANGLE]) - mass * p[DP_PIVOT_AX],
                       p[DP_WIND_FORCE] * sin(p[DP_WIND_ANGLE]) -
                           mass * (p[DP_GRAVITY] + p[DP_PIVOT_AY])};
    for (int i = 0; i < 2; i++) {
        shift[i][0] = arms[body][i] * cos(y[i]);
        shift[i][1] = arms[body][i] * sin(y[i]);
        force[0] += mass * shift[i][1] * rates[i] * rates[i];
        force[1] -= mass * shift[i][0] * rates[i] * rates[i];
    }
    for (int i = 0; i < 3; i++) {
        air[0] += shift[i][0] * rates[i];
        air[1] += shift[i][1] * rates[i];
    }
    const double magnetic = p[DP_CHARGE1 + body] * p[DP_BZ];
    force[0] += magnetic * air[1] - p[DP_DRAG1 + body] * air[0];
    force[1] -= magnetic * air[0] + p[DP_DRAG1 + body] * air[1];
    for (int i = 0; i < 3; i++) {
        equations[i][3] += shift[i][0] * force[0] + shift[i][1] * force[1];
        for (int j = 0; j < 3; j++) {
            equations[i][j] += mass * (shift[i][0] * shift[j][0] + shift[i][1] * shift[j][1]);
        }
    }
}

whole_row newton_on_cart(const double *parameters, whole_row state, const double loads[3]) {
    const double *p = parameters;
    const double *y = state.y;
    const double pivot =
        p[DP_TORQUE1] - p[DP_FRICTION1] * y[2] - p[DP_SPRING1] * (y[0] - p[DP_REST1]);
    const double elbow = p[DP_TORQUE2] - p[DP_FRICTION2] * (y[3] - y[2]) -
                         p[DP_SPRING2] * (y[1] - y[0] - p[DP_REST2]);
    const double on_cart = p[DP_CART_FORCE] - p[DP_CART_FRICTION] * y[5] -
                           p[DP_CART_SPRING] * y[4] - p[DP_CART_MASS] * p[DP_PIVOT_AX];
    const double rotors = p[DP_ARMATURE12] - p[DP_ARMATURE2];
    double equations[3][4] = {{p[DP_I1] + p[DP_ARMATURE1] - 2 * p[DP_ARMATURE12] + p[DP_ARMATURE2],
                               rotors, 0, pivot - elbow + loads[0]},
                              {rotors, p[DP_I2] + p[DP_ARMATURE2], 0, elbow + loads[1]},
                              {0, 0, p[DP_CART_MASS], on_cart + loads[2]}};
    add_body(p, 0, y, equations);
    add_body(p, 1, y, equations);
    for (int pivot_row = 0; pivot_row < 3; pivot_row++) {
        for (int other = 0; other < 3; other++) {
            const double ratio =
                other == pivot_row ? 0
                                   : equations[other][pivot_row] / equations[pivot_row][pivot_row];
            for (int j = 0; j < 4; j++) {
                equations[other][j] -= ratio * equations[pivot_row][j];
            }
        }
    }
    return (whole_row){{y[2], y[3], equations[0][3] / equations[0][0],
                        equations[1][3] / equations[1][1], y[5],
                        equations[2][3] / equations[2][2]}};
}
