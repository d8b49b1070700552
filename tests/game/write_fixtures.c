/* Writes a snapshot of each method, taken mid-step, into the current folder. It prints, as a table,
 * what each system reported at that moment. */
#include "scenes.h"

#include <stdio.h>

static bool write_snapshot(const dp_system *system, const char *path) {
    const snapshot saved = snapshot_of(system);
    FILE *file = fopen(path, "wb");
    if (file == NULL || fwrite(saved.bytes, saved.size, 1, file) != 1 || fclose(file) != 0) {
        perror(path);
        return false;
    }
    return true;
}

static bool write_fixture(const char *name, const char *method, unsigned code, double t) {
    dp_system *system = new_scene(method, code, t);
    char path[64];
    snprintf(path, sizeof path, "%s.snapshot", name);
    const bool written = write_snapshot(system, path);
    dp_state state;
    dp_ledger ledger;
    dp_hit hit;
    uint64_t steps = 0;
    must(dp_get_method(system, &method));
    must(dp_get_state(system, &state));
    must(dp_get_ledger(system, &ledger));
    must(dp_get_hit(system, &hit));
    must(dp_get_count(system, DP_COUNT_STEPS, &steps));
    printf("%s,%s,%u,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%d,%.17g,%lu\n", path, method,
           code, t, state.theta1, state.theta2, state.omega1, state.omega2, ledger.dissipation,
           ledger.drive, ledger.callbacks, (int)hit.event, hit.t, (unsigned long)steps);
    dp_destroy(system);
    return written;
}

int main(void) {
    puts("file,method,code,t,theta1,theta2,omega1,omega2,dissipation,drive,callbacks,event,event_t,"
         "steps");
    bool written = write_fixture("callbacks", "auto", SPRING | TURNING, 1.2345) &&
                   write_fixture("custom", NULL, HEUN | TURNING, 1.2345) &&
                   write_fixture("backward", "auto", NO_CODE, -1.2345);
    for (int32_t index = 1; written && dp_method_name(index) != NULL; index++) {
        written = write_fixture(dp_method_name(index), dp_method_name(index), NO_CODE, 1.2345);
    }
    dp_system *loaded = new_loaded_scene("auto", 1.2345);
    written = written && write_snapshot(loaded, "loaded.snapshot");
    dp_destroy(loaded);
    return written ? 0 : 1;
}
