#include "base/exact.h"

#include "model/inertia.h"

#include "model/cart_lanes.h"

void dpi_find_pose(const double angle[2], dpi_pose *pose) {
    lane_find_pose(angle, 0, pose);
}

/* M rate = momentum for the links alone. */
static void solve_links(const dpi_coefficients *k, const dpi_pose *pose, const double momentum[2],
                        double rate[2]) {
    const double scaled[2] = {momentum[0] / k->inertia[0], momentum[1] / k->inertia[1]};
    const double det = lane_determinant(k, pose);
    for (int i = 0; i < 2; i++) {
        rate[i] = (scaled[i] - lane_across(k, i, pose->c) * scaled[1 - i]) / det;
    }
}

/* First with the cart held. Each unit of its rate then takes `recoil` from the links'. */
void dpi_solve_masses(const dpi_model *model, const dpi_pose *pose, const double momentum[3],
                      double rate[3]) {
    solve_links(&model->coefficients, pose, momentum, rate);
    rate[2] = 0;
    if (dpi_has_cart(model)) {
        const dpi_cart *cart = &model->cart;
        const double lever[2] = {cart->lever[0] * pose->cos[0], cart->lever[1] * pose->cos[1]};
        double recoil[2];
        solve_links(&model->coefficients, pose, lever, recoil);
        rate[2] = (momentum[2] - (lever[0] * rate[0] + lever[1] * rate[1])) /
                  (cart->mass - (lever[0] * recoil[0] + lever[1] * recoil[1]));
        rate[0] -= recoil[0] * rate[2];
        rate[1] -= recoil[1] * rate[2];
    }
}
