#include "base/exact.h"

#include "model/formula.h"

#include "base/failure.h"
#include "formula/jumps_lanes.h"
#include "formula/trust_lanes.h"
#include "model/diagnosis.h"

/* Room for the values of a tape's nodes, and for as many again. */
typedef double value_pool[2 * DPI_MAX_NODES];

static lane_faults evaluate_at(const dpi_model *model, const dpi_tape *tape, lane_switch_rule rule,
                               double t, const dpi_state *state, const dpi_pose *pose,
                               value_pool value) {
    double input[DPI_INPUT_COUNT];
    input[DPI_TIME] = t;
    dpi_public_row(model, state, &input[DPI_THETA1]);
    for (int i = 0; i < 2; i++) {
        if (pose != NULL) {
            input[DPI_SIN1 + i] = pose->sin[i];
            input[DPI_COS1 + i] = pose->cos[i];
        } else {
            lane_sincos(state->y[i], 0, &input[DPI_SIN1 + i], &input[DPI_COS1 + i]);
        }
    }
    lane_complete_inputs(input);
    return lane_evaluate(tape, model->parameters.value, input, rule, UINT64_MAX, value,
                         &value[DPI_MAX_NODES]);
}

static dp_status explain(const dpi_model *model, const dpi_tape *tape, double fault, double t,
                         dp_failure *failure) {
    return fault == 0 ? DP_OK
                      : dpi_explain_fault(model->parameters.formula, tape, (int)fault, t, failure);
}

static dp_status add_loads(const dpi_model *model, const dpi_branch *branch, double t,
                           const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                           dp_failure *failure) {
    const dpi_tape *tape = dpi_tape_of(model);
    const int switch_end = tape->switches ? tape->written_end : 0;
    value_pool value;
    for (int n = tape->leaf_end, s = 0; n < switch_end && branch != NULL; n++) {
        value[n] = lane_is_watched(tape, &tape->node[n]) ? branch->side[s++] : 0;
    }
    const lane_faults faults = evaluate_at(
        model, tape, branch != NULL && tape->is_checked ? LANE_SWITCHES_FIXED : LANE_SWITCHES_FREE,
        t, state, pose, value);
    if (faults.fatal != 0) {
        loads->smooth.torque[0] = NAN;
        memset(loads->extra_rate, 0, sizeof loads->extra_rate);
        return branch != NULL && branch->may_retry ? DP_OK
                                                   : explain(model, tape, faults.fatal, t, failure);
    }
    for (int n = tape->leaf_end, s = 0; n < switch_end; n++) {
        const dpi_node *node = &tape->node[n];
        if (lane_is_watched(tape, node)) {
            double edge[2];
            const double side = branch != NULL ? branch->side[s] : value[n];
            lane_find_edges(node, side, edge);
            const double a = value[node->a];
            loads->branch.side[s++] = side;
            /* One that lies on its edge has not left it, and must not hide the others' margins. */
            const double margin = lane_min(a - edge[0], edge[1] - a);
            loads->margin = margin == 0 ? loads->margin : lane_min(loads->margin, margin);
        }
    }
    for (int i = 0; i < 2; i++) {
        loads->smooth.torque[i] += value[tape->output[DPI_Q1 + i]];
        loads->smooth.force_x[i] += value[tape->output[DPI_FX1 + i]];
        loads->smooth.force_y[i] += value[tape->output[DPI_FY1 + i]];
    }
    for (int v = 0; v < tape->extra; v++) {
        loads->extra_rate[v] = value[tape->output[DPI_EXTRA_RATE + v]];
    }
    loads->smooth.torque[2] += dpi_has_cart(model) ? loads->extra_rate[1] : 0;
    return DP_OK;
}

static dp_status find_power(const dpi_model *model, double t, const dpi_state *state, double *power,
                            dp_failure *failure) {
    const dpi_tape *tape = dpi_tape_of(model);
    value_pool value;
    const lane_faults faults = evaluate_at(model, tape, LANE_SWITCHES_FREE, t, state, NULL, value);
    *power = 0;
    for (int i = 0; i < 2; i++) {
        *power += (value[tape->output[DPI_Q1 + i]] - value[tape->output[DPI_PULL1 + i]]) *
                  state->y[2 + i];
    }
    if (dpi_has_cart(model)) {
        *power += (value[tape->output[DPI_EXTRA_RATE + 1]] - value[tape->output[DPI_PULL_CART]]) *
                  state->y[DPI_CART_V];
    }
    return explain(model, tape, faults.fatal, t, failure);
}

/* Gives the variation's nodes their values, for a change of 1 in the variable v. */
static void vary_by(const dpi_tape *tape, int v, value_pool value) {
    for (int n = tape->motion_end; n < tape->varied_leaf_end; n++) {
        value[n] = tape->node[n].input == DPI_THETA1 + v;
    }
    (void)lane_compute(tape, tape->varied_leaf_end, tape->node_count, LANE_SWITCHES_FREE, value);
}

dp_status dpi_formula_slopes(const dpi_model *model, double t, const dpi_state *state,
                             double torque[2], double slope[2][4], dp_failure *failure) {
    DPI_TRY(dpi_check_varied_tape(model, failure));
    const dpi_tape *tape = &model->parameters.formula->varied;
    const dpi_coefficients *k = &model->coefficients;
    value_pool value;
    const lane_faults faults = evaluate_at(model, tape, LANE_SWITCHES_FREE, t, state, NULL, value);
    DPI_TRY(explain(model, tape, faults.fatal, t, failure));
    (void)lane_compute(tape, tape->written_end, tape->motion_end, LANE_SWITCHES_FREE, value);
    const double edge = lane_find_edge(tape, 0, 0, value);
    const double pace = lane_max(k->force_rate[0], lane_largest(&state->y[2]));
    for (int v = 0; v < 4; v++) {
        vary_by(tape, v, value);
        for (int i = 0; i < 2; i++) {
            torque[i] = value[tape->output[DPI_Q1 + i]];
            slope[i][v] = value[tape->node[tape->output[DPI_Q1 + i]].variation];
        }
        const double scale = lane_largest(k->inertia) * pace * (v < 2 ? pace : 1);
        const double shift = LANE_TINY_SHIFT * (v < 2 || pace == 0 ? 1 : pace);
        if (edge != 0 && !lane_has_derivative(tape, shift, scale, value, &value[DPI_MAX_NODES])) {
            return explain(model, tape, -edge, t, failure);
        }
        if (!isfinite(slope[0][v] + slope[1][v])) {
            return explain(model, tape, -lane_max(faults.infinite, tape->leaf_end), t, failure);
        }
    }
    return DP_OK;
}

static double find_potential(const dpi_model *model, const double angle[2], double cart_x,
                             double pull[2], double slope[2][4]) {
    const dpi_formula *formula = model->parameters.formula;
    const dpi_tape *tape = &formula->tape;
    value_pool value;
    dpi_state state = {.y[DPI_CART_X] = cart_x};
    lane_start_state((const double[4]){angle[0], angle[1], 0, 0}, &state);
    (void)evaluate_at(model, tape, LANE_SWITCHES_FREE, 0, &state, NULL, value);
    const double potential = value[tape->output[DPI_POTENTIAL]];
    for (int i = 0; i < 2 && pull != NULL; i++) {
        pull[i] = value[tape->output[DPI_PULL1 + i]];
    }
    tape = &formula->varied;
    if (slope != NULL && tape->node_count > 0) {
        (void)evaluate_at(model, tape, LANE_SWITCHES_FREE, 0, &state, NULL, value);
        (void)lane_compute(tape, tape->written_end, tape->motion_end, LANE_SWITCHES_FREE, value);
        for (int v = 0; v < 2; v++) {
            vary_by(tape, v, value);
            slope[0][v] = value[tape->node[tape->output[DPI_PULL1]].variation];
            slope[1][v] = value[tape->node[tape->output[DPI_PULL2]].variation];
        }
    }
    return potential;
}

/* The enclosures of the rule of trust, on ranges of the angles in place of a step. */
static double enclose_potential(const dpi_model *model, const double low[2], const double high[2]) {
    const dpi_tape *tape = dpi_tape_of(model);
    value_pool value;
    double highest[DPI_MAX_NODES];
    double *lowest = &value[DPI_MAX_NODES];
    dpi_state middle = {0};
    double y[4] = {0, 0, 0, 0};
    for (int i = 0; i < 2; i++) {
        y[i] = isfinite(low[i] + high[i]) ? 0.5 * (low[i] + high[i]) : 0;
    }
    lane_start_state(y, &middle);
    (void)evaluate_at(model, tape, LANE_SWITCHES_FREE, 0, &middle, NULL, value);
    for (int n = 0; n < tape->written_end; n++) {
        const dpi_node *node = &tape->node[n];
        const int b = dpi_second_operand(node);
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): every node has a value. */
        lowest[n] = highest[n] = value[n];
        if (node->input == DPI_THETA1 || node->input == DPI_THETA2) {
            lowest[n] = lane_max(low[node->input - DPI_THETA1], -1e100);
            highest[n] = lane_min(high[node->input - DPI_THETA1], 1e100);
        } else if (node->input == DPI_EXTRA_INPUT) {
            lowest[n] = -DPI_MAX_EXTRA;
            highest[n] = DPI_MAX_EXTRA;
        } else if (node->operation > DPI_INPUT) {
            const lane_range operand[2] = {
                {lowest[node->a], highest[node->a], value[node->a], 0, 0},
                {lowest[b], highest[b], value[b], 0, 0}};
            const lane_enclosure enclosure = lane_enclose(node, n, &operand[0], &operand[1], value);
            lowest[n] = enclosure.low;
            highest[n] = enclosure.high;
        }
    }
    const double least = lowest[tape->output[DPI_POTENTIAL]];
    return least > -1e50 ? least : -DBL_MAX;
}

const struct dpi_formula_calls dpi_formula_calls = {add_loads, find_power, find_potential,
                                                    enclose_potential, dpi_recompile_formula};
