/* The symplectic Gauss-Legendre methods, solved by fixed-point iteration. */
#include "base/exact.h"

#include "base/message.h"
#include "math/lane.h"
#include "methods/stepper.h"
#include "methods/table.h"

#include <math.h>

enum { GAUSS_MAX_STAGES = 4, GAUSS_MAX_NODES = 2 * GAUSS_MAX_STAGES, GAUSS_MAX_ITERATIONS = 100 };

/* Stage i is y + sum_j share[i][j] h weight[j] slope[j]. In this form the condition for being
 * symplectic, share[i][j] + share[j][i] = 1, holds exactly in doubles. */
typedef struct {
    int stages;
    double node[GAUSS_MAX_STAGES];
    double weight[GAUSS_MAX_STAGES];
    double share[GAUSS_MAX_STAGES][GAUSS_MAX_STAGES];
} gauss_tableau;

static const gauss_tableau gauss2_tableau = {
    .stages = 1, .node = {0.5}, .weight = {1.0}, .share = {{0.5}}};

static const gauss_tableau gauss4_tableau = {
    .stages = 2,
    .node = {0.2113248654051871, 0.7886751345948129},
    .weight = {0.5, 0.5},
    .share = {{0.5, -0.07735026918962573}, {1.0773502691896257, 0.5}}};

static const gauss_tableau gauss8_tableau = {
    .stages = 4,
    .node = {0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970263},
    .weight = {0.17392742256872692, 0.32607257743127305, 0.32607257743127305, 0.17392742256872692},
    .share = {{0.5, -0.08158975003227997, 0.03872592656788576, -0.020440420684040728},
              {1.08158975003228, 0.5, -0.08550375141051925, 0.03872592656788576},
              {0.9612740734321142, 1.0855037514105192, 0.5, -0.08158975003227997},
              {1.0204404206840407, 0.9612740734321142, 1.08158975003228, 0.5}}};

/* A vector's size as an angle: momenta count for how far they would turn a link in the step. */
static double size_as_angle(const dpi_stepper *stepper, double h, const double y[4]) {
    return lane_largest(y) + fabs(h) * dpi_speed(stepper, y);
}

/* Recomputes the stages from the slopes, and the slopes from them. Gives the largest correction. */
static dp_status iterate_stages(const gauss_tableau *tableau, dp_attempt *attempt, double h,
                                double offset[][4], double *correction) {
    double *slope = attempt->workspace;
    double part[GAUSS_MAX_STAGES][4];
    for (int j = 0; j < tableau->stages; j++) {
        for (int v = 0; v < 4; v++) {
            part[j][v] = h * tableau->weight[j] * slope[4 * j + v];
        }
    }
    *correction = 0;
    for (int i = 0; i < tableau->stages; i++) {
        double y[4];
        double moved[4];
        for (int v = 0; v < 4; v++) {
            double sum = dpi_stepper_of(attempt)->start.carry[v];
            for (int j = 0; j < tableau->stages; j++) {
                sum += tableau->share[i][j] * part[j][v];
            }
            y[v] = attempt->y[v] + sum;
            moved[v] = y[v] - (attempt->y[v] + offset[i][v]);
            offset[i][v] = sum;
        }
        const double size = size_as_angle(dpi_stepper_of(attempt), h, moved);
        if (size != 0) {
            *correction = lane_max(*correction, size);
            DPI_TRY(dp_attempt_derivative(attempt, attempt->t + tableau->node[i] * h, y,
                                          slope + (size_t)4 * i));
        }
    }
    return DP_OK;
}

/* Leaves the stages' slopes in the workspace. It goes on until rounding stops all progress, since
 * stopping at a tolerance would make the energy drift. */
static dp_status solve_stages(const gauss_tableau *tableau, dp_attempt *attempt, double h,
                              bool *converged) {
    const dpi_stepper *stepper = dpi_stepper_of(attempt);
    for (int i = 0; i < tableau->stages; i++) {
        double *slope = attempt->workspace + (size_t)4 * i;
        if (i == 0 || stepper->model->traits.depends_on_time) {
            DPI_TRY(dp_attempt_derivative(attempt, attempt->t + tableau->node[i] * h, attempt->y,
                                          slope));
        } else {
            memcpy(slope, attempt->workspace, sizeof attempt->y);
        }
    }
    double offset[GAUSS_MAX_STAGES][4] = {{0}};
    double scale = size_as_angle(stepper, h, attempt->y);
    double smallest = INFINITY;
    int stalls = 0;
    *converged = false;
    for (int iteration = 0; iteration < GAUSS_MAX_ITERATIONS && !*converged; iteration++) {
        double correction = 0;
        DPI_TRY(iterate_stages(tableau, attempt, h, offset, &correction));
        if (!isfinite(correction)) {
            break;
        }
        scale += iteration == 0 ? correction : 0;
        /* Angles and momenta improve in turn, so one round without progress means nothing. */
        stalls = correction < smallest ? 0 : stalls + 1;
        smallest = lane_min(smallest, correction);
        *converged = correction == 0 || (stalls >= 2 && correction <= 1e-11 * scale);
    }
    return DP_OK;
}

static dp_status suggest_shorter_step(const gauss_tableau *tableau, dp_attempt *attempt) {
    double h = attempt->h;
    bool converged = false;
    for (int tries = 0; tries < 100 && !converged; tries++) {
        h /= 4;
        DPI_TRY(solve_stages(tableau, attempt, h, &converged));
    }
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    stepper->failure = DPI_FAIL(stepper->message, DP_ERROR_STEP_TOO_LONG,
                                "dt = %.6g: gauss%d did not converge at t = %.15g; try dt = %.1g",
                                fabs(attempt->h), 2 * tableau->stages, attempt->t, fabs(h) / 4);
    return stepper->failure;
}

static dp_status attempt_gauss(const gauss_tableau *tableau, dp_attempt *attempt) {
    bool converged = false;
    DPI_TRY(solve_stages(tableau, attempt, attempt->h, &converged));
    if (!converged) {
        return suggest_shorter_step(tableau, attempt);
    }
    for (int v = 0; v < 4; v++) {
        attempt->change[v] = 0;
        for (int j = 0; j < tableau->stages; j++) {
            attempt->change[v] += attempt->h * tableau->weight[j] * attempt->workspace[4 * j + v];
        }
    }
    return DP_OK;
}

/* Sets the dense output to the integral of the polynomial through `count` slopes. */
static void integrate_slopes(dp_attempt *attempt, int count, const double *node,
                             const double *slope) {
    for (int v = 0; v < 4; v++) {
        double c[GAUSS_MAX_NODES];
        for (int i = 0; i < count; i++) {
            c[i] = slope[4 * i + v];
        }
        /* Newton's divided differences, then multiplied out into powers. */
        for (int level = 1; level < count; level++) {
            for (int i = count - 1; i >= level; i--) {
                c[i] = (c[i] - c[i - 1]) / (node[i] - node[i - level]);
            }
        }
        for (int level = count - 2; level >= 0; level--) {
            for (int i = level; i < count - 1; i++) {
                c[i] -= node[level] * c[i + 1];
            }
        }
        for (int i = 0; i < count; i++) {
            attempt->dense[i][v] = attempt->h * c[i] / (i + 1);
        }
    }
    attempt->degree = count;
}

/* Between its ends, the collocation polynomial has only half of the method's order. Each pass of
 * Picard iteration over one more node gains an order back. */
static dp_status interpolate_gauss(const gauss_tableau *tableau, dp_attempt *attempt) {
    integrate_slopes(attempt, tableau->stages, tableau->node, attempt->workspace);
    for (int count = tableau->stages + 1; count <= 2 * tableau->stages; count++) {
        double node[GAUSS_MAX_NODES];
        double slope[4 * GAUSS_MAX_NODES];
        for (int i = 0; i < count; i++) {
            node[i] = (double)i / (count - 1);
            double y[4] = {0, 0, 0, 0};
            for (int v = 0; v < 4; v++) {
                for (int n = attempt->degree - 1; n >= 0; n--) {
                    y[v] = (y[v] + attempt->dense[n][v]) * node[i];
                }
                y[v] += attempt->y[v];
            }
            DPI_TRY(dp_attempt_derivative(attempt, attempt->t + node[i] * attempt->h, y,
                                          slope + (size_t)4 * i));
        }
        integrate_slopes(attempt, count, node, slope);
    }
    /* One more power makes it end where the step does, and leaves the way it starts alone. */
    for (int v = 0; v < 4; v++) {
        double shortfall = attempt->change[v];
        for (int n = 0; n < attempt->degree; n++) {
            shortfall -= attempt->dense[n][v];
        }
        attempt->dense[attempt->degree][v] = shortfall;
    }
    attempt->degree++;
    return DP_OK;
}

#define DEFINE_GAUSS(name)                                                                         \
    static int32_t attempt_##name(dp_attempt *attempt, void *user) {                               \
        (void)user;                                                                                \
        return attempt_gauss(&name##_tableau, attempt);                                            \
    }                                                                                              \
    static int32_t interpolate_##name(dp_attempt *attempt, void *user) {                           \
        (void)user;                                                                                \
        return interpolate_gauss(&name##_tableau, attempt);                                        \
    }                                                                                              \
    const dp_integrator dpi_##name = {.size = sizeof(dp_integrator),                               \
                                      .control = DP_CONTROL_FIXED_STEP,                            \
                                      .variables = DP_VARIABLES_CANONICAL,                         \
                                      .attempt = attempt_##name,                                   \
                                      .interpolate = interpolate_##name}

DEFINE_GAUSS(gauss2);
DEFINE_GAUSS(gauss4);
DEFINE_GAUSS(gauss8);
