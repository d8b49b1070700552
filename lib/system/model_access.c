/* Changing and reading the model of a system: its parameters and force callbacks. */
#include "base/exact.h"

#include "system/ledger.h"

static bool same_values(const dpi_parameters *a, const dpi_parameters *b) {
    for (int id = 0; id < DPI_PARAMETER_COUNT; id++) {
        if (a->value[id] != b->value[id]) {
            return false;
        }
    }
    return true;
}

static dp_status adopt_parameters(dp_system *system, const dpi_parameters *parameters) {
    dpi_model *model = &system->stepper.dynamics.model;
    /* A frame loop sets its inputs whether or not they changed. That should not alter the run. */
    if (same_values(parameters, &model->parameters)) {
        model->parameters.shape = parameters->shape;
        return DP_OK;
    }
    dpi_model changed = {.parameters = *parameters};
    DPI_TRY(dpi_derive_model(&changed, system->stepper.message));
    const double variation = dpi_energy_variation(system);
    *model = changed;
    dpi_record_edit(system, variation);
    dpi_restart(system);
    return DP_OK;
}

dp_status dp_set_shape(dp_system *system, int32_t shape) {
    DPI_TRY(dpi_check_changeable(system));
    if (shape < DP_SHAPE_POINT_MASSES || shape > DP_SHAPE_LINKS) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "shape = %d: must be a DP_SHAPE_*",
                          (int)shape);
    }
    dpi_parameters parameters = system->stepper.dynamics.model.parameters;
    dpi_apply_shape(&parameters, shape);
    return adopt_parameters(system, &parameters);
}

dp_status dp_get_shape(const dp_system *system, int32_t *shape) {
    if (system == NULL || shape == NULL) {
        return DP_ERROR_NULL;
    }
    *shape = system->stepper.dynamics.model.parameters.shape;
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
    dpi_parameters changed = system->stepper.dynamics.model.parameters;
    DPI_TRY(dpi_check_parameter_ids(count, parameters, system->stepper.message));
    DPI_TRY(dpi_change_parameters(&changed, count, parameters, values, system->stepper.message));
    return adopt_parameters(system, &changed);
}

dp_status dp_get_parameter(const dp_system *system, int32_t parameter, double *value) {
    if (system == NULL || value == NULL) {
        return DP_ERROR_NULL;
    }
    DPI_TRY(dpi_check_parameter_ids(1, &parameter, NULL));
    *value = system->stepper.dynamics.model.parameters.value[parameter];
    return DP_OK;
}

dp_status dp_add_force(dp_system *system, dp_force_fn force, void *user, int32_t *id) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_forces *forces = &system->stepper.dynamics.forces;
    if (force == NULL) {
        return DPI_REFUSE(system, DP_ERROR_NULL, "force is NULL");
    }
    if (forces->count == DP_MAX_FORCES) {
        return DPI_REFUSE(system, DP_ERROR_CAPACITY, "a system holds at most %d force callbacks",
                          DP_MAX_FORCES);
    }
    DPI_TRY(dpi_apply_settings(system, &system->settings, forces->count + 1));
    forces->item[forces->count++] = (dpi_force){force, user, dpi_new_id(system)};
    if (id != NULL) {
        *id = system->last_id;
    }
    return DP_OK;
}

dp_status dp_remove_force(dp_system *system, int32_t id) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_forces *forces = &system->stepper.dynamics.forces;
    int32_t kept = 0;
    for (int32_t n = 0; n < forces->count; n++) {
        if (forces->item[n].id != id) {
            forces->item[kept++] = forces->item[n];
        }
    }
    if (kept == forces->count) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "id = %d: there is no such force", (int)id);
    }
    forces->count = kept;
    system->stepper.callback_rate = 0;
    return dpi_apply_settings(system, &system->settings, kept);
}
