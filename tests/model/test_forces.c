/* Force callbacks. */
#include "fixtures.h"
#include "newton.h"

/* Drag, wind and the Lorentz force of the model at `user`, as Cartesian forces. */
static int32_t cartesian_forces(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    const double *model = user;
    const dp_points at = newton_points(model, *state);
    const double wind_x = model[DP_WIND_FORCE] * cos(model[DP_WIND_ANGLE]);
    const double wind_y = model[DP_WIND_FORCE] * sin(model[DP_WIND_ANGLE]);
    const double field1 = model[DP_CHARGE1] * model[DP_BZ];
    const double field2 = model[DP_CHARGE2] * model[DP_BZ];
    load->fx1 = wind_x - model[DP_DRAG1] * at.centre1.vx + field1 * at.centre1.vy;
    load->fy1 = wind_y - model[DP_DRAG1] * at.centre1.vy - field1 * at.centre1.vx;
    load->fx2 = wind_x - model[DP_DRAG2] * at.centre2.vx + field2 * at.centre2.vy;
    load->fy2 = wind_y - model[DP_DRAG2] * at.centre2.vy - field2 * at.centre2.vx;
    return 0;
}

/* Its motors and joint friction, as generalised torques. */
static int32_t joint_torques(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    const double *model = user;
    load->q2 = model[DP_TORQUE2] - model[DP_FRICTION2] * (state->omega2 - state->omega1);
    load->q1 = model[DP_TORQUE1] - model[DP_FRICTION1] * state->omega1 - load->q2;
    return 0;
}

TEST(callbacks_reproduce_the_built_in_forces) {
    for (uint64_t trial = 0; trial < 40; trial++) {
        const char *method = METHODS[1 + trial % 5];
        set_context("trial %d, %s", (int)trial, method);
        uint64_t seeds[2] = {trial, trial};
        dp_system *systems[2];
        for (int i = 0; i < 2; i++) {
            systems[i] = new_random_system(&seeds[i], WITH_EVERY_FORCE);
            assert_ok(dp_set_method(systems[i], method));
            assert_ok(dp_set_formulation(systems[i], (int32_t)(trial % 2)));
            /* A callback has no vector potential, so Gauss would integrate other variables. */
            if (strstr(method, "gauss") != NULL) {
                assert_ok(dp_set_parameter(systems[i], DP_BZ, 0));
            }
        }
        double model[PARAMETER_COUNT];
        read_model(systems[1], model);
        for (int32_t id = DP_DRAG1; id <= DP_TORQUE2; id++) {
            assert_ok(dp_set_parameter(systems[1], id, 0));
        }
        assert_ok(dp_add_force(systems[1], cartesian_forces, model, NULL));
        assert_ok(dp_add_force(systems[1], joint_torques, model, NULL));

        const double y[4] = {0.3, 8, -1, 2};
        const double t = trial % 3 == 0 ? -0.5 : 0.5;
        double slopes[2][4];
        for (int i = 0; i < 2; i++) {
            assert_ok(dp_derivative_of(systems[i], (int32_t)(trial % 2), 0, y, slopes[i]));
        }
        for (int i = 0; i < 4; i++) {
            assert_close(slopes[1][i], slopes[0][i], 1e-12);
        }
        assert_states_close(state_after(systems[1], t), state_after(systems[0], t), 1e-12, 1e-11);
        assert_ok(dp_destroy(systems[0]));
        assert_ok(dp_destroy(systems[1]));
    }
}

/* Weights of 2 N at the elbow and 3 N at the tip. */
static int32_t weights_as_torques(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)user;
    load->q1 = -5 * 0.8 * sin(state->theta1);
    load->q2 = -3 * 1.3 * sin(state->theta2);
    return 0;
}

TEST(a_force_acts_where_the_callback_puts_it) {
    dp_load weights = {.fy1 = -2, .fy2 = -3, .at1 = 0.8, .at2 = 1.3};
    dp_system *by_force = new_forced_system("auto");
    dp_system *by_torque = new_forced_system("auto");
    assert_ok(dp_add_force(by_force, constant_load, &weights, NULL));
    assert_ok(dp_add_force(by_torque, weights_as_torques, NULL, NULL));
    assert_states_close(state_after(by_force, 1), state_after(by_torque, 1), 1e-12, 1e-11);
    assert_ok(dp_destroy(by_force));
    assert_ok(dp_destroy(by_torque));
}

static int32_t harmonic_motor(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state, (void)user;
    load->q1 = sin(3 * t);
    return 0;
}

/* Without gravity, the angular momentum is the integral of the pivot's torque. */
TEST(a_callback_sees_the_right_time_and_can_start_a_pendulum_at_rest) {
    for (size_t m = 1; m < METHOD_COUNT; m++) {
        for (int start = 0; start <= 5; start += 5) {
            set_context("%s from t = %d", METHODS[m], start);
            dp_system *system = new_spinning_system(METHODS[m], 0, 0);
            assert_ok(dp_set_formulation(system, DP_HAMILTONIAN));
            assert_ok(dp_set_time(system, start));
            assert_ok(dp_add_force(system, harmonic_motor, NULL, NULL));
            assert_ok(dp_advance_to(system, 2.0005));
            dp_momentum momentum;
            assert_ok(dp_get_momentum(system, &momentum));
            assert_close(momentum.angular, (cos(3 * start) - cos(3 * 2.0005)) / 3,
                         m == 3 ? 1e-6 : 1e-12);
            assert_ok(dp_destroy(system));
        }
    }
}

static int32_t motor_from_one_second(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state, (void)user;
    load->q1 = t >= 1 ? 2 : 0;
    return 0;
}

TEST(a_force_that_switches_on_abruptly_is_resolved) {
    const dp_state starts[] = {{0, 0, 0, 0}, {1e-9, 0, 0, 0}, {0.3, 0.5, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        set_context("start %d", (int)i);
        dp_system *system = new_system();
        dp_system *by_hand = new_system();
        start_from(system, starts[i]);
        start_from(by_hand, starts[i]);
        assert_ok(dp_add_force(system, motor_from_one_second, NULL, NULL));
        assert_ok(dp_advance_to(by_hand, 1));
        assert_ok(dp_set_parameter(by_hand, DP_TORQUE1, 2));
        assert_states_close(state_after(system, 2), state_after(by_hand, 2), 1e-11, 1e-10);
        assert_ok(dp_destroy(system));
        assert_ok(dp_destroy(by_hand));
    }
}

typedef struct {
    double torque;
    double limit;
} frame_input;

static int32_t frame_motor(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state;
    const frame_input *input = user;
    assert_at_most(t, input->limit + 1e-15);
    load->q1 = input->torque;
    return 0;
}

TEST(what_a_callback_reads_may_change_between_frames) {
    for (size_t m = 1; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        frame_input input;
        dp_system *system = new_system_with(METHODS[m]);
        dp_system *exact = new_system();
        assert_ok(dp_add_force(system, frame_motor, &input, NULL));
        for (int frame = 1; frame <= 60; frame++) {
            input = (frame_input){frame % 2 == 0 ? 5 : -5, frame / 60.0};
            assert_ok(dp_set_parameter(exact, DP_TORQUE1, input.torque));
            const double tolerance = m == 1 ? 1e-12 : m == 3 ? 1e-3 : 1e-8;
            assert_states_close(state_after(system, input.limit), state_after(exact, input.limit),
                                tolerance, tolerance);
        }
        assert_ok(dp_destroy(system));
        assert_ok(dp_destroy(exact));
    }
}

TEST(a_callback_leaves_fixed_steps_and_their_damping_on_the_grid) {
    dp_system *plain = new_system_with("rk4");
    dp_system *framed = new_system_with("rk4");
    assert_ok(dp_set_option(plain, DP_OPTION_DAMPING_FACTOR, 0.999));
    assert_ok(dp_set_option(framed, DP_OPTION_DAMPING_FACTOR, 0.999));
    assert_ok(dp_add_force(framed, no_load, NULL, NULL));
    for (int frame = 1; frame <= 120; frame++) {
        set_context("frame %d", frame);
        const double t = frame <= 60 ? frame / 60.0 : frame / 60.0 + 1e-4;
        assert_states_close(state_after(framed, t), state_after(plain, t), 1e-8, 1e-8);
    }
    assert_ok(dp_destroy(plain));
    assert_ok(dp_destroy(framed));
}

TEST(a_budget_keeps_the_bits_of_a_run_with_a_callback) {
    for (size_t m = 1; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *plain = new_forced_system(METHODS[m]);
        dp_system *halting = new_forced_system(METHODS[m]);
        assert_ok(dp_add_force(plain, harmonic_motor, NULL, NULL));
        assert_ok(dp_add_force(halting, harmonic_motor, NULL, NULL));
        assert_ok(dp_set_option(halting, DP_OPTION_BUDGET, 3));
        while (dp_advance_to(halting, 1.0005) == DP_BUDGET_SPENT) {
        }
        assert_same_state(state_now(halting), state_after(plain, 1.0005));
        assert_ok(dp_destroy(plain));
        assert_ok(dp_destroy(halting));
    }
}

static void assert_method(const dp_system *system, const char *expected) {
    const char *name = NULL;
    assert_ok(dp_get_method(system, &name));
    assert_string_equal(name, expected);
}

TEST(auto_uses_dop853_only_while_a_callback_is_attached) {
    dp_system *system = new_system();
    int32_t ids[2];
    assert_ok(dp_advance_to(system, 0.3));
    assert_ok(dp_add_force(system, no_load, NULL, &ids[0]));
    assert_ok(dp_add_force(system, no_load, NULL, &ids[1]));
    assert_ok(dp_advance_to(system, 0.6));
    assert_refused(system, dp_set_method(system, "taylor"), DP_ERROR_UNSUPPORTED, "callback");
    assert_ok(dp_remove_force(system, ids[0]));
    assert_method(system, "dop853");
    assert_ok(dp_remove_force(system, ids[1]));
    assert_method(system, "taylor");
    assert_close(state_after(system, 10).theta1, 0.43248633775803674, 5e-11);

    assert_ok(dp_set_method(system, "taylor"));
    assert_refused(system, dp_add_force(system, no_load, NULL, NULL), DP_ERROR_UNSUPPORTED,
                   "taylor");
    assert_ok(dp_destroy(system));
}

TEST(loads_add_up_and_ids_are_never_reused) {
    dp_system *system = new_spinning_system("auto", 0, 0);
    dp_load loads[DP_MAX_FORCES];
    int32_t ids[DP_MAX_FORCES];
    for (int i = 0; i < DP_MAX_FORCES; i++) {
        loads[i] = (dp_load){.q1 = exp2(i)};
        assert_ok(dp_add_force(system, constant_load, &loads[i], &ids[i]));
        assert_true(ids[i] > 0);
    }
    assert_refused(system, dp_add_force(system, no_load, NULL, NULL), DP_ERROR_CAPACITY, "16");
    double total = exp2(DP_MAX_FORCES) - 1;
    for (int i = 0; i < DP_MAX_FORCES; i++) {
        const int next = 5 * i % DP_MAX_FORCES;
        assert_ok(dp_remove_force(system, ids[next]));
        assert_ok(dp_add_force(system, no_load, NULL, NULL));
        assert_refused(system, dp_remove_force(system, ids[next]), DP_ERROR_ARGUMENT, "id");
        total -= exp2(next);
        double y[4] = {0};
        assert_ok(dp_derivative_of(system, DP_HAMILTONIAN, 0, y, y));
        assert_close(y[2], total, 0);
    }
    assert_ok(dp_destroy(system));
}

/* From `after` seconds on, it fails, or it spoils one field of the load. */
typedef struct {
    double after;
    size_t field;
} fault;

static int32_t faulty_force(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state;
    const fault *plan = user;
    double *fields[] = {&load->q1,  &load->q2,  &load->fx1, &load->fy1,
                        &load->fx2, &load->fy2, &load->at1, &load->at2};
    if (t <= plan->after) {
        return 0;
    }
    if (plan->field >= COUNT_OF(fields)) {
        return plan->field % 2 == 0 ? 1 : -7;
    }
    *fields[plan->field] = plan->field % 2 == 0 ? NAN : INFINITY;
    return 0;
}

TEST(a_failing_callback_is_an_error_and_the_last_good_state_stays) {
    for (size_t m = 1; m < METHOD_COUNT; m++) {
        for (size_t field = 0; field < 10; field++) {
            set_context("%s, fault %d", METHODS[m], (int)field);
            fault plan = {0.2502, field};
            dp_system *system = new_system_with(METHODS[m]);
            dp_system *sound = new_system_with(METHODS[m]);
            assert_ok(dp_add_force(system, faulty_force, &plan, NULL));
            assert_refused(system, dp_advance_to(system, 1), DP_ERROR_CALLBACK, "callback");
            const double t = time_now(system);
            assert_true(t > 0.1 && t <= plan.after);
            assert_states_close(state_now(system), state_after(sound, t), 1e-13, 1e-12);

            double y[4] = {0};
            assert_status(dp_derivative_of(system, DP_LAGRANGIAN, 1, y, y), DP_ERROR_CALLBACK);
            plan.after = INFINITY;
            assert_states_close(state_after(system, 0.5), state_after(sound, 0.5), 1e-13, 1e-12);
            assert_ok(dp_destroy(system));
            assert_ok(dp_destroy(sound));
        }
    }
}

static int32_t expect_valid_state(double t, const dp_state *state, dp_load *load, void *user) {
    dp_energy energy;
    assert_ok(dp_energy_of(user, 1, state, &energy));
    return no_load(t, state, load, NULL);
}

TEST(a_callback_never_sees_a_trial_state_that_ran_away) {
    for (size_t m = 2; m < METHOD_COUNT; m++) {
        set_context("%s", METHODS[m]);
        dp_system *system = new_system_with(METHODS[m]);
        assert_ok(dp_set_option(system, DP_OPTION_DT, 1e12));
        assert_ok(dp_add_force(system, expect_valid_state, system, NULL));
        assert_at_most(dp_step(system), -1);
        assert_same_state(state_now(system), DEFAULT_START);
        assert_ok(dp_destroy(system));
    }
}

static int32_t dry_friction(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t, (void)user;
    load->q1 = -copysign(30, state->omega1);
    return 0;
}

/* Once the joint sticks, the force flips at every step, however short. */
TEST(a_chattering_force_is_refused_rather_than_run_for_ever) {
    dp_system *system = new_system();
    start_from(system, (dp_state){0.3, 0.2, 1, 0});
    assert_ok(dp_set_option(system, DP_OPTION_CRAWL_LIMIT, 1e4));
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 1e5));
    assert_ok(dp_add_force(system, dry_friction, NULL, NULL));
    assert_status(dp_advance_to(system, 10), DP_ERROR_TOO_MANY_STEPS);
    assert_ok(dp_destroy(system));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callbacks_reproduce_the_built_in_forces),
        cmocka_unit_test(a_force_acts_where_the_callback_puts_it),
        cmocka_unit_test(a_callback_sees_the_right_time_and_can_start_a_pendulum_at_rest),
        cmocka_unit_test(a_force_that_switches_on_abruptly_is_resolved),
        cmocka_unit_test(what_a_callback_reads_may_change_between_frames),
        cmocka_unit_test(a_callback_leaves_fixed_steps_and_their_damping_on_the_grid),
        cmocka_unit_test(a_budget_keeps_the_bits_of_a_run_with_a_callback),
        cmocka_unit_test(auto_uses_dop853_only_while_a_callback_is_attached),
        cmocka_unit_test(loads_add_up_and_ids_are_never_reused),
        cmocka_unit_test(a_failing_callback_is_an_error_and_the_last_good_state_stays),
        cmocka_unit_test(a_callback_never_sees_a_trial_state_that_ran_away),
        cmocka_unit_test(a_chattering_force_is_refused_rather_than_run_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
