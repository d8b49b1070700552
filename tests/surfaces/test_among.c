/* Surfaces together with the rest: methods, events, the ledger, snapshots, crowds and errors. */
#include "scenes.h"
#include "stage.h"

#include <math.h>
#include <string.h>

static const char FLAIL[] = "m2=2 drag2=0.2 spring2=3 dry1=0.1 min2=-1 max2=1 restitution=0.5";
static const dp_state RAISED = {2.5, 2.9, 0, 0};

static double sway(int frame) {
    return 2 * sin(0.05 * frame) * FRAME;
}

TEST(a_frame_that_touches_nothing_has_the_bits_of_dp_carry) {
    for (int n = 0; n < METHOD_COUNT; n++) {
        set_context("%s", METHODS[n]);
        stage scene = new_stage("drag1=0.1", "", (dp_state){0.4, 0.2, 0, 0}, 1.2, 0, 0);
        scene.surfaces[0].normal_y = -1;
        assert_ok(dp_set_method(scene.system, METHODS[n]));
        dp_system *twin = new_copy(scene.system);
        for (int frame = 0; frame < 60; frame++) {
            play_frame(&scene, sway(frame), 0, 0, FRAME);
            assert_ok(dp_carry(twin, sway(frame), 0, FRAME));
        }
        const snapshot mine = snapshot_of(scene.system);
        const snapshot theirs = snapshot_of(twin);
        assert_true(same_snapshots(&mine, &theirs));
        dp_destroy(twin);
        dp_destroy(scene.system);
    }
}

TEST(a_snapshot_rolls_back) {
    stage scene = new_stage(FLAIL, "", RAISED, -1.2, 0.4, 0.6);
    for (int frame = 0; frame < 200; frame++) {
        stage replay = scene;
        const snapshot saved = snapshot_of(scene.system);
        replay.system = new_system();
        assert_ok(dp_restore(replay.system, saved.size, saved.bytes));
        dp_reactions reactions;
        assert_status(dp_get_reactions(replay.system, &reactions),
                      dp_get_reactions(scene.system, &reactions));
        play_frame(&scene, sway(frame), 0, 0, FRAME);
        play_frame(&replay, sway(frame), 0, 0, FRAME);
        assert_same_state(state_now(replay.system), state_now(scene.system));
        assert_close(time_now(replay.system), (frame + 1) * FRAME, 1e-15);
        dp_destroy(replay.system);
    }
    dp_destroy(scene.system);
}

static int32_t count_hit(const dp_hit *hit, void *user) {
    ((int *)user)[hit->event]++;
    return 0;
}

TEST(events_and_the_ledger_follow_without_changing_the_motion) {
    stage plain = new_stage("min2=-0.3 max2=0.3 restitution=0.5 torque1=-1", "",
                            (dp_state){1.3, 1.3, 0, 0}, -1.5, 0.3, 0.1);
    assert_ok(dp_set_formulation(plain.system, DP_HAMILTONIAN));
    stage watched = plain;
    watched.system = new_copy(plain.system);
    int hits[3] = {0};
    assert_ok(dp_add_angle_event(watched.system, 1, 0.8, DP_EITHER, DP_CONTINUE, NULL));
    assert_ok(dp_add_contact_event(watched.system, DP_IMPACT, DP_CONTINUE, NULL));
    assert_ok(dp_set_listener(watched.system, count_hit, hits));
    assert_ok(dp_set_ledger(watched.system, 1));
    int crossings = 0;
    for (int frame = 0; frame < 300; frame++) {
        const double before = state_now(plain.system).theta1;
        play_still(&plain, 1);
        play_still(&watched, 1);
        assert_same_state(state_now(watched.system), state_now(plain.system));
        crossings += (before > 0.8) != (state_now(plain.system).theta1 > 0.8);
    }
    dp_ledger ledger;
    assert_ok(dp_get_ledger(watched.system, &ledger));
    assert_true(crossings > 0 && hits[2] > 0);
    assert_int_equal(hits[1], crossings);
    assert_close(ledger.drive, -(state_now(plain.system).theta1 - 1.3), 0.05);
    assert_close(ledger.error, 0, 1e-10);
    assert_true(ledger.edits < -5);
    dp_destroy(plain.system);
    dp_destroy(watched.system);
}

static int32_t spring_callback(double t, const dp_state *state, dp_load *load, void *user) {
    (void)t;
    (void)user;
    load->q1 = -4e4 * (state->theta1 - 1);
    return 0;
}

TEST(a_stiff_callback_or_formula_acts_as_the_spring_does) {
    const dp_state start = {1.01, -1, 0, 0};
    stage scenes[3] = {new_stage("spring1=4e4 rest1=1", "", start, -1.3, 0, 0.1),
                       new_stage("", "torque1 = -4e4*(theta1 - 1)", start, -1.3, 0, 0.1),
                       new_stage("", "", start, -1.3, 0, 0.1)};
    assert_ok(dp_add_force(scenes[2].system, spring_callback, NULL, NULL));
    for (int n = 0; n < 3; n++) {
        set_context("scene %d", n);
        play_still(&scenes[n], 40);
        assert_states_close(state_now(scenes[n].system), state_now(scenes[0].system), 1e-6, 1e-3);
        assert_close(state_now(scenes[n].system).theta1, 1, 0.03);
    }
    for (int n = 0; n < 3; n++) {
        dp_destroy(scenes[n].system);
    }
}

enum { MEMBERS = 70 };

TEST(a_crowd_moves_as_its_handles_do) {
    stage alone[MEMBERS];
    dp_carried crowd[MEMBERS];
    dp_carried untouched[MEMBERS];
    double values[MEMBERS][2];
    for (int m = 0; m < MEMBERS; m++) {
        alone[m] = new_stage(FLAIL, "", RAISED, m > 20 || m % 3 == 0 ? -3 : -1.2, 0.4, 0.6);
        values[m][0] = 1 + 0.01 * m;
        values[m][1] = m == 1 ? 0 : -INFINITY;
        assert_ok(dp_set_parameters(alone[m].system, 2, (int32_t[]){DP_M1, DP_MIN1}, values[m]));
        crowd[m] = untouched[m] = (dp_carried){RAISED, 0, 0};
    }
    dp_system *system = new_model(FLAIL, "");
    const dp_members members = {.size = sizeof members,
                                .count = MEMBERS,
                                .varied_count = 2,
                                .varied = (int32_t[]){DP_M1, DP_MIN1},
                                .values = values[0]};
    for (int frame = 0; frame < 90; frame++) {
        double moves[MEMBERS][2];
        double turns[MEMBERS];
        dp_surface surfaces[MEMBERS][2];
        dp_touch touches[MEMBERS][4];
        double points[MEMBERS][4];
        double impulses[MEMBERS][2];
        for (int m = 0; m < MEMBERS; m++) {
            moves[m][0] = sway(frame + m);
            moves[m][1] = 0;
            turns[m] = m == 1 ? 0.01 : 0;
            surfaces[m][0] = alone[m].surfaces[0];
            surfaces[m][1] = (dp_surface){.link = DP_NO_LINK};
            play_frame(&alone[m], moves[m][0], 0, turns[m], FRAME);
        }
        assert_ok(dp_ensemble_carry(system, &members, FRAME, moves[0], untouched, NULL, NULL));
        assert_ok(dp_ensemble_carry_among(system, &members, FRAME, moves[0], turns, 2, surfaces[0],
                                          crowd, points[0], touches[0], impulses[0], NULL));
        values[1][1] += turns[1];
        untouched[1] = crowd[1];
        for (int m = 0; m < MEMBERS; m++) {
            set_context("member %d, frame %d", m, frame);
            assert_states_close(crowd[m].state, state_now(alone[m].system), 1e-8, 1e-7);
            assert_close(points[m][3], points_now(alone[m].system).tip.y, 1e-8);
            assert_close(touches[m][1].impulse_y, alone[m].touches[1].impulse_y, 1e-7);
            assert_close(impulses[m][0], alone[m].pivot_impulse[0], 1e-7);
            if (alone[m].surfaces[0].y == -3) {
                assert_same_state(crowd[m].state, untouched[m].state);
            }
        }
    }
    for (int m = 0; m < MEMBERS; m++) {
        dp_destroy(alone[m].system);
    }
    dp_destroy(system);
}

TEST(a_member_that_fails_stays_and_the_rest_go_on) {
    dp_system *system = new_model("min1=-3", "");
    const dp_members members = {.size = sizeof members, .count = 4};
    const dp_surface floor = {.y = -1.2, .normal_y = 1};
    const dp_surface surfaces[4] = {floor, {.y = -1}, floor, floor};
    const dp_carried start = {RAISED, 0, 0};
    dp_carried crowd[4] = {start, start, start, start};
    dp_status statuses[4];
    double impulses[8];
    assert_status(dp_ensemble_carry_among(system, &members, FRAME, NULL, (double[]){0, 0, 0, 0.1},
                                          1, surfaces, crowd, NULL, NULL, impulses, statuses),
                  DP_ERROR_MEMBER);
    for (size_t m = 0; m < 4; m++) {
        assert_status(statuses[m], m % 2 == 0 ? DP_OK : DP_ERROR_ARGUMENT);
        assert_int_equal(crowd[m].state.omega1 == 0, m % 2);
        assert_int_equal(isnan(impulses[2 * m]) != 0, m % 2);
    }
    assert_status(dp_ensemble_carry_among(system, &members, FRAME, NULL, NULL, 1, surfaces, crowd,
                                          impulses, NULL, impulses, NULL),
                  DP_ERROR_ARGUMENT);
    dp_destroy(system);
}

static void assert_frame_refused(dp_system *system, double turn, dp_surface surface,
                                 dp_status status, const char *cause) {
    const snapshot before = snapshot_of(system);
    assert_refused(system, dp_carry_among(system, 0.01, 0, turn, FRAME, 1, &surface, NULL, NULL),
                   status, cause);
    const snapshot after = snapshot_of(system);
    assert_true(same_snapshots(&before, &after));
}

TEST(what_cannot_be_done_is_refused_by_name) {
    const dp_surface floor = {.y = -0.2, .normal_y = 1, .restitution = 1};
    dp_system *system = new_model("armature1=0.1", "");
    assert_frame_refused(system, 0, (dp_surface){.y = -1}, DP_ERROR_ARGUMENT, "normal");
    assert_frame_refused(system, 0, (dp_surface){.y = NAN}, DP_ERROR_ARGUMENT, "surface 0: y");
    assert_frame_refused(system, 0, (dp_surface){.restitution = 2}, DP_ERROR_ARGUMENT,
                         "restitution = 2");
    assert_frame_refused(system, 0, (dp_surface){.normal_y = 1, .at = 1}, DP_ERROR_ARGUMENT,
                         "link");
    assert_frame_refused(system, NAN, floor, DP_ERROR_ARGUMENT, "turn");
    assert_frame_refused(system, 0.1, floor, DP_ERROR_UNSUPPORTED, "armature1");
    assert_refused(system, dp_carry_among(system, 0, 0, 0, FRAME, 17, &floor, NULL, NULL),
                   DP_ERROR_CAPACITY, "at most 16");
    assert_refused(system, dp_carry_among(system, 0, 0, 0, FRAME, 1, NULL, NULL, NULL),
                   DP_ERROR_NULL, "surfaces");
    assert_refused(system, dp_carry_among(system, NAN, 0, 0, FRAME, 1, &floor, NULL, NULL),
                   DP_ERROR_ARGUMENT, "dx");
    assert_ok(dp_carry_among(system, 0, 0, 0, FRAME, 1, &floor, NULL, NULL));
    dp_reactions reactions;
    assert_status(dp_get_reactions(system, &reactions), DP_ERROR_UNSUPPORTED);
    assert_ok(dp_advance_by(system, FRAME));
    assert_ok(dp_get_reactions(system, &reactions));
    start_from(system, (dp_state){2, 2, 100, 0});
    assert_ok(dp_set_option(system, DP_OPTION_BUDGET, 3));
    assert_frame_refused(system, 0, floor, DP_ERROR_TOO_MANY_STEPS, "over 3 steps, the budget");
    assert_ok(dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL));
    assert_frame_refused(system, 0, floor, DP_ERROR_UNSUPPORTED, "event 1 stops");
    dp_destroy(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_that_touches_nothing_has_the_bits_of_dp_carry),
        cmocka_unit_test(a_snapshot_rolls_back),
        cmocka_unit_test(events_and_the_ledger_follow_without_changing_the_motion),
        cmocka_unit_test(a_stiff_callback_or_formula_acts_as_the_spring_does),
        cmocka_unit_test(a_crowd_moves_as_its_handles_do),
        cmocka_unit_test(a_member_that_fails_stays_and_the_rest_go_on),
        cmocka_unit_test(what_cannot_be_done_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
