#include "base/exact.h"

#include "base/memory.h"
#include "math/elementary.h"
#include "system/system.h"

#include <dpend/snapshot.h>

/* The formula's room is left untouched until it is needed. */
typedef struct {
    dp_system system;
    dpi_formula formula;
} system_block;

static void initialise(system_block *block, const dp_allocator *allocator) {
    dp_system *system = memset(&block->system, 0, sizeof block->system);
    system->formula = &block->formula;
    const dpi_settings settings = dpi_default_settings();
    const dp_state start = {2 * DPI_PI / 3, -DPI_PI / 6, 0, 0};
    system->allocator = *allocator;
    system->run.step.stepper.instruction_set = dpi_best_instruction_set();
    system->run.model.parameters = dpi_default_parameters();
    (void)dpi_derive_model(&system->run.model, NULL);
    (void)dpi_apply_settings(&system->run, &settings);
    (void)dp_set_state(system, &start);
    system->run.model.awaits_state = true;
}

dp_status dp_create(const dp_allocator *allocator, dp_system **system, size_t message_size,
                    char *message) {
    if (system == NULL) {
        dpi_hand_over_message("system is NULL", message_size, message);
        return DP_ERROR_NULL;
    }
    const dp_allocator chosen = allocator != NULL ? *allocator : dpi_default_allocator();
    char cause[DP_MESSAGE_SIZE] = "";
    void *block = NULL;
    const dp_status status = dpi_allocate(&chosen, sizeof(system_block), &block, cause);
    *system = block;
    if (status == DP_OK) {
        initialise(block, &chosen);
    }
    dpi_hand_over_message(cause, message_size, message);
    return status;
}

dp_status dp_destroy(dp_system *system) {
    if (system != NULL) {
        DPI_TRY(dpi_check_changeable(system));
        system->allocator.release(system, sizeof(system_block), system->allocator.user);
    }
    return DP_OK;
}

dp_status dp_copy(dp_system *system, const dp_system *source) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_NEED(system->run.message, source);
    if (source->busy) {
        return DPI_REFUSE(system, DP_ERROR_BUSY, "a callback may not copy the system that runs it");
    }
    memmove(&system->run, &source->run,
            offsetof(dpi_run, events.item) + (size_t)source->run.events.count * sizeof(dpi_event));
    system->last_id = source->last_id;
    const dpi_formula **formula = &system->run.model.parameters.formula;
    if (*formula != NULL) {
        dpi_copy_formula(system->formula, *formula);
        *formula = system->formula;
    }
    return DP_OK;
}

const char *dp_get_message(const dp_system *system) {
    return system != NULL ? system->run.message : "system is NULL";
}

dp_status dp_set_reporter(dp_system *system, dp_report_fn reporter, void *user) {
    DPI_TRY(dpi_check_changeable(system));
    system->reporter = reporter;
    system->reporter_user = user;
    return DP_OK;
}

dp_status dpi_report(const dp_system *system, dp_status status, const char *cause) {
    if (status < 0 && system->reporter != NULL) {
        (void)system->reporter(cause[0] != '\0' ? cause : dp_status_text(status),
                               system->reporter_user);
    }
    return status;
}

static bool is_in_use(const dpi_run *run, int32_t id) {
    bool found = false;
    for (int32_t n = 0; n < run->model.callback_count; n++) {
        found = found || run->model.callback[n].id == id;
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
