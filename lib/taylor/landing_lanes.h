/* The jump at the end of a step: joints halt, and stops strike. One file for each layout of members
 * includes this once. */
#ifndef LANE_LANDING_H
#define LANE_LANDING_H

#include "taylor/switches_lanes.h"

void LANE_SHARED(dpi_land)(const lane_model *model, const lane_request *request,
                           const lane_step *step, const lane *dense, lane_bits landing,
                           lane_state *end, lane_impact *impact) {
    impact->struck = (lane_bits){0};
    if (!(model->terms & DPI_CONTACT_TERMS)) {
        return;
    }
    const lane_bits halted[2] = {landing & step->halted[0], landing & step->halted[1]};
    lane least[LANE_JOINTS];
    lane_least_rebounds(model, request->plan->tolerance, dense, request->extra, step->unit, least);
    lane_halt_joints(halted, end);
    if (model->cart != NULL) {
        lane_set_extra(landing & step->halted[LANE_CART], DPI_CART_V, lane_all(0), end);
    }
    lane_strike_stops(model->k, model->p, model->cart, request->direction, landing, least,
                      step->stalls, end, impact);
}

void LANE_SHARED(dpi_respect_stops)(const lane_model *model, lane_bits wanted, lane_state *state) {
    lane_impact impact;
    if (model->terms & DPI_CONTACT_TERMS) {
        lane_strike_stops(model->k, model->p, model->cart, 1, wanted, (const lane[LANE_JOINTS]){0},
                          lane_all(0), state, &impact);
    }
}

#endif
