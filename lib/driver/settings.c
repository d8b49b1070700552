#include "base/exact.h"

#include "driver/run.h"
#include "math/elementary.h"
#include "math/lane.h"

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
    [DP_OPTION_MAX_STEP] = {"max_step", INFINITY, 1e-60, INFINITY},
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

double dpi_fixed_step(const dpi_settings *settings) {
    return lane_min(settings->option[DP_OPTION_DT], settings->option[DP_OPTION_MAX_STEP]);
}

dpi_method dpi_method_in_use(const dpi_settings *settings, const dpi_model *model) {
    if (settings->method != DPI_AUTO) {
        return settings->method;
    }
    return model->traits.has_series ? DPI_TAYLOR : DPI_DOP853;
}

const char *dpi_name_of_method(dpi_method method) {
    return method == DPI_CUSTOM ? "custom" : dp_method_name(method);
}

static dpi_variables variables_in_use(const dp_integrator *integrator, const dpi_model *model,
                                      int32_t formulation) {
    if (model->terms & DPI_CONTACT_TERMS) {
        return DPI_RATES; /* Only they can hold a joint exactly still. */
    }
    if (integrator->variables == DP_VARIABLES_CANONICAL) {
        return DPI_CANONICAL;
    }
    return integrator->variables == DP_VARIABLES_SELECTED && formulation == DP_HAMILTONIAN
               ? DPI_MOMENTA
               : DPI_RATES;
}

dp_status dpi_apply_settings(dpi_run *run, const dpi_settings *settings) {
    const dpi_method method = dpi_method_in_use(settings, &run->model);
    const dp_integrator *integrator =
        method == DPI_CUSTOM ? &settings->custom : dpi_builtin_integrator(method);
    if (method == DPI_TAYLOR && !run->model.traits.has_series) {
        return DPI_FAIL(run->message, DP_ERROR_UNSUPPORTED,
                        "method taylor cannot expand a force callback: use auto or dop853");
    }
    const double factor = settings->option[DP_OPTION_DAMPING_FACTOR];
    if (factor != 1 && integrator->control != DP_CONTROL_FIXED_STEP) {
        return DPI_FAIL(run->message, DP_ERROR_UNSUPPORTED,
                        "damping_factor = %.15g needs a fixed-step method, and %s is adaptive. "
                        "Use drag instead: for point masses, drag_j = -ln(damping_factor) / dt * "
                        "m_j, which is %.6g * m_j at dt = %g",
                        factor, dpi_name_of_method(method),
                        -dpi_log(factor) / settings->option[DP_OPTION_DT],
                        settings->option[DP_OPTION_DT]);
    }
    const double tolerance = settings->option[DP_OPTION_TOLERANCE];
    run->integrator = *integrator;
    run->tolerance = tolerance > integrator->min_tolerance ? tolerance : integrator->min_tolerance;
    run->step.stepper.variables = variables_in_use(integrator, &run->model, settings->formulation);
    const dpi_tape *tape = dpi_tape_of(&run->model);
    run->step.stepper.taylor = dpi_plan_taylor(tolerance, settings->option[DP_OPTION_MAX_STEP],
                                               tape != NULL ? tape->order : DP_MAX_DEGREE);
    run->settings = *settings;
    dpi_restart(&run->step);
    return DP_OK;
}
