/* How do I balance the pendulum upright with the elbow motor alone? This linearises two rods about
 * the upright, computes the gain of a linear-quadratic regulator from A and B, and runs it as a
 * digital controller on the full nonlinear model. Angles are printed from the upright. */
#include <dpend/dpend.h>

#include <math.h>
#include <stdio.h>

enum { TICKS_PER_SECOND = 1000, TICKS_PER_ROW = 20, SECONDS = 6 };

/* The gain that minimises the integral of |x|^2 + u^2 for dx/dt = A x + b u, with u = -gain . x.
 * It follows the Riccati equation dP/dt = A'P + P A - P b b'P + 1 until P stands still. */
static int find_gain(const double a[16], const double b[4], double gain[4]) {
    const double step = 1e-3;
    double p[4][4] = {{0}};
    for (int round = 0; round < 1000000; round++) {
        double pa[4][4] = {{0}};
        for (int i = 0; i < 4; i++) {
            gain[i] = 0;
            for (int k = 0; k < 4; k++) {
                gain[i] += p[i][k] * b[k];
                for (int j = 0; j < 4; j++) {
                    pa[i][j] += p[i][k] * a[4 * k + j];
                }
            }
        }
        double change = 0;
        double size = 0;
        for (int i = 0; i < 4; i++) {
            for (int j = 0; j < 4; j++) {
                const double slope = pa[i][j] + pa[j][i] - gain[i] * gain[j] + (i == j);
                p[i][j] += step * slope;
                change += fabs(slope);
                size += fabs(p[i][j]);
            }
        }
        if (change < 1e-10 * size) {
            return 1;
        }
    }
    return 0;
}

static dp_status design_controller(const dp_system *system, double gain[4]) {
    const double zeros[4] = {0, 0, 0, 0};
    dp_state upright;
    double a[16];
    double b[8];
    dp_state_from_convention(DP_FROM_UPRIGHT, zeros, &upright);
    const dp_status status = dp_linearisation_of(system, 0, &upright, zeros, a, b);
    if (status != DP_OK) {
        return status;
    }
    const double elbow[4] = {b[1], b[3], b[5], b[7]}; /* The second column of B. */
    return find_gain(a, elbow, gain) ? DP_OK : DP_ERROR_NO_SOLUTION;
}

static dp_status balance(dp_system *system, const double gain[4]) {
    dp_status status = DP_OK;
    puts("t,tilt1,tilt2,omega1,omega2,torque2");
    for (int tick = 0; tick <= SECONDS * TICKS_PER_SECOND && status == DP_OK; tick++) {
        dp_state state;
        double x[4];
        dp_get_state(system, &state);
        dp_state_to_convention(DP_FROM_UPRIGHT, &state, x);
        const double torque = -(gain[0] * x[0] + gain[1] * x[1] + gain[2] * x[2] + gain[3] * x[3]);
        if (tick % TICKS_PER_ROW == 0) {
            printf("%g,%.17g,%.17g,%.17g,%.17g,%.17g\n", (double)tick / TICKS_PER_SECOND, x[0],
                   x[1], x[2], x[3], torque);
        }
        status = dp_set_parameter(system, DP_TORQUE2, torque);
        if (status == DP_OK) {
            status = dp_advance_by(system, 1.0 / TICKS_PER_SECOND);
        }
    }
    return status;
}

int main(void) {
    dp_system *system = NULL;
    if (dp_create(NULL, &system, 0, NULL) != DP_OK) {
        return 1;
    }
    const double leaning[4] = {0.02, 0.02, 0, 0};
    dp_state start;
    dp_state_from_convention(DP_FROM_UPRIGHT, leaning, &start);
    dp_set_shape(system, DP_SHAPE_RODS);
    dp_set_state(system, &start);

    double gain[4];
    dp_status status = design_controller(system, gain);
    if (status == DP_OK) {
        fprintf(stderr, "gain: %.6g %.6g %.6g %.6g\n", gain[0], gain[1], gain[2], gain[3]);
        status = balance(system, gain);
    }
    if (status != DP_OK) {
        fprintf(stderr, "%s. %s\n", dp_status_text(status), dp_get_message(system));
    }
    dp_destroy(system);
    return status != DP_OK;
}
