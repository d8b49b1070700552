#include "base/exact.h"

#include "model/cart.h"

#include "model/cart_lanes.h"

/* Along the rail, the cart just slips back under the links. */
void dpi_jolt_rail(const dpi_model *model, const dpi_pose *pose, const double change[2],
                   double jump[3]) {
    double lift[3] = {0, 0, 0};
    for (int i = 0; i < 2; i++) {
        lift[i] = -model->cart.lever[i] * pose->sin[i] * change[1];
    }
    dpi_solve_masses(model, pose, lift, jump);
    jump[2] -= change[0];
}

double dpi_rail_momentum(const dpi_model *model, const dpi_pose *pose, const double *y) {
    return model->cart.mass * y[DPI_CART_V] +
           lane_by_levers(&model->cart,
                          (const double[2]){pose->cos[0] * y[2], pose->cos[1] * y[3]});
}

/* The sum of g_i (cos(theta_i) - 1), without the cancellation. */
double dpi_rail_potential(const dpi_model *model, const dpi_pose *pose) {
    double sum = 0;
    for (int i = 0; i < 2; i++) {
        sum += model->cart.field[i] * (pose->cos[i] > 0
                                           ? -pose->sin[i] * pose->sin[i] / (1 + pose->cos[i])
                                           : pose->cos[i] - 1);
    }
    return sum;
}

double dpi_add_cart_loads(const dpi_model *model, const dpi_pose *pose, const double *y,
                          double applied[2]) {
    const dpi_cart *cart = &model->cart;
    double sin_rate[2];
    double cos_rate[2];
    for (int i = 0; i < 2; i++) {
        applied[i] -= lane_cart_wake(cart, i, pose->sin[i], pose->cos[i]) * y[DPI_CART_V] *
                      model->coefficients.per_inertia[i];
        sin_rate[i] = pose->sin[i] * y[2 + i];
        cos_rate[i] = pose->cos[i] * y[2 + i];
    }
    return cart->force + lane_cart_force(cart, y[DPI_CART_X], y[DPI_CART_V], sin_rate, cos_rate);
}

double dpi_cart_pull(const dpi_model *model, const dpi_pose *pose, const double *y) {
    return lane_by_levers(
        &model->cart, (const double[2]){pose->sin[0] * y[2] * y[2], pose->sin[1] * y[3] * y[3]});
}

/* The cart has its own scale, but shares the links' errors through the exchange of momentum. Near a
 * spring's equilibrium, the rounding of its forces is what no shorter step would remove. */
void dpi_cart_allowance(const dpi_model *model, bool in_momenta, const double *y,
                        const double *change, double h, double tolerance, const double of_links[2],
                        double allowance[2]) {
    const dpi_cart *cart = &model->cart;
    const double rounding = 4 * DBL_EPSILON;
    const double reach = lane_cart_reach(cart);
    const double mass = in_momenta ? cart->mass : 1;
    const double noise =
        rounding * fabs(h * cart->spring * y[DPI_CART_X]) / model->parameters.value[DP_CART_MASS];
    const double speed =
        lane_max(fabs(y[DPI_CART_V]), fabs(y[DPI_CART_V] + change[DPI_CART_V])) / mass;
    const double in_speed = tolerance * speed + reach * of_links[1] + noise;
    allowance[0] = in_speed * fabs(h) + reach * of_links[0] + rounding * fabs(y[DPI_CART_X]);
    allowance[1] = mass * in_speed;
}
