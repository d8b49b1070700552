#include "base/exact.h"

#include "taylor/rows.h"

#include "taylor/landing_lanes.h"

/* The cart's place and velocity out of a dense output of rows. */
static void read_cart_series(const dpi_model *model, const dp_attempt *attempt,
                             lane_orders cart[2]) {
    memset(cart, 0, 2 * sizeof *cart);
    for (int n = 0; n < attempt->degree && dpi_has_cart(model); n++) {
        cart[0].at[n + 1] = attempt->row_dense[n * model->width + DPI_CART_X];
        cart[1].at[n + 1] = attempt->row_dense[n * model->width + DPI_CART_V];
    }
}

double dpi_search_rows(const dpi_model *model, const dpi_branch *branch, const dpi_state *start,
                       const dp_attempt *attempt, double end, double halt[3]) {
    lane_search search = lane_new_search(end);
    if (model->traits.has_rows) {
        lane_joints joints;
        lane_mode mode;
        lane_orders cart[2];
        const int count =
            lane_find_all_joints(model->parameters.value, dpi_has_cart(model), start, &joints);
        read_cart_series(model, attempt, cart);
        for (int j = 0; j < count; j++) {
            mode.torque[j] = branch->torque[j];
            mode.held[j] = LANE_MASK(branch->held[j]);
            lane_search_moving_joint(&joints, &mode, lane_slip(&mode, j), j,
                                     (const double *)attempt->dense, cart, attempt->degree,
                                     UINT64_MAX, &search);
        }
    }
    memcpy(halt, search.halt, sizeof search.halt);
    return search.x;
}

void dpi_jump_rows(const dpi_model *model, const dpi_switching *switching,
                   const dp_attempt *attempt, double unit, double tolerance, dpi_state *end,
                   double impulse[3]) {
    const lane_model own = lane_model_of(model, &model->coefficients, NULL);
    lane_orders cart[2];
    read_cart_series(model, attempt, cart);
    const lane_request request = {.plan = &(dpi_taylor_plan){.tolerance = tolerance},
                                  .direction = unit > 0 ? 1 : -1,
                                  .extra = cart};
    lane_step step = {.unit = unit, .stalls = switching->stalls};
    for (unsigned j = 0; j < LANE_JOINTS; j++) {
        step.halted[j] = LANE_MASK((unsigned)switching->halted >> j & 1U);
    }
    lane_impact impact = {0};
    dpi_land_scalar(&own, &request, &step, (const double *)attempt->dense, UINT64_MAX, end,
                    &impact);
    memcpy(impulse, impact.impulse, sizeof impact.impulse);
}

void dpi_respect_rows(const dpi_model *model, dpi_state *state) {
    const lane_model own = lane_model_of(model, &model->coefficients, NULL);
    dpi_respect_stops_scalar(&own, UINT64_MAX, state);
}
