/* Choosing a method of the caller's own, the formulation and the options. */
#include "base/exact.h"

#include "base/memory.h"

#include "system/system.h"

dp_status dp_get_method(const dp_system *system, const char **name) {
    DPI_NEED_POINTERS(system != NULL && name != NULL);
    *name = dpi_name_of_method(dpi_method_in_use(&system->run.settings, &system->run.model));
    return DP_OK;
}

static dp_status check_integrator(const dp_integrator *integrator, dp_failure *failure) {
    if (integrator->attempt == NULL) {
        return DPI_FAIL(failure, DP_ERROR_NULL, "integrator.attempt is NULL");
    }
    if (integrator->control < DP_CONTROL_FIXED_STEP ||
        integrator->control > DP_CONTROL_OWN_LENGTH) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "control",
                           "control = %d: must be a DP_CONTROL_*", (int)integrator->control);
    }
    if (integrator->variables < DP_VARIABLES_SELECTED ||
        integrator->variables > DP_VARIABLES_CANONICAL) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "variables",
                           "variables = %d: must be a DP_VARIABLES_*", (int)integrator->variables);
    }
    if (integrator->control == DP_CONTROL_ERROR_ESTIMATE && integrator->error_order < 1) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "error_order",
                           "error_order = %d: must be at least 1", (int)integrator->error_order);
    }
    if (integrator->takes_rows != 0 && integrator->takes_rows != 1) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "takes_rows",
                           "takes_rows = %d: must be 0 or 1", (int)integrator->takes_rows);
    }
    if (!(integrator->min_tolerance >= 0 && integrator->min_tolerance <= 1)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "min_tolerance",
                           "min_tolerance = %.15g: must be from 0 to 1", integrator->min_tolerance);
    }
    return DP_OK;
}

dp_status dp_set_integrator(dp_system *system, const dp_integrator *integrator, void *user) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_NEED(&system->run.failure, integrator);
    const size_t first_size = offsetof(dp_integrator, interpolate) + sizeof(dp_attempt_fn);
    dpi_settings settings = system->run.settings;
    settings.method = DPI_CUSTOM;
    settings.custom_user = user;
    DPI_TRY(dpi_read_sized(integrator, integrator->size, first_size, &settings.custom,
                           sizeof settings.custom, &system->run.failure));
    DPI_TRY(check_integrator(&settings.custom, &system->run.failure));
    return dpi_apply_settings(&system->run, &settings);
}

dp_status dp_set_formulation(dp_system *system, int32_t formulation) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_variables variables = DPI_RATES;
    DPI_TRY(dpi_variables_of(formulation, &variables, &system->run.failure));
    dpi_settings settings = system->run.settings;
    settings.formulation = formulation;
    return formulation == system->run.settings.formulation
               ? DP_OK
               : dpi_apply_settings(&system->run, &settings);
}

dp_status dp_get_formulation(const dp_system *system, int32_t *formulation) {
    DPI_NEED_POINTERS(system != NULL && formulation != NULL);
    *formulation = system->run.settings.formulation;
    return DP_OK;
}

dp_status dp_set_option(dp_system *system, int32_t option, double value) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_option(option, value, &system->run.failure));
    const bool shapes_steps = option == DP_OPTION_TOLERANCE || option == DP_OPTION_DT ||
                              option == DP_OPTION_DAMPING_FACTOR || option == DP_OPTION_MAX_STEP;
    if (!shapes_steps || value == system->run.settings.option[option]) {
        system->run.settings.option[option] = value;
        return DP_OK;
    }
    dpi_settings settings = system->run.settings;
    settings.option[option] = value;
    return dpi_apply_settings(&system->run, &settings);
}

dp_status dp_get_option(const dp_system *system, int32_t option, double *value) {
    DPI_NEED_POINTERS(system != NULL && value != NULL);
    DPI_REQUIRE(system, dp_option_name(option) != NULL, DP_ERROR_ARGUMENT, "option",
                "option = %d: there is no such id", (int)option);
    *value = system->run.settings.option[option];
    return DP_OK;
}
