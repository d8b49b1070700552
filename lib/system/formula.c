/* Giving a system its formula. Only this file and snapshots link the parser. */
#include "base/exact.h"

#include "model/formula.h"
#include "system/system.h"

dp_status dp_set_formula(dp_system *system, const char *text) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_run *run = &system->run;
    DPI_NEED(&run->failure, text);
    dpi_formula compiled;
    dpi_parameters *parameters = &run->model.parameters;
    const bool has_cart = dpi_has_cart(&run->model);
    if (system->annex == NULL) { /* Neither a bad text nor an empty one needs the room. */
        DPI_TRY(dpi_compile_formula(text, has_cart, &compiled, NULL, &run->failure));
        if (compiled.is_empty) {
            return DP_OK;
        }
        DPI_TRY(dpi_reserve_annex(system));
    }
    const double variation = dpi_energy_variation(run);
    const bool had_potential = dpi_has_potential(&run->model);
    DPI_TRY(
        dpi_compile_formula(text, has_cart, &compiled, &system->annex->stored.room, &run->failure));
    if (compiled.is_empty && parameters->formula == NULL) {
        return DP_OK;
    }
    dpi_offer_every_method(system);
    system->annex->stored.formula = compiled;
    parameters->formula = compiled.is_empty ? NULL : &system->annex->stored.formula;
    parameters->calls = &dpi_formula_calls;
    memcpy(&parameters->value[DPI_PARAMETER_COUNT], compiled.initial, sizeof compiled.initial);
    memcpy(&run->state.y[4 + 2 * has_cart], compiled.state_start, sizeof compiled.state_start);
    run->step.stepper.load_rate = 0;
    DPI_TRY(dpi_derive_model(&run->model, &run->failure));
    if (had_potential || compiled.has_potential) {
        dpi_record_edit(run, variation);
    }
    return dpi_apply_settings(run, &run->settings);
}

dp_status dp_get_drive_period(const dp_system *system, double *period) {
    DPI_NEED_POINTERS(system != NULL && period != NULL);
    const double found = dpi_formula_period(&system->run.model);
    DPI_REQUIRE(system, !isnan(found) && system->run.model.traits.has_series, DP_ERROR_NO_SOLUTION,
                NULL, "the drive has no known period: %s",
                isnan(found) ? "the formula does not repeat, or not in a way that its text shows"
                             : "a force callback may depend on time in any way");
    *period = found;
    return DP_OK;
}
