/* Joint forces and the accelerating pivot, against the change of momentum along the motion. */
#include "balance.h"
#include "support.h"

static dp_reactions reactions_now(const dp_system *system) {
    dp_reactions reactions;
    assert_ok(dp_get_reactions(system, &reactions));
    return reactions;
}

static int32_t wandering_load(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    *load = (dp_load){.q1 = 0.3 * t,
                      .q2 = -0.2 * state->omega1,
                      .fx1 = cos(3 * t),
                      .fy1 = sin(state->theta2),
                      .fx2 = 0.5 * state->omega2,
                      .fy2 = 1 - t,
                      .at1 = 0.3,
                      .at2 = -0.4};
    return 0;
}

/* The force on a link and its moment about the centre of mass, as seen from the ground. */
static link_momentum load_on_link(const dp_system *system, int link, bool with_callback) {
    double p[PARAMETER_COUNT];
    for (int32_t id = 0; id < PARAMETER_COUNT; id++) {
        p[id] = parameter_now(system, id);
    }
    const dp_state state = state_now(system);
    dp_load extra = {0};
    if (with_callback) {
        wandering_load(time_now(system), &state, &extra, NULL);
    }
    const dp_reactions joints = reactions_now(system);
    const struct {
        double at;
        vector force;
    } pushes[2][3] = {{{0, {joints.pivot_x, joints.pivot_y}},
                       {p[DP_L1], {-joints.elbow_x, -joints.elbow_y}},
                       {extra.at1, {extra.fx1, extra.fy1}}},
                      {{0, {joints.elbow_x, joints.elbow_y}}, {extra.at2, {extra.fx2, extra.fy2}}}};

    const double mass = p[DP_M1 + link];
    const vector momentum = momentum_of_link(system, link).linear;
    const double drag = p[DP_DRAG1 + link] / mass;
    const double lorentz = p[DP_CHARGE1 + link] * p[DP_BZ] / mass;
    const double elbow_torque = p[DP_TORQUE2] - p[DP_FRICTION2] * (state.omega2 - state.omega1);
    const double pivot_torque = p[DP_TORQUE1] - p[DP_FRICTION1] * state.omega1;
    link_momentum load = {
        {p[DP_WIND_FORCE] * cos(p[DP_WIND_ANGLE]) - drag * momentum.x + lorentz * momentum.y,
         p[DP_WIND_FORCE] * sin(p[DP_WIND_ANGLE]) - drag * momentum.y - lorentz * momentum.x -
             mass * p[DP_GRAVITY]},
        link == 0 ? pivot_torque - elbow_torque + extra.q1 : elbow_torque + extra.q2};
    const vector centre = point_on_link(system, link, p[DP_C1 + link]);
    for (int n = 0; n < 3; n++) {
        const vector force = pushes[link][n].force;
        load.linear.x += force.x;
        load.linear.y += force.y;
        load.spin += cross(minus(point_on_link(system, link, pushes[link][n].at), centre), force);
    }
    return load;
}

static link_momentum momentum_over_ground(const dp_system *system, int link) {
    const double carried = parameter_now(system, DP_M1 + link) * time_now(system);
    link_momentum momentum = momentum_of_link(system, link);
    momentum.linear.x += carried * parameter_now(system, DP_PIVOT_AX);
    momentum.linear.y += carried * parameter_now(system, DP_PIVOT_AY);
    return momentum;
}

/* Adds up the loads by Simpson's rule. */
static void check_balance(dp_system *system, bool with_callback) {
    enum { INTERVALS = 400 };
    const double h = 0.1 / INTERVALS;
    link_momentum expected[2] = {momentum_over_ground(system, 0), momentum_over_ground(system, 1)};
    for (int n = 0; n <= INTERVALS; n++) {
        state_after(system, n * h);
        const double weight = h / 3 * (n % INTERVALS == 0 ? 1 : 2 + 2 * (n % 2));
        for (int link = 0; link < 2; link++) {
            const link_momentum load = load_on_link(system, link, with_callback);
            expected[link].linear.x += weight * load.linear.x;
            expected[link].linear.y += weight * load.linear.y;
            expected[link].spin += weight * load.spin;
        }
    }
    for (int link = 0; link < 2; link++) {
        const link_momentum reached = momentum_over_ground(system, link);
        assert_close(reached.linear.x, expected[link].linear.x, 1e-9);
        assert_close(reached.linear.y, expected[link].linear.y, 1e-9);
        assert_close(reached.spin, expected[link].spin, 1e-9);
    }
}

TEST(each_links_momentum_balances_under_every_mix_of_forces) {
    uint64_t seed = 3;
    for (unsigned trial = 0; trial < 96; trial++) {
        set_context("trial %u", trial);
        dp_system *system = new_random_system(&seed, trial % (WITH_EVERY_FORCE + 1));
        const bool with_callback = trial % 3 == 0;
        if (with_callback) {
            assert_ok(dp_add_force(system, wandering_load, NULL, NULL));
        }
        check_balance(system, with_callback);
        dp_destroy(system);
    }
}

static void check_reactions(const dp_system *system, dp_reactions expected, double tolerance) {
    const dp_reactions found = reactions_now(system);
    assert_close(found.pivot_x, expected.pivot_x, tolerance);
    assert_close(found.pivot_y, expected.pivot_y, tolerance);
    assert_close(found.elbow_x, expected.elbow_x, tolerance);
    assert_close(found.elbow_y, expected.elbow_y, tolerance);
}

TEST(a_load_under_an_accelerating_crane_trails_at_a_steady_angle) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_PIVOT_AX, 3));
    assert_ok(dp_set_parameter(system, DP_PIVOT_AY, 1));
    const double trailing = -atan2(3, 10.80665);
    const dp_state steady = {trailing, trailing, 0, 0};
    start_from(system, steady);
    assert_states_close(state_after(system, 10), steady, 1e-14, 1e-14);
    check_reactions(system, (dp_reactions){6, 2 * 10.80665, 3, 10.80665}, 1e-13);
    dp_destroy(system);
}

TEST(a_falling_pivot_carries_nothing) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_PIVOT_AY, -9.80665));
    const dp_state start = state_now(system);
    assert_same_state(state_after(system, 5), start);
    check_reactions(system, (dp_reactions){0, 0, 0, 0}, 0);
    dp_destroy(system);
}

/* Straight down and turning counter-clockwise, mass 1 moves along +x, so the field pulls it down.
 */
TEST(charge1_loads_the_pivot_alone) {
    dp_system *system = new_system();
    assert_ok(dp_set_parameter(system, DP_GRAVITY, 0));
    assert_ok(dp_set_parameter(system, DP_CHARGE1, 5));
    assert_ok(dp_set_parameter(system, DP_BZ, 0.5));
    start_from(system, (dp_state){0, 0, 2, 2});
    check_reactions(system, (dp_reactions){0, 4 + 8 + 5, 0, 8}, 1e-14);
    dp_destroy(system);
}

/* docs/embedding.md gives this rule. Along the rods, the pivot drags both masses with it. Across
 * them, it leaves both behind. */
TEST(a_jump_in_the_pivots_velocity_is_an_impulse_at_each_centre) {
    dp_system *system = new_system();
    start_from(system, (dp_state){0, 0, 0, 0});
    assert_ok(dp_apply_impulse(system, 1, 1, -2, -7));
    assert_ok(dp_apply_impulse(system, 2, 1, -2, -7));
    assert_states_close(state_now(system), ((dp_state){0, 0, -2, 0}), 0, 1e-15);
    dp_destroy(system);
}

static int32_t failing_load(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    (void)state;
    (void)load;
    (void)user;
    return 7;
}

TEST(failures_are_reported) {
    dp_system *system = new_system();
    dp_reactions reactions;
    assert_status(dp_get_reactions(NULL, &reactions), DP_ERROR_NULL);
    assert_status(dp_get_reactions(system, NULL), DP_ERROR_NULL);
    const int32_t ids[] = {DP_L1, DP_CHARGE1, DP_BZ};
    assert_ok(dp_set_parameters(system, 3, ids, (const double[]){1e50, 1e100, 1e100}));
    start_from(system, (dp_state){1, 1, 1e40, 0});
    assert_true(isfinite(reactions_now(system).pivot_x));
    assert_ok(dp_add_force(system, failing_load, NULL, NULL));
    assert_status(dp_get_reactions(system, &reactions), DP_ERROR_CALLBACK);
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_links_momentum_balances_under_every_mix_of_forces),
        cmocka_unit_test(a_load_under_an_accelerating_crane_trails_at_a_steady_angle),
        cmocka_unit_test(a_falling_pivot_carries_nothing),
        cmocka_unit_test(charge1_loads_the_pivot_alone),
        cmocka_unit_test(a_jump_in_the_pivots_velocity_is_an_impulse_at_each_centre),
        cmocka_unit_test(failures_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
