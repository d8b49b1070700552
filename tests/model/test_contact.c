/* Dry friction and stops: events, holding torques, impulses and refusals. */
#include "support.h"

#include <string.h>

typedef struct {
    dp_system *system;
    int count;
    double t[200];
    dp_contact contact[200];
} contact_log;

static int32_t log_contact(const dp_hit *hit, void *user) {
    contact_log *log = user;
    assert_true(log->count < 200);
    log->t[log->count] = hit->t;
    assert_ok(dp_get_contact(log->system, &log->contact[log->count]));
    assert_int_equal(hit->link, log->contact[log->count++].joint);
    return 0;
}

static dp_system *new_started(const char *settings, const char *formula, dp_state start) {
    dp_system *system = new_model(settings, formula);
    start_from(system, start);
    return system;
}

TEST(a_joint_sticks_exactly_and_a_run_can_stop_there) {
    for (int n = 0; n < 3; n++) {
        dp_system *system = new_started("dry1=2", "", (dp_state){0.5, 0.5, 0, 0});
        dp_contact contact;
        int32_t id = 0;
        assert_ok(dp_set_method(system, METHODS[n]));
        assert_ok(dp_add_contact_event(system, DP_STICK, DP_STOP, &id));
        assert_status(dp_get_contact(system, &contact), DP_ERROR_NO_SOLUTION);
        assert_status(dp_advance_to(system, 10), DP_STOPPED_AT_EVENT);
        assert_close(time_now(system), 1.328001944, 1e-9);
        assert_ok(dp_get_contact(system, &contact));
        assert_true(contact.kind == DP_STICK && contact.joint == 1 &&
                    state_now(system).omega1 == 0);
        assert_ok(dp_remove_event(system, id));
        assert_states_close(state_after(system, 10),
                            ((dp_state){0.034738541, -0.112132136, 0, -0.066692579}), 1e-9, 1e-9);
        assert_same_bits(state_now(system).omega1, 0);
        dp_destroy(system);
    }
}

/* A locked elbow makes one body of inertia 5, which a torque of 10 drops from 1 rad in 1 s. */
TEST(bounces_form_a_geometric_series_and_end_in_rest) {
    for (int n = 0; n < METHOD_COUNT; n++) {
        contact_log log = {.system =
                               new_started("gravity=0 min1=0 min2=0 max2=0 restitution=0.5",
                                           "torque1 = -10 + 20*(t > 5)", (dp_state){1, 1, 0, 0})};
        set_context("%s", METHODS[n]);
        assert_ok(dp_set_method(log.system, METHODS[n]));
        assert_ok(dp_set_listener(log.system, log_contact, &log));
        assert_ok(
            dp_add_contact_event(log.system, DP_IMPACT | DP_STICK | DP_RELEASE, DP_CONTINUE, NULL));
        assert_same_state(state_after(log.system, 4), ((dp_state){0, 0, 0, 0}));
        assert_close(state_after(log.system, 6).theta1, 1, 1e-10);
        assert_true(log.contact[0].kind == DP_IMPACT && log.contact[0].joint == 1);
        assert_close(log.t[0], 1, 1e-12);
        assert_close(log.contact[0].impulse, 5 * 2 * 1.5, 1e-11);
        assert_close(log.t[2], 2, 1e-11);
        assert_true(log.contact[log.count - 2].kind == DP_STICK &&
                    log.contact[log.count - 1].kind == DP_RELEASE);
        assert_close(log.t[log.count - 2], 3, 1e-7);
        assert_close(log.t[log.count - 1], 5, 1e-12);
        dp_destroy(log.system);
    }
}

static int32_t attempt_midpoint(dp_attempt *attempt, void *user) {
    (void)user;
    double slope[4];
    double middle[4];
    dp_status status = dp_attempt_derivative(attempt, attempt->t, attempt->y, slope);
    for (int v = 0; v < 4; v++) {
        middle[v] = attempt->y[v] + attempt->h / 2 * slope[v];
    }
    status = status != DP_OK
                 ? status
                 : dp_attempt_derivative(attempt, attempt->t + attempt->h / 2, middle, slope);
    for (int v = 0; v < 4; v++) {
        attempt->change[v] = attempt->h * slope[v];
    }
    return status;
}

static int32_t drive(double t, const dp_state *state, dp_load *load, void *user) {
    (void)state;
    (void)user;
    load->q1 = 3 * sin(2 * t);
    return 0;
}

TEST(a_custom_method_and_a_callback_meet_the_same_switches) {
    const char *settings = "dry1=1 dry2=0.4 min2=-0.2 max2=0.3 restitution=0.4";
    dp_system *exact = new_started(settings, "torque1 = 3*sin(2*t)", (dp_state){0.6, 0.6, 0, 0});
    dp_system *system = new_started(settings, "", state_now(exact));
    assert_ok(dp_add_force(system, drive, NULL, NULL));
    dp_system *custom = new_copy(system);
    assert_ok(dp_set_integrator(
        custom, &(dp_integrator){.size = sizeof(dp_integrator), .attempt = attempt_midpoint},
        NULL));
    for (int frame = 1; frame <= 300; frame++) {
        const dp_state expected = state_after(exact, frame / 60.0);
        assert_states_close(state_after(system, frame / 60.0), expected, 1e-10, 1e-9);
        assert_states_close(state_after(custom, frame / 60.0), expected, 1e-4, 1e-3);
    }
    dp_destroy(exact);
    dp_destroy(system);
    dp_destroy(custom);
}

TEST(a_held_pendulum_costs_nothing_and_reports_its_torques) {
    dp_system *system = new_started("dry1=3 max2=0.1", "", (dp_state){-0.2, -0.1, 0, 0});
    dp_reactions reactions;
    double torques[2];
    assert_ok(dp_set_parameter(system, DP_DRY1, 30));
    assert_states_close(state_after(system, 1e40), ((dp_state){-0.2, -0.1, 0, 0}), 1e-16, 0);
    assert_at_most(count_now(system, DP_COUNT_STEPS), 1);
    assert_ok(dp_get_reactions(system, &reactions));
    assert_ok(dp_get_contact_torques(system, torques));
    assert_close(reactions.pivot_x, 0, 1e-14);
    assert_close(reactions.pivot_y, 2 * 9.80665, 1e-14);
    assert_close(torques[0], -9.80665 * (2 * sin(0.2) + sin(0.1)), 1e-14);
    assert_close(torques[1], -9.80665 * sin(0.1), 1e-14);
    dp_destroy(system);
}

TEST(an_impulse_does_not_drive_a_joint_into_its_stop) {
    dp_system *system = new_started("min2=0", "", (dp_state){0, 0, 0, 0});
    assert_ok(dp_apply_impulse(system, 1, 1, 5, 0));
    assert_states_close(state_now(system), ((dp_state){0, 0, 1, 1}), 0, 1e-15);
    dp_destroy(system);
}

TEST(the_tip_goes_as_near_as_the_stops_allow) {
    uint64_t seed = 5;
    dp_system *system =
        new_started("l2=0.7 min1=-1 max1=2 min2=0.2 max2=2.5", "", (dp_state){0, 1, 0, 0});
    for (int trial = 0; trial < 60; trial++) {
        const double x = random_between(&seed, -2, 2);
        const double y = random_between(&seed, -2, 2);
        double least = INFINITY;
        for (int n = 0; n < 200 * 200; n++) {
            const int row = n / 200;
            const double first = -1 + 3 * row / 199.0;
            const double second = first + 0.2 + 2.3 * (n % 200) / 199;
            least = fmin(least, hypot(sin(first) + 0.7 * sin(second) - x,
                                      -cos(first) - 0.7 * cos(second) - y));
        }
        dp_state poses[2];
        const dp_status status = dp_solve_tip(system, x, y, poses);
        for (int n = 0; n < 2; n++) {
            dp_points points;
            start_from(system, poses[n]);
            assert_ok(dp_get_points(system, &points));
            const double miss = hypot(points.tip.x - x, points.tip.y - y);
            assert_at_most(miss, least + 1e-12);
            assert_status(status, miss < 1e-12 ? DP_OK : DP_ERROR_NO_SOLUTION);
        }
    }
    dp_destroy(system);
}

TEST(an_elastic_stop_runs_backward) {
    for (int n = 0; n < 2; n++) {
        const dp_state start = {1, 0.8, 0, 0};
        dp_system *system = new_started("min1=-0.4 max2=0.9 restitution=1", "", start);
        assert_ok(dp_set_method(system, METHODS[n]));
        (void)state_after(system, 3);
        assert_states_close(state_after(system, 0), start, 1e-10, 1e-10);
        dp_destroy(system);
    }
}

TEST(what_cannot_be_is_refused_by_name) {
    dp_system *system = new_model("min2=-0.5 max2=0.5", "");
    dp_lyapunov *estimate = NULL;
    double matrix[16];
    assert_refused(system, dp_advance_to(system, 1), DP_ERROR_STATE, "min2");
    assert_refused(system, dp_set_state(system, &(dp_state){0, 1, 0, 0}), DP_ERROR_STATE, "max2");
    start_from(system, (dp_state){0, 0.5, 0, 0});
    assert_refused(system, dp_set_parameter(system, DP_MAX2, 0.4), DP_ERROR_PARAMETER, "max2");
    assert_refused(system, dp_set_parameter(system, DP_MIN2, 0.6), DP_ERROR_PARAMETER,
                   "above max2");
    assert_refused(system, dp_set_parameter(system, DP_RESTITUTION, 1.1), DP_ERROR_PARAMETER,
                   "restitution");
    assert_refused(system, dp_set_parameter(system, DP_MIN1, NAN), DP_ERROR_PARAMETER, "min1");
    assert_refused(system, dp_advance_to(system, -1), DP_ERROR_UNSUPPORTED, "backward");
    assert_refused(system, dp_add_contact_event(system, 8, DP_STOP, NULL), DP_ERROR_ARGUMENT,
                   "kinds");
    assert_status(dp_jacobian_of(system, DP_LAGRANGIAN, 0, (double[]){0, 0.5, 0, 0}, matrix),
                  DP_ERROR_UNSUPPORTED);
    assert_status(dp_lyapunov_create(system, &estimate, 0, NULL), DP_ERROR_UNSUPPORTED);
    const dp_state starts[2] = {{0, 1, 0, 0}, {0, 0, 1, 0}};
    const dp_members members = {.size = sizeof members, .count = 2, .starts = starts};
    dp_state ends[2];
    dp_status statuses[2];
    assert_status(dp_ensemble_advance(system, &members, 1, ends, statuses), DP_ERROR_MEMBER);
    assert_true(statuses[0] == DP_ERROR_STATE && statuses[1] == DP_OK);
    assert_status(dp_ensemble_advance(system, &members, -1, ends, statuses), DP_ERROR_UNSUPPORTED);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_sticks_exactly_and_a_run_can_stop_there),
        cmocka_unit_test(bounces_form_a_geometric_series_and_end_in_rest),
        cmocka_unit_test(a_custom_method_and_a_callback_meet_the_same_switches),
        cmocka_unit_test(a_held_pendulum_costs_nothing_and_reports_its_torques),
        cmocka_unit_test(an_impulse_does_not_drive_a_joint_into_its_stop),
        cmocka_unit_test(the_tip_goes_as_near_as_the_stops_allow),
        cmocka_unit_test(an_elastic_stop_runs_backward),
        cmocka_unit_test(what_cannot_be_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
