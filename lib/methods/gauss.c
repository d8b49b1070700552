/* The symplectic Gauss-Legendre methods, solved by fixed-point iteration. */
#include "base/exact.h"

#include "base/failure.h"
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

/* How an iteration converges in the links' variables, or in one extra state. Each has its own
 * scale. */
typedef struct {
    double correction; /* The largest of this round. */
    double scale;
    double smallest;
    int stalls;
} gauss_progress;

/* Variables improve in turn, so one round without progress means nothing. */
static bool has_converged(gauss_progress *progress) {
    const bool improves = progress->correction > 0 && progress->correction < progress->smallest;
    progress->stalls = improves ? 0 : progress->stalls + 1;
    progress->smallest = improves ? progress->correction : progress->smallest;
    return progress->correction == 0 ||
           (progress->stalls >= 2 && progress->correction <= 1e-11 * progress->scale);
}

/* Recomputes the stages from the slopes, and the slopes from them. `progress` has one
 * entry for the links, and then one for each extra state. */
DPI_INLINE dp_status iterate_stages(const gauss_tableau *tableau, dp_attempt *attempt, size_t width,
                                    double h, double offset[][DP_MAX_WIDTH],
                                    gauss_progress *progress) {
    double *slope = attempt->row_workspace;
    double part[GAUSS_MAX_STAGES][DP_MAX_WIDTH];
    DPI_ASSUME(width >= 4);
    for (int j = 0; j < tableau->stages; j++) {
        for (size_t v = 0; v < width; v++) {
            part[j][v] = h * tableau->weight[j] * slope[width * (size_t)j + v];
        }
    }
    for (size_t n = 0; n + 3 < width; n++) {
        progress[n].correction = 0;
    }
    for (int i = 0; i < tableau->stages; i++) {
        double y[DP_MAX_WIDTH];
        double moved[DP_MAX_WIDTH];
        for (size_t v = 0; v < width; v++) {
            double sum = dpi_stepper_of(attempt)->start.carry[v];
            for (int j = 0; j < tableau->stages; j++) {
                sum += tableau->share[i][j] * part[j][v];
            }
            y[v] = attempt->row[v] + sum;
            moved[v] = y[v] - (attempt->row[v] + offset[i][v]);
            offset[i][v] = sum;
        }
        const double size = size_as_angle(dpi_stepper_of(attempt), h, moved);
        bool has_moved = size != 0;
        progress->correction = lane_max(progress->correction, size);
        for (size_t v = 4; v < width; v++) {
            progress[v - 3].correction = lane_max(progress[v - 3].correction, fabs(moved[v]));
            has_moved = has_moved || moved[v] != 0;
        }
        if (has_moved) {
            DPI_TRY(dp_attempt_derivative(attempt, attempt->t + tableau->node[i] * h, y,
                                          slope + width * (size_t)i));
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
        double *slope = attempt->row_workspace + attempt->width * (size_t)i;
        if (i == 0 || stepper->model->traits.depends_on_time) {
            DPI_TRY(dp_attempt_derivative(attempt, attempt->t + tableau->node[i] * h, attempt->row,
                                          slope));
        } else {
            memcpy(slope, attempt->row_workspace, attempt->width * sizeof *slope);
        }
    }
    double offset[GAUSS_MAX_STAGES][DP_MAX_WIDTH] = {{0}};
    const size_t parts = attempt->width - 3;
    gauss_progress progress[1 + DPI_MOST_EXTRA];
    for (size_t n = 0; n < parts; n++) {
        const double scale =
            n == 0 ? size_as_angle(stepper, h, attempt->row) : fabs(attempt->row[n + 3]);
        progress[n] = (gauss_progress){.scale = scale, .smallest = INFINITY};
    }
    *converged = false;
    for (int iteration = 0; iteration < GAUSS_MAX_ITERATIONS && !*converged; iteration++) {
        /* The compiler unrolls the usual width. */
        DPI_TRY(parts == 1 ? iterate_stages(tableau, attempt, 4, h, offset, progress)
                           : iterate_stages(tableau, attempt, attempt->width, h, offset, progress));
        *converged = true;
        for (size_t n = 0; n < parts; n++) {
            if (!isfinite(progress[n].correction)) {
                *converged = false;
                return DP_OK;
            }
            /* From 0, a state has no size until the chain of those that drive it has reached it. */
            const bool sets_scale = iteration == 0 || (parts > 1 && iteration < 2 * (int)parts);
            progress[n].scale += sets_scale ? progress[n].correction : 0;
            *converged &= has_converged(&progress[n]);
        }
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
    stepper->status =
        DPI_FAIL_ON_AT(stepper->failure, DP_ERROR_STEP_TOO_LONG, "dt", attempt->t,
                       "dt = %.6g: gauss%d did not converge at t = %.15g; try dt = %.1g",
                       fabs(attempt->h), 2 * tableau->stages, attempt->t, fabs(h) / 4);
    return stepper->status;
}

static dp_status attempt_gauss(const gauss_tableau *tableau, dp_attempt *attempt) {
    bool converged = false;
    DPI_TRY(solve_stages(tableau, attempt, attempt->h, &converged));
    if (!converged) {
        return suggest_shorter_step(tableau, attempt);
    }
    for (size_t v = 0; v < attempt->width; v++) {
        attempt->row_change[v] = 0;
        for (int j = 0; j < tableau->stages; j++) {
            attempt->row_change[v] += attempt->h * tableau->weight[j] *
                                      attempt->row_workspace[attempt->width * (size_t)j + v];
        }
    }
    return DP_OK;
}

/* Sets the dense output to the integral of the polynomial through `count` slopes. */
static void integrate_slopes(dp_attempt *attempt, int count, const double *node,
                             const double *slope) {
    for (size_t v = 0; v < attempt->width; v++) {
        double c[GAUSS_MAX_NODES];
        for (int i = 0; i < count; i++) {
            c[i] = slope[attempt->width * (size_t)i + v];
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
            attempt->row_dense[attempt->width * (size_t)i + v] = attempt->h * c[i] / (i + 1);
        }
    }
    attempt->degree = count;
}

/* Between its ends, the collocation polynomial has only half of the method's order. Each pass of
 * Picard iteration over one more node gains an order back. */
static dp_status interpolate_gauss(const gauss_tableau *tableau, dp_attempt *attempt) {
    integrate_slopes(attempt, tableau->stages, tableau->node, attempt->row_workspace);
    for (int count = tableau->stages + 1; count <= 2 * tableau->stages; count++) {
        double node[GAUSS_MAX_NODES];
        double slope[DP_MAX_WIDTH * GAUSS_MAX_NODES];
        for (int i = 0; i < count; i++) {
            node[i] = (double)i / (count - 1);
            double y[DP_MAX_WIDTH] = {0};
            for (size_t v = 0; v < attempt->width; v++) {
                for (int n = attempt->degree - 1; n >= 0; n--) {
                    y[v] = (y[v] + attempt->row_dense[attempt->width * (size_t)n + v]) * node[i];
                }
                y[v] += attempt->row[v];
            }
            DPI_TRY(dp_attempt_derivative(attempt, attempt->t + node[i] * attempt->h, y,
                                          slope + attempt->width * (size_t)i));
        }
        integrate_slopes(attempt, count, node, slope);
    }
    /* One more power makes it end where the step does, and leaves the way it starts alone. */
    for (size_t v = 0; v < attempt->width; v++) {
        double shortfall = attempt->row_change[v];
        for (int n = 0; n < attempt->degree; n++) {
            shortfall -= attempt->row_dense[attempt->width * (size_t)n + v];
        }
        attempt->row_dense[attempt->width * (size_t)attempt->degree + v] = shortfall;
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
                                      .interpolate = interpolate_##name,                           \
                                      .takes_rows = 1}

DEFINE_GAUSS(gauss2);
DEFINE_GAUSS(gauss4);
DEFINE_GAUSS(gauss8);
