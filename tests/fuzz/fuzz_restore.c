/* A libFuzzer target for dp_restore. Each input is tried as it is, and then with its length and
 * checksum put right, so that mutations reach the fields. */
#include "../support/scenes.h"
#include "claims.h"

#include <stdlib.h>
#include <string.h>

/* The bytes get a block of their own size, so that reading past them is caught. */
static dp_status restore(dp_system *system, const snapshot *given) {
    uint8_t *bytes = malloc(given->size);
    require(bytes != NULL, "there is memory");
    memcpy(bytes, given->bytes, given->size);
    const snapshot before = snapshot_of(system);
    const dp_status status = dp_restore(system, given->size, bytes);
    free(bytes);
    if (status != DP_OK) {
        const snapshot after = snapshot_of(system);
        require(status == DP_ERROR_SNAPSHOT || status == DP_ERROR_UNSUPPORTED, "a known refusal");
        require(same_snapshots(&before, &after), "a refusal changes nothing");
    }
    return status;
}

/* Any of these calls may fail, but each must return. */
static void exercise(dp_system *system) {
    dp_reactions reactions;
    dp_state poses[2];
    must(dp_set_option(system, DP_OPTION_BUDGET, 3));
    must(dp_set_option(system, DP_OPTION_EVENT_RESOLUTION, 0));
    const double frames[] = {1e-5, 0.1, -0.01};
    for (size_t n = 0; n < sizeof frames / sizeof frames[0]; n++) {
        (void)dp_get_reactions(system, &reactions);
        (void)dp_solve_tip(system, 1, 1, poses);
        (void)dp_advance_by(system, frames[n]);
        require_finite(system);
    }
    (void)dp_apply_impulse(system, 2, 1, 1, 1);
    (void)dp_step(system);
    require_finite(system);
}

static void try_snapshot(const snapshot *given) {
    /* Systems in mid-run, with each combination of callbacks that a seed may ask for. */
    static dp_system *receivers[CODE_COMBINATIONS];
    dp_system *system = new_system_with_code(NO_CODE);
    dp_status status = DP_ERROR_UNSUPPORTED;
    for (unsigned code = 0; code < CODE_COMBINATIONS && status == DP_ERROR_UNSUPPORTED; code++) {
        receivers[code] = receivers[code] != NULL ? receivers[code] : new_scene(NULL, code, 0.01);
        must(dp_copy(system, receivers[code]));
        status = restore(system, given);
    }
    if (status == DP_OK) {
        const snapshot again = snapshot_of(system);
        require(restore(system, &again) == DP_OK,
                "what was accepted saves as something acceptable");
        exercise(system);
    }
    dp_destroy(system);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || size > SNAPSHOT_CAPACITY) {
        return 0;
    }
    snapshot given = {.size = size};
    memcpy(given.bytes, data, size);
    try_snapshot(&given);
    if (size >= 20) {
        seal(&given);
        try_snapshot(&given);
    }
    return 0;
}
