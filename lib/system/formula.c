/* Giving a system its formula, and finding parameters by name. */
#include "base/exact.h"

#include "system/system.h"

dp_status dp_set_formula(dp_system *system, const char *text) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_run *run = &system->run;
    DPI_NEED(run->message, text);
    dpi_formula compiled;
    DPI_TRY(dpi_compile_formula(text, &compiled, run->message));
    dpi_parameters *parameters = &run->model.parameters;
    if (compiled.is_empty && parameters->formula == NULL) {
        return DP_OK;
    }
    dpi_copy_formula(system->formula, &compiled);
    parameters->formula = compiled.is_empty ? NULL : system->formula;
    memcpy(&parameters->value[DPI_PARAMETER_COUNT], compiled.initial, sizeof compiled.initial);
    run->step.stepper.callback_rate = 0;
    DPI_TRY(dpi_derive_model(&run->model, run->message));
    return dpi_apply_settings(run, &run->settings);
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
