/* Prints the bytes of the states that test.gd must reach too, as JSON. */
#include <dpend/dpend.h>

#include <stdio.h>

static int print_run(const char *name, size_t surface_count, const char *ending) {
    const dp_surface floor = {
        .y = -90, .normal_y = 1, .restitution = 0.5, .friction = 0.25, .radius = 12};
    const int32_t ids[] = {DP_L1, DP_L2, DP_GRAVITY, DP_M2, DP_MIN2, DP_MAX2};
    dp_system *system = NULL;
    dp_state state = {1.5, 2, 0, 0};
    int failed = dp_create(NULL, &system, 0, NULL) ||
                 dp_set_formula(system, "gust = 64; tip_fx = gust*sin(2*t)") ||
                 dp_set_parameters(system, 6, ids, (const double[]){60, 60, 980, 2, -2, 2}) ||
                 dp_set_state(system, &state);
    for (int frame = 0; frame < 600 && !failed; frame++) {
        failed = dp_carry_among(system, frame % 50 < 25 ? 2 : -2, 0, 0, 1.0 / 60, surface_count,
                                &floor, NULL, NULL);
    }
    failed = failed || dp_get_state(system, &state);
    printf("\"%s\": \"", name);
    for (size_t n = 0; n < sizeof state; n++) {
        printf("%02x", ((const unsigned char *)&state)[n]);
    }
    printf("\"%s", ending);
    dp_destroy(system);
    return failed;
}

int main(void) {
    printf("{");
    return print_run("free", 0, ", ") || print_run("floor", 1, "}\n");
}
