/* Writes the snapshots that hold what the latest release added, into the current folder. */
#include "scenes.h"

#include <stdio.h>

static bool write_scene(dp_system *system, const char *path) {
    const snapshot saved = snapshot_of(system);
    dp_destroy(system);
    FILE *file = fopen(path, "wb");
    if (file == NULL || fwrite(saved.bytes, saved.size, 1, file) != 1 || fclose(file) != 0) {
        perror(path);
        return false;
    }
    return true;
}

int main(void) {
    return !(write_scene(new_cart_scene("auto", 1.2345), "cart.snapshot") &&
             write_scene(new_carried_scene("auto", 1.2345), "carried.snapshot"));
}
