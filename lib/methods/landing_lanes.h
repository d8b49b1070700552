/* The end of a step across lanes, where the members that meet a switch halt or bounce. */
#ifndef LANE_LANDING_H
#define LANE_LANDING_H

#include "methods/loaded_lanes.h"
#include "model/impact_lanes.h"

/* The room for a formula that a kernel's stack frame has, in slots. */
enum {
    LANE_POOL = DPI_POOL_SLOTS(LANE_WIDTH),
    LANE_TANGENT_POOL = DPI_TANGENT_POOL_SLOTS(LANE_WIDTH)
};

DPI_INLINE lane_bits lane_has_failed(lane fault, const lane_step *step) {
    return LANE_MASK(fault != 0) | LANE_MASK(step->stalls >= (double)DPI_MOST_STALLS);
}

DPI_OUTLINE void lane_land(const lane_model *model, const lane_request *request,
                           const lane_step *step, const lane *dense, lane unit, lane_bits landing,
                           lane_state *end, lane_impact *impact) {
    const lane_bits halted[2] = {landing & step->halted[0], landing & step->halted[1]};
    lane faint[2];
    lane_faint_rebounds(model->k, request->plan->tolerance, dense, unit, faint);
    lane_halt_joints(halted, end);
    lane_strike_stops(model->k, model->p, request->direction, landing, faint,
                      LANE_MASK(step->stalls >= (double)DPI_JAMMED_STALLS), end, impact);
}

/* Moves the wanted elements of `state` to the end of their steps. */
DPI_INLINE void lane_finish_step(const lane_model *model, bool loaded, const lane_request *request,
                                 const lane_step *step, const lane *dense, lane unit,
                                 lane_state *state, lane_impact *impact) {
    lane change[LANE_VARIABLES];
    lane_state end;
    lane_dense_change(dense, step->order, step->length * lane_reciprocal_power(unit), change);
    lane_move_state(state, change, &end);
    impact->struck = (lane_bits){0};
    if (loaded && (model->terms & DPI_CONTACT_TERMS) && lane_any(step->switched)) {
        lane_land(model, request, step, dense, unit, step->switched, &end, impact);
    }
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        state->y[v] = lane_select(request->wanted, end.y[v], state->y[v]);
        state->carry[v] = lane_select(request->wanted, end.carry[v], state->carry[v]);
    }
    LANE_FOR_LINKS (i) {
        state->turns[i] = lane_select(request->wanted, end.turns[i], state->turns[i]);
    }
}

#endif
