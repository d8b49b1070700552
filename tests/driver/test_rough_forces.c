/* Callbacks whose forces are brief, jump, or read a clock with few digits. */
#include "fixtures.h"

static int32_t pulse(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state;
    const double *window = user;
    load->q1 = t > window[0] && t < window[1] ? 1 : 0;
    return 0;
}

static dp_system *new_resting_system(double gravity) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_GRAVITY, gravity));
    start_from(system, (dp_state){0, 0, 0, 0});
    return system;
}

/* The same pulse as a motor torque that is switched by hand. */
static dp_state after_switched_pulse(double gravity, const double window[2], double end) {
    dp_system *system = new_resting_system(gravity);
    for (int edge = 0; edge < 2; edge++) {
        assert_ok(dp_advance_to(system, window[edge]));
        assert_ok(dp_set_parameter(system, DP_TORQUE1, edge == 0));
    }
    const dp_state state = state_after(system, end);
    dp_destroy(system);
    return state;
}

TEST(a_tenth_of_a_second_is_found_anywhere_in_ten) {
    for (int n = 0; n < 200; n++) {
        const double gravity = n % 2 == 0 ? G : 0;
        double window[2] = {0.0493 * n, 0.0493 * n + 0.1};
        set_context("gravity %g, from %g", gravity, window[0]);
        dp_system *system = new_resting_system(gravity);
        assert_ok(dp_add_force(system, pulse, window, NULL));
        assert_states_close(state_after(system, 10), after_switched_pulse(gravity, window, 10),
                            1e-10, 1e-10);
        dp_destroy(system);
    }
}

TEST(the_pulse_gives_its_known_state) {
    dp_system *system = new_resting_system(G);
    assert_ok(dp_add_force(system, pulse, (double[]){1.1, 1.2}, NULL));
    const dp_state right = {-0.007025086, 0.018912275, -0.047520391, 0.102478699};
    assert_states_close(state_after(system, 4), right, 1e-9, 1e-9);
    dp_destroy(system);
}

TEST(max_step_finds_a_shorter_pulse) {
    double window[2] = {2.3001, 2.3021};
    dp_system *system = new_resting_system(G);
    assert_ok(dp_add_force(system, pulse, window, NULL));
    assert_ok(dp_set_option(system, DP_OPTION_MAX_STEP, 1.5e-3));
    assert_states_close(state_after(system, 3), after_switched_pulse(G, window, 3), 1e-11, 1e-11);
    dp_destroy(system);
}

TEST(max_step_binds_every_method_and_an_ensemble) {
    for (int m = 0; m < METHOD_COUNT; m++) {
        dp_system *system = new_system_with(METHODS[m]);
        assert_ok(dp_set_option(system, DP_OPTION_MAX_STEP, 4e-4));
        dp_state end = state_now(system);
        const dp_members one = {.size = sizeof one, .count = 1, .starts = &end};
        assert_ok(dp_ensemble_advance(system, &one, 0.1, &end, NULL));
        assert_same_state(state_after(system, 0.1), end);
        assert_close(count_now(system, DP_COUNT_STEPS), 250, 1);
        dp_destroy(system);
    }
}

static int32_t drive(double t, const dp_state *state, dp_load *load, void *start) {
    (void)state;
    load->q1 = sin(3 * (t - *(const double *)start));
    return 0;
}

TEST(a_drive_on_a_large_clock_costs_what_it_does_at_zero) {
    double starts[] = {0, 1e3, 1e6, 1.7e9};
    double steps = 0;
    for (size_t n = 0; n < COUNT_OF(starts); n++) {
        set_context("from t = %g", starts[n]);
        dp_system *system = new_system();
        start_from(system, (dp_state){1, 0.5, 0, 0});
        assert_ok(dp_set_time(system, starts[n]));
        assert_ok(dp_add_force(system, drive, &starts[n], NULL));
        assert_close(state_after(system, starts[n] + 4).theta1, -0.918507, 1e-6);
        steps = n == 0 ? count_now(system, DP_COUNT_STEPS) : steps;
        assert_close(count_now(system, DP_COUNT_STEPS), steps, steps / 2);
        dp_destroy(system);
    }
}

static int32_t coulomb(double t, const dp_state *state, dp_load *load, void *joint) {
    (void)t;
    const bool elbow = *(const int *)joint == 1;
    const double rate = elbow ? state->omega2 - state->omega1 : state->omega1;
    const double torque = -2.0 * ((rate > 0) - (rate < 0));
    load->q1 = elbow ? -torque : torque;
    load->q2 = elbow ? torque : 0;
    return 0;
}

TEST(friction_that_would_stick_is_named_within_a_few_thousand_steps) {
    for (int trial = 0; trial < 8; trial++) {
        int joint = trial % 2;
        dp_system *system = new_system();
        assert_ok(dp_set_option(system, DP_OPTION_TOLERANCE, trial % 4 < 2 ? 2.2e-16 : 1e-9));
        assert_ok(dp_set_formulation(system, trial / 4));
        start_from(system, (dp_state){0.5, 0.5, 0, 0});
        assert_ok(dp_add_force(system, coulomb, &joint, NULL));
        set_context("trial %d", trial);
        assert_refused(system, dp_advance_to(system, 10), DP_ERROR_TOO_MANY_STEPS, "force jumps");
        assert_at_most(count_now(system, DP_COUNT_EVALUATIONS), 4e4);
        dp_destroy(system);
    }
}

static int32_t encoder_spring(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)user;
    load->q1 = -2e-3 * round(1000 * state->theta1) - 1e-3 * round(100 * state->omega1);
    return 0;
}

TEST(jumps_that_the_motion_passes_are_no_chatter) {
    dp_system *system = new_system();
    start_from(system, (dp_state){0.5, 0.5, 0, 0});
    assert_ok(dp_add_force(system, encoder_spring, NULL, NULL));
    assert_ok(dp_advance_to(system, 0.5));
    dp_destroy(system);
}

TEST(momenta_meet_the_tolerance_in_the_rates_of_a_light_link) {
    const double tolerances[] = {1e-5, 1e-7, 1e-9, 1e-11};
    for (size_t n = 0; n < COUNT_OF(tolerances); n++) {
        dp_system *systems[2] = {new_system(), new_system_with("dop853")};
        assert_ok(dp_set_formulation(systems[1], DP_HAMILTONIAN));
        assert_ok(dp_set_option(systems[1], DP_OPTION_TOLERANCE, tolerances[n]));
        for (int s = 0; s < 2; s++) {
            assert_ok(dp_set_parameters(systems[s], 2, (int32_t[]){DP_M1, DP_FRICTION1},
                                        (double[]){1e-4, 1}));
            start_from(systems[s], (dp_state){1, -1, 0, 0});
        }
        double worst = 0;
        double speed = 0;
        for (int frame = 1; frame <= 100; frame++) {
            const dp_state right = state_after(systems[0], 0.01 * frame);
            worst = fmax(worst, distance(state_after(systems[1], 0.01 * frame), right));
            speed = fmax(speed, fmax(fabs(right.omega1), fabs(right.omega2)));
        }
        assert_at_most(worst, 10 * tolerances[n] * speed);
        dp_destroy(systems[0]);
        dp_destroy(systems[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tenth_of_a_second_is_found_anywhere_in_ten),
        cmocka_unit_test(the_pulse_gives_its_known_state),
        cmocka_unit_test(max_step_finds_a_shorter_pulse),
        cmocka_unit_test(max_step_binds_every_method_and_an_ensemble),
        cmocka_unit_test(a_drive_on_a_large_clock_costs_what_it_does_at_zero),
        cmocka_unit_test(friction_that_would_stick_is_named_within_a_few_thousand_steps),
        cmocka_unit_test(jumps_that_the_motion_passes_are_no_chatter),
        cmocka_unit_test(momenta_meet_the_tolerance_in_the_rates_of_a_light_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
