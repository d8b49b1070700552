/* What examples/balance.c printed. The argument is the folder that holds balance.csv. */
#include "support.h"

static const char *folder;

TEST(the_optimal_gain_brings_the_pendulum_upright) {
    /* From SciPy's solve_continuous_are, with A and B of two unit rods derived separately. */
    static const double gain[4] = {-188.793644211, -63.0432369001, -65.2253358791, -27.1908395149};
    static const char *const columns[4] = {"tilt1", "tilt2", "omega1", "omega2"};
    table rows;
    table_open(&rows, folder, "balance.csv");
    double t = 0;
    double distance = 0;
    while (table_next(&rows)) {
        double torque = 0;
        t = table_number(&rows, "t");
        distance = 0;
        for (int v = 0; v < 4; v++) {
            torque -= gain[v] * table_number(&rows, columns[v]);
            distance = hypot(distance, table_number(&rows, columns[v]));
        }
        set_context("t = %g", t);
        assert_close(table_number(&rows, "torque2"), torque, 1e-6 * distance);
        assert_close(table_number(&rows, "tilt1"), 0, 0.5);
        assert_true(t > 0 || distance > 0.02);
    }
    assert_close(t, 6, 0);
    assert_at_most(distance, 1e-5);
}

int main(int argc, char **argv) {
    folder = argc > 1 ? argv[1] : ".";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_optimal_gain_brings_the_pendulum_upright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
