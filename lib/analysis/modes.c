/* Normal modes. About an equilibrium, each link obeys x_i'' + coupling_i c x_j'' = -g a_i x_i,
 * where c is 1 or -1. So a mode with omega^2 = g r has det r^2 - (a_1 + a_2) r + a_1 a_2 = 0. */
#include "base/exact.h"

#include "system/system.h"

#include <dpend/control.h>

#include <math.h>

/* Both roots, from sums of terms of one sign. */
static void find_mode_roots(const dpi_coefficients *k, const double a[2], double root[2]) {
    const double det = k->aligned_det[0];
    const double sum = a[0] + a[1];
    const double product = a[0] * a[1];
    const double spread =
        sqrt(product > 0 ? (a[0] - a[1]) * (a[0] - a[1]) + 4 * k->det_growth[0] * product
                         : sum * sum - 4 * det * product);
    const double outer = 0.5 * (sum < 0 ? sum - spread : sum + spread);
    root[0] = product / outer;
    root[1] = outer / det;
}

/* Either link's equation gives the shape of mode n. The one further from its own resonance keeps
 * its digits. If both are at resonance, the two modes share the energy evenly between the links. */
static void find_mode_shape(const dpi_coefficients *k, const double a[2], double c, double root,
                            int n, double shape[2]) {
    const int i = fabs(a[0] - root) >= fabs(a[1] - root) ? 0 : 1;
    const double even = sqrt(k->coupling[0] / k->coupling[1]);
    const double ratio = a[i] != root ? root * k->coupling[i] * c / (a[i] - root)
                                      : copysign(even, (1 - 2 * n) * k->coupling[0] * c);
    const double length = sqrt(1 + ratio * ratio);
    const double sign = i == 0 && ratio < 0 ? -1 : 1;
    shape[i] = ratio == 0 ? 0 : sign * ratio / length;
    shape[1 - i] = sign / length;
}

dp_status dp_normal_modes(const dp_system *system, int32_t equilibrium, dp_modes *modes) {
    DPI_NEED_POINTERS(system != NULL && modes != NULL);
    DPI_REQUIRE(system, equilibrium >= DP_DOWN_DOWN && equilibrium <= DP_UP_UP, DP_ERROR_ARGUMENT,
                "equilibrium = %d: must be from DP_DOWN_DOWN to DP_UP_UP", (int)equilibrium);
    const dpi_model *model = &system->run.model;
    const double hanging[2] = {equilibrium >= DP_UP_DOWN ? -1 : 1, equilibrium % 2 == 1 ? -1 : 1};
    double a[2];
    for (int i = 0; i < 2; i++) {
        a[i] = hanging[i] * model->moment[i] / model->inertia[i];
    }
    double root[2] = {a[0], a[1]};
    double shape[2][2] = {{1, 0}, {0, 1}};
    if (model->coupling != 0) {
        find_mode_roots(&model->coefficients, a, root);
        for (int n = 0; n < 2; n++) {
            find_mode_shape(&model->coefficients, a, hanging[0] * hanging[1], root[n], n, shape[n]);
        }
    }

    const double gravity = model->parameters.value[DP_GRAVITY];
    const int lower = gravity * root[0] <= gravity * root[1] ? 0 : 1;
    *modes = (dp_modes){.stable = gravity * root[lower] > 0};
    for (int n = 0; n < 2; n++) {
        const int mode = n == 0 ? lower : 1 - lower;
        modes->omega_squared[n] = gravity * root[mode];
        memcpy(modes->shapes[n], shape[mode], sizeof shape[mode]);
    }
    return DP_OK;
}
