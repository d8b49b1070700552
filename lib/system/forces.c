/* Attaching force callbacks. */
#include "base/exact.h"

#include "system/system.h"

static dp_status adopt_callback_count(dpi_run *run, int32_t count) {
    run->model.callback_count = count;
    (void)dpi_derive_model(&run->model, NULL);
    return dpi_apply_settings(run, &run->settings);
}

dp_status dp_add_force(dp_system *system, dp_force_fn force, void *user, int32_t *id) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_model *model = &system->run.model;
    const int32_t count = model->callback_count;
    DPI_NEED(&system->run.failure, force);
    if (count == DP_MAX_FORCES) {
        return DPI_REFUSE(system, DP_ERROR_CAPACITY, NULL,
                          "a system holds at most %d force callbacks", DP_MAX_FORCES);
    }
    dpi_offer_every_method(system);
    model->callback_id[count] = 0;
    model->callback[count] = (dpi_callback){force, user};
    const dp_status status = adopt_callback_count(&system->run, count + 1);
    if (status != DP_OK) {
        model->callback_count = count;
        (void)dpi_derive_model(model, NULL);
        return status;
    }
    model->callback_id[count] = dpi_new_id(system);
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
        if (model->callback_id[n] != id) {
            model->callback_id[kept] = model->callback_id[n];
            model->callback[kept++] = model->callback[n];
        }
    }
    if (kept == model->callback_count) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "id", "id = %d: there is no such force",
                          (int)id);
    }
    system->run.step.stepper.load_rate = 0;
    return adopt_callback_count(&system->run, kept);
}
