#include "base/exact.h"

#include "base/unbounded.h"
#include "driver/run.h"
#include "math/lane.h"

#include <math.h>
#include <stdio.h>

static const struct {
    const char *name;
    double initial;
    double lowest;
    double highest;
} option_table[DPI_OPTION_COUNT] = {
    [DP_OPTION_TOLERANCE] = {"tol", 2.2e-16, 2.2e-16, 1e-3},
    [DP_OPTION_DT] = {"dt", 0.001, 1e-60, DPI_MAX_TIME},
    [DP_OPTION_DAMPING_FACTOR] = {"damping_factor", 1, 1e-60, 1},
    [DP_OPTION_BUDGET] = {"budget", DPI_UNBOUNDED, 1, DPI_UNBOUNDED},
    [DP_OPTION_EVENT_RESOLUTION] = {"event_resolution", 0, 0, DPI_MAX_TIME},
    [DP_OPTION_CRAWL_LIMIT] = {"crawl_limit", 2e6, 0, DPI_UNBOUNDED},
    [DP_OPTION_MAX_STEP] = {"max_step", DPI_UNBOUNDED, 1e-60, DPI_UNBOUNDED},
};

const char *dp_option_name(int32_t option) {
    return option >= 0 && option < DPI_OPTION_COUNT ? option_table[option].name : NULL;
}

dpi_settings dpi_default_settings(void) {
    dpi_settings settings = {.method = DPI_AUTO, .formulation = DP_LAGRANGIAN};
    for (int option = 0; option < DPI_OPTION_COUNT; option++) {
        settings.option[option] = dpi_from_table(option_table[option].initial);
    }
    return settings;
}

dp_status dpi_check_option(int32_t option, double value, dp_failure *failure) {
    const char *name = dp_option_name(option);
    if (name == NULL) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "option", "option = %d: there is no such id",
                           (int)option);
    }
    const double highest = dpi_from_table(option_table[option].highest);
    if (!(value >= option_table[option].lowest && value <= highest)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, name, "%s = %.15g: must be from %g to %g",
                           name, value, option_table[option].lowest, highest);
    }
    if (option == DP_OPTION_BUDGET && value != floor(value)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "budget",
                           "budget = %.15g: must be a whole number", value);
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

const char *dp_method_name(int32_t index) {
    static const char *const names[DPI_METHOD_COUNT] = {"auto",   "taylor", "rk4",   "dop853",
                                                        "gauss2", "gauss4", "gauss8"};
    return index >= 0 && index < DPI_METHOD_COUNT ? names[index] : NULL;
}

const char *dpi_name_of_method(dpi_method method) {
    return method == DPI_CUSTOM ? "custom" : dp_method_name(method);
}

static dpi_variables variables_in_use(const dp_integrator *integrator, const dpi_model *model,
                                      int32_t formulation) {
    if (model->traits.has_rows) {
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
        method == DPI_CUSTOM ? &settings->custom : run->step.stepper.repertoire->method[method];
    if (method == DPI_TAYLOR && !run->model.traits.has_series) {
        return DPI_FAIL_ON(&run->failure, DP_ERROR_UNSUPPORTED, "method",
                           "method taylor cannot expand a force callback: use auto or dop853");
    }
    const double factor = settings->option[DP_OPTION_DAMPING_FACTOR];
    if (factor != 1 && integrator->control != DP_CONTROL_FIXED_STEP) {
        char why[64];
        (void)snprintf(why, sizeof why, "needs a fixed-step method, and %s is adaptive",
                       dpi_name_of_method(method));
        return dpi_refuse_damping_factor(factor, settings->option[DP_OPTION_DT], why,
                                         &run->failure);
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
