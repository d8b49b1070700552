#include "base/exact.h"

#include "base/memory.h"
#include "math/elementary.h"
#include "system/system.h"

#include <dpend/snapshot.h>

static void initialise(dp_system *system, const dp_allocator *allocator) {
    memset(system, 0, sizeof *system);
    const dpi_settings settings = dpi_default_settings();
    const dp_state start = {2 * DPI_PI / 3, -DPI_PI / 6, 0, 0};
    system->allocator = *allocator;
    dpi_clear_failure(&system->run.failure);
    system->run.step.stepper.instruction_set = dpi_best_instruction_set();
    system->run.step.stepper.repertoire = &dpi_taylor_only;
    system->run.model.parameters = dpi_default_parameters();
    (void)dpi_derive_model(&system->run.model, NULL);
    (void)dpi_apply_settings(&system->run, &settings);
    (void)dp_set_state(system, &start);
    system->run.model.awaits_state = true;
}

dp_status dp_create(const dp_allocator *allocator, dp_system **system, size_t message_size,
                    char *message) {
    if (system == NULL) {
        dpi_copy_text("system is NULL", message_size, message);
        return DP_ERROR_NULL;
    }
    const dp_allocator chosen = allocator != NULL ? *allocator : dpi_default_allocator();
    dp_failure cause;
    dpi_clear_failure(&cause);
    void *block = NULL;
    const dp_status status = dpi_allocate(&chosen, sizeof(dp_system), &block, &cause);
    *system = block;
    if (status == DP_OK) {
        initialise(block, &chosen);
    }
    dpi_copy_text(cause.text, message_size, message);
    return status;
}

dp_status dp_destroy(dp_system *system) {
    if (system != NULL) {
        DPI_TRY(dpi_check_changeable(system));
        if (system->annex != NULL) {
            system->allocator.release(system->annex, sizeof *system->annex, system->allocator.user);
        }
        system->allocator.release(system, sizeof(dp_system), system->allocator.user);
    }
    return DP_OK;
}

dp_status dpi_reserve_annex(dp_system *system) {
    if (system->annex == NULL) {
        void *block = NULL;
        DPI_TRY(
            dpi_allocate(&system->allocator, sizeof *system->annex, &block, &system->run.failure));
        system->annex = block;
        system->run.step.stepper.wide = memset(&system->annex->wide, 0, sizeof system->annex->wide);
    }
    return DP_OK;
}

dp_status dp_copy(dp_system *system, const dp_system *source) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_NEED(&system->run.failure, source);
    if (source->busy) {
        return DPI_REFUSE(system, DP_ERROR_BUSY, NULL,
                          "a callback may not copy the system that runs it");
    }
    const dpi_model *model = &source->run.model;
    DPI_TRY(model->parameters.formula != NULL || model->width > 4 ? dpi_reserve_annex(system)
                                                                  : DP_OK);
    dpi_wide_attempt *wide = system->run.step.stepper.wide;
    if (model->width > 4) {
        memmove(wide, source->run.step.stepper.wide, sizeof *wide);
    }
    memmove(&system->run, &source->run,
            offsetof(dpi_run, events.item) + (size_t)source->run.events.count * sizeof(dpi_event));
    system->run.step.stepper.wide = wide;
    system->last_id = source->last_id;
    const dpi_formula **formula = &system->run.model.parameters.formula;
    if (*formula != NULL) {
        dpi_copy_formula(&system->annex->stored, *formula);
        *formula = &system->annex->stored.formula;
    }
    return DP_OK;
}

static bool is_in_use(const dpi_run *run, int32_t id) {
    bool found = false;
    for (int32_t n = 0; n < run->model.callback_count; n++) {
        found = found || run->model.callback_id[n] == id;
    }
    for (int32_t n = 0; n < run->events.count; n++) {
        found = found || run->events.item[n].id == id;
    }
    return found;
}

int32_t dpi_new_id(dp_system *system) {
    do {
        system->last_id = system->last_id % INT32_MAX + 1;
    } while (is_in_use(&system->run, system->last_id));
    return system->last_id;
}
