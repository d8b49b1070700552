/* Choosing a built-in method, or the instructions that it runs on. */
#include "base/exact.h"

#include "system/system.h"

dp_status dp_set_method(dp_system *system, const char *name) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_NEED(&system->run.failure, name);
    dpi_offer_every_method(system);
    for (int32_t method = 0; method < DPI_METHOD_COUNT; method++) {
        if (strcmp(name, dp_method_name(method)) == 0) {
            dpi_settings settings = system->run.settings;
            settings.method = (dpi_method)method;
            return settings.method == system->run.settings.method
                       ? DP_OK
                       : dpi_apply_settings(&system->run, &settings);
        }
    }
    return DPI_REFUSE(
        system, DP_ERROR_ARGUMENT, "method",
        "method = \"%.100s\": must be auto, taylor, rk4, dop853, gauss2, gauss4 or gauss8", name);
}

dp_status dp_set_instruction_set(dp_system *system, const char *name) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_NEED(&system->run.failure, name);
    dpi_offer_every_method(system);
    const dpi_instruction_set best = dpi_best_instruction_set();
    for (int set = (int)best; set >= DPI_SCALAR; set--) {
        if (strcmp(name, "auto") == 0 ||
            strcmp(name, dpi_instruction_set_name((dpi_instruction_set)set)) == 0) {
            system->run.step.stepper.instruction_set = (dpi_instruction_set)set;
            return DP_OK;
        }
    }
    return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED, "instruction_set",
                      "instruction set \"%.100s\" is not available here, where the best is %s",
                      name, dpi_instruction_set_name(best));
}

dp_status dp_get_instruction_set(const dp_system *system, const char **name) {
    DPI_NEED_POINTERS(system != NULL && name != NULL);
    *name = dpi_instruction_set_name(system->run.step.stepper.instruction_set);
    return DP_OK;
}
