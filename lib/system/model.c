/* Changing and reading the model of a system: its parameters and force callbacks. */
#include "base/exact.h"

#include "system/system.h"

static bool same_values(const dpi_parameters *a, const dpi_parameters *b) {
    for (int id = 0; id < DPI_SLOT_COUNT; id++) {
        if (a->value[id] != b->value[id]) {
            return false;
        }
    }
    return a->formula == b->formula;
}

static dp_status check_new_model(dpi_run *run, const dpi_parameters *before) {
    dpi_model *model = &run->model;
    DPI_TRY(dpi_derive_model(model, run->message));
    bool moved = false;
    for (int id = DP_MIN1; id <= DP_MAX2; id++) {
        moved = moved || model->parameters.value[id] != before->value[id];
    }
    return moved && !model->awaits_state
               ? dpi_check_stops(model, &run->state, DP_ERROR_PARAMETER, run->message)
               : DP_OK;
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
    const dp_status status = check_new_model(run, &before);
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
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "shape = %d: must be a DP_SHAPE_*",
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
        return DPI_REFUSE(system, DP_ERROR_NULL, "%s is NULL",
                          parameters == NULL ? "parameters" : "values");
    }
    dpi_parameters changed = system->run.model.parameters;
    DPI_TRY(dpi_check_parameter_ids(changed.formula, count, parameters, system->run.message));
    DPI_TRY(dpi_change_parameters(&changed, count, parameters, values, system->run.message));
    return dpi_adopt_parameters(system, &changed);
}

dp_status dp_get_parameter(const dp_system *system, int32_t parameter, double *value) {
    DPI_NEED_POINTERS(system != NULL && value != NULL);
    DPI_TRY_REPORTING(system, dpi_check_parameter_ids(system->run.model.parameters.formula, 1,
                                                      &parameter, cause));
    *value = system->run.model.parameters.value[dpi_slot_of(parameter)];
    return DP_OK;
}

static dp_status adopt_callback_count(dpi_run *run, int32_t count) {
    run->model.callback_count = count;
    (void)dpi_derive_model(&run->model, NULL);
    return dpi_apply_settings(run, &run->settings);
}

dp_status dp_add_force(dp_system *system, dp_force_fn force, void *user, int32_t *id) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_model *model = &system->run.model;
    const int32_t count = model->callback_count;
    DPI_NEED(system->run.message, force);
    if (count == DP_MAX_FORCES) {
        return DPI_REFUSE(system, DP_ERROR_CAPACITY, "a system holds at most %d force callbacks",
                          DP_MAX_FORCES);
    }
    model->callback[count] = (dpi_callback){force, user, 0};
    const dp_status status = adopt_callback_count(&system->run, count + 1);
    if (status != DP_OK) {
        model->callback_count = count;
        (void)dpi_derive_model(model, NULL);
        return status;
    }
    model->callback[count].id = dpi_new_id(system);
    if (id != NULL) {
        *id = system->last_id;
    }
    return DP_OK;
}

dp_status dp_remove_force(dp_system *system, int32_t id) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_model *model = &system->run.model;
    int32_t kept = 0;
    for (int32_t n = 0; n < model->callback_count; n++) {
        if (model->callback[n].id != id) {
            model->callback[kept++] = model->callback[n];
        }
    }
    if (kept == model->callback_count) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "id = %d: there is no such force", (int)id);
    }
    system->run.step.stepper.callback_rate = 0;
    return adopt_callback_count(&system->run, kept);
}
