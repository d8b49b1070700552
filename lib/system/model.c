/* Changing and reading the model of a system: its parameters and force callbacks. */
#include "base/exact.h"

#include "model/formula.h"
#include "model/joints_lanes.h"
#include "system/system.h"

static bool same_values(const dpi_parameters *a, const dpi_parameters *b) {
    for (int id = 0; id < DPI_SLOT_COUNT; id++) {
        if (a->value[id] != b->value[id]) {
            return false;
        }
    }
    return a->formula == b->formula;
}

static bool has_moved_a_stop(const double *p, const double *before) {
    bool moved = isinf(p[DP_CART_MASS]) != isinf(before[DP_CART_MASS]);
    for (int j = 0; j < LANE_JOINTS; j++) {
        const int low = lane_of_joint(DP_MIN1, j);
        const int high = lane_of_joint(DP_MAX1, j);
        moved = moved || p[low] != before[low] || p[high] != before[high];
    }
    return moved;
}

/* A cart has come or gone. It starts at 0, and the formula's states move along the row. */
static void rearrange_row(const dpi_model *model, dpi_state *state) {
    const bool has_cart = dpi_has_cart(model);
    memmove(&state->y[has_cart ? 6 : 4], &state->y[has_cart ? 4 : 6],
            DP_MAX_FORMULA_STATES * sizeof(double));
    if (has_cart) {
        state->y[DPI_CART_X] = state->y[DPI_CART_V] = 0;
    }
}

static dp_status make_room_for_cart(dp_system *system) {
    const dpi_parameters *parameters = &system->run.model.parameters;
    if (system->allocator.allocate == NULL) { /* It is a member's copy, which shares its formula. */
        return dpi_refuse_other_width(&system->run.model, &system->run.failure);
    }
    DPI_TRY(dpi_reserve_annex(system));
    dpi_stored_formula *stored = &system->annex->stored;
    return parameters->formula == NULL
               ? DP_OK
               : parameters->calls->recompile(dpi_has_cart(&system->run.model), &stored->formula,
                                              &stored->room, &system->run.failure);
}

/* Derives the model, and fits the state and the formula to it. A failure leaves those two alone. */
static dp_status adopt_model(dp_system *system, const dpi_parameters *before) {
    dpi_run *run = &system->run;
    dpi_model *model = &run->model;
    const bool had_cart = dpi_has_cart(model);
    DPI_TRY(dpi_derive_model(model, &run->failure));
    if (!has_moved_a_stop(model->parameters.value, before->value)) {
        return DP_OK;
    }
    dpi_state state = run->state;
    if (dpi_has_cart(model) != had_cart) {
        rearrange_row(model, &state);
    }
    DPI_TRY(model->awaits_state
                ? DP_OK
                : dpi_check_stops(model, &state, DP_ERROR_PARAMETER, &run->failure));
    if (dpi_has_cart(model) != had_cart) {
        DPI_TRY(make_room_for_cart(system));
        run->state = state;
        return dpi_derive_model(model, &run->failure);
    }
    return DP_OK;
}

dp_status dpi_adopt_parameters(dp_system *system, const dpi_parameters *parameters) {
    dpi_run *run = &system->run;
    dpi_model *model = &run->model;
    /* A frame loop sets its inputs whether or not they changed. That should not alter the run. */
    if (same_values(parameters, &model->parameters)) {
        model->parameters.shape = parameters->shape;
        return DP_OK;
    }
    const dpi_parameters before = model->parameters;
    const unsigned terms = model->terms;
    const double variation = dpi_energy_variation(run);
    model->parameters = *parameters;
    const dp_status status = adopt_model(system, &before);
    if (status != DP_OK) {
        model->parameters = before;
        (void)dpi_derive_model(model, NULL);
        return status;
    }
    dpi_record_edit(run, variation);
    dpi_restart(&run->step);
    return terms != model->terms ? dpi_apply_settings(run, &run->settings) : DP_OK;
}

dp_status dp_set_shape(dp_system *system, int32_t shape) {
    DPI_TRY(dpi_check_changeable(system));
    if (shape < DP_SHAPE_POINT_MASSES || shape > DP_SHAPE_LINKS) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "shape", "shape = %d: must be a DP_SHAPE_*",
                          (int)shape);
    }
    dpi_parameters parameters = system->run.model.parameters;
    dpi_apply_shape(&parameters, shape);
    return dpi_adopt_parameters(system, &parameters);
}

dp_status dp_get_shape(const dp_system *system, int32_t *shape) {
    DPI_NEED_POINTERS(system != NULL && shape != NULL);
    *shape = system->run.model.parameters.shape;
    return DP_OK;
}

dp_status dp_set_parameter(dp_system *system, int32_t parameter, double value) {
    return dp_set_parameters(system, 1, &parameter, &value);
}

dp_status dp_set_parameters(dp_system *system, size_t count, const int32_t *parameters,
                            const double *values) {
    DPI_TRY(dpi_check_changeable(system));
    if (count > 0 && (parameters == NULL || values == NULL)) {
        return DPI_REFUSE(system, DP_ERROR_NULL, parameters == NULL ? "parameters" : "values",
                          "%s is NULL", parameters == NULL ? "parameters" : "values");
    }
    dpi_parameters changed = system->run.model.parameters;
    DPI_TRY(dpi_check_parameter_ids(changed.formula, count, parameters, &system->run.failure));
    DPI_TRY(dpi_change_parameters(&changed, count, parameters, values, &system->run.failure));
    return dpi_adopt_parameters(system, &changed);
}

dp_status dp_get_parameter(const dp_system *system, int32_t parameter, double *value) {
    DPI_NEED_POINTERS(system != NULL && value != NULL);
    DPI_TRY_REPORTING(system, dpi_check_parameter_ids(system->run.model.parameters.formula, 1,
                                                      &parameter, cause));
    *value = system->run.model.parameters.value[dpi_slot_of(parameter)];
    return DP_OK;
}

dp_status dp_get_formula(const dp_system *system, const char **text) {
    DPI_NEED_POINTERS(system != NULL && text != NULL);
    const dpi_formula *formula = system->run.model.parameters.formula;
    *text = formula != NULL ? formula->text : "";
    return DP_OK;
}

dp_status dp_get_formula_parameter(const dp_system *system, int32_t index, const char **name) {
    DPI_NEED_POINTERS(system != NULL && name != NULL);
    *name = index >= 0 && index < DP_MAX_FORMULA_PARAMETERS
                ? dpi_describe_parameter(system->run.model.parameters.formula,
                                         DP_FORMULA_PARAMETER + index)
                      .name
                : NULL;
    return DP_OK;
}

dp_status dp_find_parameter(const dp_system *system, const char *name, int32_t *parameter) {
    DPI_NEED_POINTERS(system != NULL && name != NULL && parameter != NULL);
    for (int32_t slot = 0; slot < DPI_SLOT_COUNT; slot++) {
        const char *known =
            dpi_describe_parameter(system->run.model.parameters.formula, dpi_id_of(slot)).name;
        if (known != NULL && strcmp(known, name) == 0) {
            *parameter = dpi_id_of(slot);
            return DP_OK;
        }
    }
    DPI_TRY_REPORTING(system,
                      DPI_FAIL(cause, DP_ERROR_ARGUMENT, "there is no parameter \"%.100s\"", name));
    return DP_OK;
}
