/* Choosing the method, the formulation and the options. */
#include "base/exact.h"

#include "base/memory.h"
#include "math/elementary.h"
#include "system/system.h"

#include <math.h>

static const struct {
    const char *name;
    double initial;
    double lowest;
    double highest;
} option_table[DPI_OPTION_COUNT] = {
    [DP_OPTION_TOLERANCE] = {"tol", 2.2e-16, 2.2e-16, 1e-3},
    [DP_OPTION_DT] = {"dt", 0.001, 1e-60, DPI_MAX_TIME},
    [DP_OPTION_DAMPING_FACTOR] = {"damping_factor", 1, 1e-60, 1},
    [DP_OPTION_BUDGET] = {"budget", INFINITY, 1, INFINITY},
    [DP_OPTION_EVENT_RESOLUTION] = {"event_resolution", 0, 0, DPI_MAX_TIME},
    [DP_OPTION_CRAWL_LIMIT] = {"crawl_limit", 2e6, 0, INFINITY},
};

const char *dp_option_name(int32_t option) {
    return option >= 0 && option < DPI_OPTION_COUNT ? option_table[option].name : NULL;
}

dpi_settings dpi_default_settings(void) {
    dpi_settings settings = {.method = DPI_AUTO, .formulation = DP_LAGRANGIAN};
    for (int option = 0; option < DPI_OPTION_COUNT; option++) {
        settings.option[option] = option_table[option].initial;
    }
    return settings;
}

dp_status dpi_check_option(int32_t option, double value, char *message) {
    const char *name = dp_option_name(option);
    if (name == NULL) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT, "option = %d: there is no such id",
                        (int)option);
    }
    if (!(value >= option_table[option].lowest && value <= option_table[option].highest)) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT, "%s = %.15g: must be from %g to %g", name,
                        value, option_table[option].lowest, option_table[option].highest);
    }
    if (option == DP_OPTION_BUDGET && value != floor(value)) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT, "budget = %.15g: must be a whole number",
                        value);
    }
    return DP_OK;
}

dpi_method dpi_method_in_use(const dpi_settings *settings, int32_t force_count) {
    if (settings->method != DPI_AUTO) {
        return settings->method;
    }
    return force_count > 0 ? DPI_DOP853 : DPI_TAYLOR;
}

static const char *name_of_method(dpi_method method) {
    return method == DPI_CUSTOM ? "custom" : dp_method_name(method);
}

static dpi_variables variables_in_use(const dp_integrator *integrator, int32_t formulation) {
    if (integrator->variables == DP_VARIABLES_CANONICAL) {
        return DPI_CANONICAL;
    }
    return integrator->variables == DP_VARIABLES_SELECTED && formulation == DP_HAMILTONIAN
               ? DPI_MOMENTA
               : DPI_RATES;
}

dp_status dpi_apply_settings(dp_system *system, const dpi_settings *settings, int32_t force_count) {
    const dpi_method method = dpi_method_in_use(settings, force_count);
    const dp_integrator *integrator =
        method == DPI_CUSTOM ? &settings->custom : dpi_builtin_integrator(method);
    if (method == DPI_TAYLOR && force_count > 0) {
        return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED,
                          "method taylor cannot expand a force callback: use auto or dop853");
    }
    const double factor = settings->option[DP_OPTION_DAMPING_FACTOR];
    if (factor != 1 && integrator->control != DP_CONTROL_FIXED_STEP) {
        return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED,
                          "damping_factor = %.15g needs a fixed-step method, and %s is adaptive. "
                          "Use drag instead: for point masses, drag_j = -ln(damping_factor) / dt * "
                          "m_j, which is %.6g * m_j at dt = %g",
                          factor, name_of_method(method),
                          -dpi_log(factor) / settings->option[DP_OPTION_DT],
                          settings->option[DP_OPTION_DT]);
    }
    const double tolerance = settings->option[DP_OPTION_TOLERANCE];
    system->integrator = *integrator;
    system->tolerance =
        tolerance > integrator->min_tolerance ? tolerance : integrator->min_tolerance;
    system->stepper.variables = variables_in_use(integrator, settings->formulation);
    system->stepper.taylor = dpi_plan_taylor(tolerance);
    system->settings = *settings;
    dpi_restart(system);
    return DP_OK;
}

static dp_status change_settings(dp_system *system, const dpi_settings *settings) {
    return dpi_apply_settings(system, settings, system->stepper.dynamics.forces.count);
}

dp_status dp_set_method(dp_system *system, const char *name) {
    DPI_TRY(dpi_check_changeable(system));
    if (name == NULL) {
        return DPI_REFUSE(system, DP_ERROR_NULL, "the method's name is NULL");
    }
    for (int32_t method = 0; method < DPI_METHOD_COUNT; method++) {
        if (strcmp(name, dp_method_name(method)) == 0) {
            dpi_settings settings = system->settings;
            settings.method = (dpi_method)method;
            return settings.method == system->settings.method ? DP_OK
                                                              : change_settings(system, &settings);
        }
    }
    return DPI_REFUSE(
        system, DP_ERROR_ARGUMENT,
        "method = \"%.100s\": must be auto, taylor, rk4, dop853, gauss2, gauss4 or gauss8", name);
}

dp_status dp_get_method(const dp_system *system, const char **name) {
    if (system == NULL || name == NULL) {
        return DP_ERROR_NULL;
    }
    *name =
        name_of_method(dpi_method_in_use(&system->settings, system->stepper.dynamics.forces.count));
    return DP_OK;
}

static dp_status check_integrator(const dp_integrator *integrator, char *message) {
    if (integrator->attempt == NULL) {
        return DPI_FAIL(message, DP_ERROR_NULL, "integrator.attempt is NULL");
    }
    if (integrator->control < DP_CONTROL_FIXED_STEP ||
        integrator->control > DP_CONTROL_OWN_LENGTH) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT, "control = %d: must be a DP_CONTROL_*",
                        (int)integrator->control);
    }
    if (integrator->variables < DP_VARIABLES_SELECTED ||
        integrator->variables > DP_VARIABLES_CANONICAL) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT, "variables = %d: must be a DP_VARIABLES_*",
                        (int)integrator->variables);
    }
    if (integrator->control == DP_CONTROL_ERROR_ESTIMATE && integrator->error_order < 1) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT, "error_order = %d: must be at least 1",
                        (int)integrator->error_order);
    }
    if (!(integrator->min_tolerance >= 0 && integrator->min_tolerance <= 1)) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT, "min_tolerance = %.15g: must be from 0 to 1",
                        integrator->min_tolerance);
    }
    return DP_OK;
}

dp_status dp_set_integrator(dp_system *system, const dp_integrator *integrator, void *user) {
    DPI_TRY(dpi_check_changeable(system));
    if (integrator == NULL) {
        return DPI_REFUSE(system, DP_ERROR_NULL, "integrator is NULL");
    }
    const size_t first_size = offsetof(dp_integrator, interpolate) + sizeof(dp_attempt_fn);
    dpi_settings settings = system->settings;
    settings.method = DPI_CUSTOM;
    settings.custom_user = user;
    DPI_TRY(dpi_read_sized(integrator, integrator->size, first_size, &settings.custom,
                           sizeof settings.custom, system->stepper.message));
    DPI_TRY(check_integrator(&settings.custom, system->stepper.message));
    return change_settings(system, &settings);
}

dp_status dp_set_formulation(dp_system *system, int32_t formulation) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_variables variables = DPI_RATES;
    DPI_TRY(dpi_variables_of(formulation, &variables, system->stepper.message));
    dpi_settings settings = system->settings;
    settings.formulation = formulation;
    return formulation == system->settings.formulation ? DP_OK : change_settings(system, &settings);
}

dp_status dp_get_formulation(const dp_system *system, int32_t *formulation) {
    if (system == NULL || formulation == NULL) {
        return DP_ERROR_NULL;
    }
    *formulation = system->settings.formulation;
    return DP_OK;
}

dp_status dp_set_option(dp_system *system, int32_t option, double value) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_option(option, value, system->stepper.message));
    const bool shapes_steps = option == DP_OPTION_TOLERANCE || option == DP_OPTION_DT ||
                              option == DP_OPTION_DAMPING_FACTOR;
    if (!shapes_steps || value == system->settings.option[option]) {
        system->settings.option[option] = value;
        return DP_OK;
    }
    dpi_settings settings = system->settings;
    settings.option[option] = value;
    return change_settings(system, &settings);
}

dp_status dp_get_option(const dp_system *system, int32_t option, double *value) {
    if (system == NULL || value == NULL) {
        return DP_ERROR_NULL;
    }
    if (dp_option_name(option) == NULL) {
        return DP_ERROR_ARGUMENT;
    }
    *value = system->settings.option[option];
    return DP_OK;
}

dp_status dp_set_instruction_set(dp_system *system, const char *name) {
    DPI_TRY(dpi_check_changeable(system));
    if (name == NULL) {
        return DPI_REFUSE(system, DP_ERROR_NULL, "the instruction set's name is NULL");
    }
    const dpi_instruction_set best = dpi_best_instruction_set();
    for (int set = (int)best; set >= DPI_SCALAR; set--) {
        if (strcmp(name, "auto") == 0 ||
            strcmp(name, dpi_instruction_set_name((dpi_instruction_set)set)) == 0) {
            system->stepper.instruction_set = (dpi_instruction_set)set;
            return DP_OK;
        }
    }
    return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED,
                      "instruction set \"%.100s\" is not available here, where the best is %s",
                      name, dpi_instruction_set_name(best));
}

dp_status dp_get_instruction_set(const dp_system *system, const char **name) {
    if (system == NULL || name == NULL) {
        return DP_ERROR_NULL;
    }
    *name = dpi_instruction_set_name(system->stepper.instruction_set);
    return DP_OK;
}
