/* Seeded scenes of floors, walls and corners, at 60 frames a second. */
#include "stage.h"

#include <math.h>
#include <stdlib.h>

static int scene_count(void) {
    const char *count = getenv("DPEND_SCENES");
    return count != NULL ? (int)strtol(count, NULL, 10) : 150;
}

static bool chance(uint64_t *seed, double probability) {
    return random_between(seed, 0, 1) < probability;
}

static void set(const stage *scene, int32_t id, double value) {
    assert_ok(dp_set_parameter(scene->system, id, value));
}

static double length_of(const stage *scene) {
    return parameter_now(scene->system, DP_L1) + parameter_now(scene->system, DP_L2);
}

static void add_random_joint(uint64_t *seed, const stage *scene, int joint, double angle) {
    if (chance(seed, 0.3)) {
        set(scene, DP_MIN1 + joint, angle - random_between(seed, 0, 1.5));
        set(scene, DP_MAX1 + joint, angle + random_between(seed, 0, 1.5));
    }
    set(scene, DP_DRY1 + joint, chance(seed, 0.25) ? random_between(seed, 0, 2) : 0);
    set(scene, DP_SPRING1 + joint, chance(seed, 0.25) ? exp(random_between(seed, 0, 5)) : 0);
    set(scene, DP_REST1 + joint, angle);
}

/* No force adds energy, and no place starts inside a surface. */
static stage random_stage(uint64_t *seed) {
    const char *formula = chance(seed, 0.2) ? "potential = 3*cos(2*theta1) + sin(theta2)^2" : "";
    const dp_state start = random_state(seed);
    stage scene = new_stage("", formula, start, 0, 0, 0);
    assert_ok(dp_set_shape(scene.system, chance(seed, 0.5)));
    for (int i = 0; i < 2; i++) {
        set(&scene, DP_L1 + i, exp(random_between(seed, -1.5, 0.7)));
        set(&scene, DP_M1 + i, exp(random_between(seed, -2, 2)));
        set(&scene, DP_DRAG1 + i, chance(seed, 0.3) ? random_between(seed, 0, 1) : 0);
        add_random_joint(seed, &scene, i, i == 0 ? start.theta1 : start.theta2 - start.theta1);
    }
    set(&scene, DP_RESTITUTION, random_between(seed, 0, 1));
    const size_t count = 1 + random_bits(seed) % 3;
    for (scene.count = 0; scene.count < count;) {
        dp_surface *surface = &scene.surfaces[scene.count++];
        const double tilt = random_between(seed, -0.5, 0.5) * (scene.count == 1 ? 1 : 4);
        const int32_t link = chance(seed, 0.2) ? 1 + chance(seed, 0.5) : 0;
        *surface = (dp_surface){.normal_x = sin(tilt),
                                .normal_y = cos(tilt),
                                .restitution = chance(seed, 0.3) ? chance(seed, 0.3)
                                                                 : random_between(seed, 0, 1),
                                .friction = chance(seed, 0.2) ? 0 : random_between(seed, 0, 1.5),
                                .radius = chance(seed, 0.5) ? random_between(seed, 0, 0.1) : 0,
                                .at = link == 0 ? 0 : random_between(seed, 0.1, 1),
                                .link = link};
        double distance = random_between(seed, 0.3, 0.95) * length_of(&scene);
        do {
            surface->x = -distance * surface->normal_x;
            surface->y = -distance * surface->normal_y;
            distance += 0.01;
        } while (deepest(&scene) > 0);
    }
    return scene;
}

TEST(among_still_surfaces_nothing_sinks_and_energy_never_rises) {
    int touched = 0;
    for (int n = 0; n < scene_count(); n++) {
        uint64_t seed = 1000 + (uint64_t)n;
        stage scene = random_stage(&seed);
        double energy = energy_now(scene.system).total;
        bool has_touched = false;
        for (int frame = 0; frame < 400; frame++) {
            set_context("scene %d, frame %d", n, frame);
            play_still(&scene, 1);
            assert_at_most(deepest(&scene), 1e-3 * length_of(&scene));
            assert_at_most(energy_now(scene.system).total, energy + 1e-9);
            energy = energy_now(scene.system).total;
            has_touched = has_touched || deepest(&scene) > -1e-6;
        }
        touched += has_touched;
        dp_destroy(scene.system);
    }
    assert_true(touched > scene_count() / 3);
}

TEST(what_comes_to_rest_on_a_surface_neither_jitters_nor_creeps) {
    int lying = 0;
    for (int n = 0; n < scene_count() / 3; n++) {
        set_context("scene %d", n);
        uint64_t seed = 200000 + (uint64_t)n;
        stage scene = random_stage(&seed);
        for (int i = 0; i < 2; i++) {
            set(&scene, DP_DRAG1 + i, 5 * parameter_now(scene.system, DP_M1 + i));
        }
        play_still(&scene, 3000);
        const dp_state resting = state_now(scene.system);
        for (int frame = 0; frame < 120; frame++) {
            play_still(&scene, 1);
            assert_states_close(state_now(scene.system), resting, 1e-6, 1e-6);
        }
        lying += deepest(&scene) > -1e-8;
        dp_destroy(scene.system);
    }
    assert_true(lying > scene_count() / 9);
}

/* Free joints can always give way, so nothing has an excuse to sink. */
TEST(a_flail_that_is_dragged_and_bounced_does_not_sink) {
    for (int n = 0; n < scene_count(); n++) {
        uint64_t seed = 400000 + (uint64_t)n;
        stage scene = new_stage("", "", (dp_state){2, 2.5, 0, 0}, 0, random_between(&seed, 0, 0.8),
                                random_between(&seed, 0, 1));
        for (int i = 0; i < 2; i++) {
            set(&scene, DP_L1 + i, random_between(&seed, 0.3, 1));
            set(&scene, DP_M1 + i, exp(random_between(&seed, -1, 1)));
        }
        scene.surfaces[0].y = -random_between(&seed, 0.2, 0.9) * length_of(&scene);
        const double speed = random_between(&seed, 0, 6);
        const double pace = random_between(&seed, 1, 5);
        for (int frame = 0; frame < 400; frame++) {
            set_context("scene %d, frame %d", n, frame);
            const double t = frame * FRAME;
            play_frame(&scene, speed * sin(pace * t) * FRAME, 1.5 * sin(7 * t) * FRAME, 0, FRAME);
            assert_at_most(deepest(&scene), 1e-3 * length_of(&scene));
        }
        dp_destroy(scene.system);
    }
}

/* Stops that turn, and a pivot that goes where it likes, leave the links no room at times. Only
 * lively bounces between bodies that close in could then gain much energy, so there are none. */
TEST(links_that_are_pinched_stay_calm) {
    for (int n = 0; n < scene_count(); n++) {
        uint64_t seed = 900500 + (uint64_t)n;
        stage scene = random_stage(&seed);
        const double speed = random_between(&seed, 0, 3);
        const double pace = random_between(&seed, 2, 6) * FRAME;
        const double mass = parameter_now(scene.system, DP_M1) + parameter_now(scene.system, DP_M2);
        set(&scene, DP_RESTITUTION, 0.5 * parameter_now(scene.system, DP_RESTITUTION));
        for (size_t s = 0; s < scene.count; s++) {
            scene.surfaces[s].restitution *= 0.5;
        }
        for (int frame = 0; frame < 400; frame++) {
            set_context("scene %d, frame %d", n, frame);
            const double reach = speed * FRAME;
            play_frame(&scene, reach * cos(pace * frame), reach * cos(1.7 * pace * frame) / 2,
                       reach * cos(0.7 * pace * frame), FRAME);
            assert_at_most(energy_now(scene.system).kinetic / mass, 500);
        }
        dp_destroy(scene.system);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(among_still_surfaces_nothing_sinks_and_energy_never_rises),
        cmocka_unit_test(what_comes_to_rest_on_a_surface_neither_jitters_nor_creeps),
        cmocka_unit_test(a_flail_that_is_dragged_and_bounced_does_not_sink),
        cmocka_unit_test(links_that_are_pinched_stay_calm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
