/* A program written for dpend 1.0, which calls every function. It is built with the 1.0 headers
 * beside it and must run against every later 1.x, so neither it nor they are ever edited.
 *
 * Expected values are closed forms for unit masses and lengths, and one integration in 128-bit
 * floats. */
#include <dpend/dpend.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == DP_OK)
#define NEAR(value, expected) EXPECT(fabs((value) - (expected)) < 1e-7)
#define SAME_TEXT(text, expected) EXPECT(strcmp(text, expected) == 0)

static const double PI = 3.14159265358979323846;
static const double G = 9.80665;
static const double THETA1_AFTER_10_S = 0.43248633775803674;
static const dp_state AT_REST = {0, 0, 0, 0};

static void expect(int holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "client.c:%d: %s\n", line, text);
        exit(EXIT_FAILURE);
    }
}

static dp_state state_of(const dp_system *system) {
    dp_state state;
    OK(dp_get_state(system, &state));
    return state;
}

/* Without gravity, both links then turn as one at 2 rad/s for ever. */
static void start_spinning(dp_system *system) {
    OK(dp_set_parameter(system, DP_GRAVITY, 0));
    OK(dp_set_state(system, &(dp_state){0, 0, 2, 2}));
}

static void use_names(dp_system *system) {
    EXPECT(strncmp(dp_version(), "1.", 2) == 0);
    EXPECT(dp_status_text(DP_ERROR_MEMBER)[0] != '\0');
    SAME_TEXT(dp_parameter_name(DP_WIND_FORCE), "wind_force");
    SAME_TEXT(dp_option_name(DP_OPTION_DT), "dt");
    SAME_TEXT(dp_verdict_name(DP_CHAOTIC), "chaotic");
    OK(dp_set_method(system, dp_method_name(0)));

    const char *name = NULL;
    OK(dp_set_method(system, "gauss4"));
    OK(dp_get_method(system, &name));
    SAME_TEXT(name, "gauss4");
    OK(dp_set_instruction_set(system, "scalar"));
    OK(dp_get_instruction_set(system, &name));
    SAME_TEXT(name, "scalar");
}

static void use_settings(dp_system *system) {
    double value = 0;
    int32_t choice = 0;
    OK(dp_set_shape(system, DP_SHAPE_RODS));
    OK(dp_get_shape(system, &choice));
    EXPECT(choice == DP_SHAPE_RODS);
    OK(dp_set_parameters(system, 2, (int32_t[]){DP_L2, DP_M2}, (double[]){2, 6}));
    OK(dp_get_parameter(system, DP_I2, &value));
    NEAR(value, 2);
    EXPECT(dp_set_parameter(system, DP_M1, -1) == DP_ERROR_PARAMETER);
    EXPECT(strstr(dp_get_message(system), "m1") != NULL);

    OK(dp_set_formulation(system, DP_HAMILTONIAN));
    OK(dp_get_formulation(system, &choice));
    EXPECT(choice == DP_HAMILTONIAN);
    OK(dp_set_option(system, DP_OPTION_BUDGET, 3));
    OK(dp_get_option(system, DP_OPTION_BUDGET, &value));
    NEAR(value, 3);
    uint64_t steps = 0;
    EXPECT(dp_advance_to(system, 100) == DP_BUDGET_SPENT);
    OK(dp_get_count(system, DP_COUNT_STEPS, &steps));
    EXPECT(steps == 3);
    OK(dp_set_option(system, DP_OPTION_BUDGET, INFINITY));
    OK(dp_resume(system));
    OK(dp_get_time(system, &value));
    NEAR(value, 100);
}

static void use_stepping(dp_system *system) {
    double t = 0;
    dp_state samples[2];
    size_t filled = 0;
    OK(dp_set_time(system, 5));
    OK(dp_step(system));
    OK(dp_sample(system, 2, (double[]){6, 14}, samples, &filled));
    OK(dp_advance_by(system, 1));
    OK(dp_get_time(system, &t));
    EXPECT(filled == 2);
    NEAR(t, 15);
    NEAR(state_of(system).theta1, THETA1_AFTER_10_S);
}

static void use_observables(dp_system *system) {
    const dp_state state = {0, 0, 1, 2};
    dp_canonical canonicals[2];
    dp_energy energies[2];
    dp_momentum momenta[2];
    dp_points points[2];
    OK(dp_set_canonical(system, &(dp_canonical){0, 0, 4, 3}));
    OK(dp_get_canonical(system, &canonicals[0]));
    OK(dp_canonical_of(system, 1, &state, &canonicals[1]));
    OK(dp_get_energy(system, &energies[0]));
    OK(dp_energy_of(system, 1, &state, &energies[1]));
    OK(dp_get_momentum(system, &momenta[0]));
    OK(dp_momentum_of(system, 1, &state, &momenta[1]));
    OK(dp_get_points(system, &points[0]));
    OK(dp_points_of(system, 1, &state, &points[1]));
    for (int i = 0; i < 2; i++) {
        NEAR(canonicals[i].p2, 3);
        NEAR(energies[i].kinetic, 5);
        NEAR(energies[i].potential, -3 * G);
        NEAR(momenta[i].angular, 7);
        NEAR(momenta[i].linear_x, 4);
        NEAR(points[i].elbow.y, -1);
        NEAR(points[i].tip.vx, 3);
    }
    dp_state converted;
    OK(dp_state_of(system, 1, canonicals, &converted));
    NEAR(converted.omega2, 2);
}

static int32_t push_tip(double t, const dp_state *state, dp_load *load, void *force) {
    (void)t;
    (void)state;
    load->fx2 = *(double *)force;
    return 0;
}

static void use_forces(dp_system *system) {
    double force = 3;
    double derivative[4];
    double variation = 0;
    int32_t id = 0;
    dp_ledger ledger;
    dp_points points;
    OK(dp_set_state(system, &AT_REST));
    OK(dp_add_force(system, push_tip, &force, &id));
    OK(dp_derivative_of(system, DP_HAMILTONIAN, 0, (double[4]){0}, derivative));
    NEAR(derivative[3], force);
    OK(dp_set_ledger(system, 1));
    OK(dp_advance_to(system, 1));
    OK(dp_get_ledger(system, &ledger));
    OK(dp_get_energy_variation(system, &variation));
    OK(dp_get_points(system, &points));
    NEAR(ledger.callbacks, force * points.tip.x);
    NEAR(variation, force * points.tip.x);
    OK(dp_remove_force(system, id));
}

static int32_t euler(dp_attempt *attempt, void *user) {
    (void)user;
    const dp_status status =
        dp_attempt_derivative(attempt, attempt->t, attempt->y, attempt->change);
    for (int i = 0; i < 4; i++) {
        attempt->change[i] *= attempt->h;
    }
    return status;
}

static void use_integrator(dp_system *system) {
    const dp_integrator method = {
        .size = sizeof method, .control = DP_CONTROL_FIXED_STEP, .attempt = euler};
    start_spinning(system);
    OK(dp_set_integrator(system, &method, NULL));
    OK(dp_advance_to(system, 1));
    NEAR(state_of(system).theta2, 2);
}

static int32_t after_one_second(double t, const dp_state *state, double *value, void *user) {
    (void)state;
    (void)user;
    *value = t - 1;
    return 0;
}

static int32_t count_hit(const dp_hit *hit, void *count) {
    *(int *)count += hit->direction == DP_RISING;
    return 0;
}

static void use_events(dp_system *system) {
    int hits = 0;
    int32_t angle = 0;
    int32_t flip = 0;
    dp_hit hit;
    start_spinning(system);
    OK(dp_set_listener(system, count_hit, &hits));
    OK(dp_add_function_event(system, after_one_second, NULL, DP_EITHER, DP_CONTINUE, NULL));
    OK(dp_add_angle_event(system, 2, 3, DP_RISING, DP_STOP, &angle));
    OK(dp_add_flip_event(system, DP_EITHER, DP_STOP, &flip));
    EXPECT(dp_advance_to(system, 10) == DP_STOPPED_AT_EVENT);
    OK(dp_get_hit(system, &hit));
    EXPECT(hits == 2 && hit.event == angle && hit.link == 2);
    NEAR(hit.t, 1.5);
    OK(dp_remove_event(system, flip));
    OK(dp_advance_to(system, 2));
}

static void use_ensemble(dp_system *system) {
    const dp_state starts[2] = {{0, 0, 1, 1}, {0, 0, 2, 2}};
    const dp_members members = {.size = sizeof members,
                                .count = 2,
                                .starts = starts,
                                .varied_count = 1,
                                .varied = (int32_t[]){DP_GRAVITY},
                                .values = (double[]){0, 0}};
    dp_state ends[2];
    dp_status statuses[2];
    double flips[2];
    int32_t possible = 1;
    OK(dp_ensemble_advance(system, &members, 3, ends, statuses));
    NEAR(ends[1].theta1, 6);
    OK(dp_ensemble_sample(system, &members, 1, (double[]){4}, ends, statuses));
    NEAR(ends[0].theta2, 4);
    OK(dp_ensemble_first_flip(system, &members, 2, flips, statuses));
    EXPECT(isinf(flips[0]));
    NEAR(flips[1], PI / 2);
    OK(dp_can_flip(system, &AT_REST, &possible));
    EXPECT(possible == 0);
}

static void *allocate(size_t size, void *bytes) {
    *(size_t *)bytes += size;
    return malloc(size);
}

static void release(void *block, size_t size, void *bytes) {
    *(size_t *)bytes -= size;
    free(block);
}

static void use_snapshots(dp_system *system) {
    size_t bytes = 0;
    size_t size = 0;
    dp_system *other = NULL;
    OK(dp_create(&(dp_allocator){allocate, release, &bytes}, &other, 0, NULL));
    OK(dp_advance_to(system, 4));
    OK(dp_save(system, 0, NULL, &size));
    uint8_t *snapshot = malloc(size);
    OK(dp_save(system, size, snapshot, &size));
    EXPECT(dp_restore(other, size - 1, snapshot) == DP_ERROR_SNAPSHOT);
    OK(dp_restore(other, size, snapshot));
    OK(dp_advance_to(other, 10));
    OK(dp_copy(system, other));
    NEAR(state_of(system).theta1, THETA1_AFTER_10_S);
    free(snapshot);
    EXPECT(bytes > 0);
    OK(dp_destroy(other));
    EXPECT(bytes == 0);
}

static void use_interaction(dp_system *system) {
    dp_reactions reactions;
    dp_state poses[2];
    OK(dp_set_state(system, &AT_REST));
    OK(dp_get_reactions(system, &reactions));
    NEAR(reactions.pivot_y, 2 * G);
    NEAR(reactions.elbow_y, G);
    OK(dp_solve_tip(system, 1, -1, poses));
    NEAR(poses[0].theta2, PI / 2);
    NEAR(poses[1].theta1, PI / 2);
    OK(dp_apply_impulse(system, 2, 1, 3, 0));
    NEAR(state_of(system).omega2, 3);
}

static void use_chaos(dp_system *system) {
    char message[DP_MESSAGE_SIZE];
    double matrix[16];
    double horizon = 0;
    dp_lyapunov *lyapunov = NULL;
    dp_spectrum spectrum;
    OK(dp_jacobian_of(system, DP_LAGRANGIAN, 0, (double[4]){0}, matrix));
    NEAR(matrix[8], -2 * G);
    OK(dp_transition_matrix(system, DP_LAGRANGIAN, 0, matrix, NULL));
    NEAR(matrix[5], 1);

    OK(dp_lyapunov_create(system, &lyapunov, sizeof message, message));
    OK(dp_lyapunov_advance_to(lyapunov, 2000));
    OK(dp_lyapunov_get_spectrum(lyapunov, &spectrum));
    EXPECT(spectrum.verdict == DP_CHAOTIC);
    SAME_TEXT(dp_lyapunov_get_message(lyapunov), "");
    OK(dp_lyapunov_destroy(lyapunov));
    OK(dp_predictability_horizon(&spectrum, 1e-6, 1, &horizon));
    NEAR(horizon, log(1e6) / spectrum.exponents[0]);

    dp_state start;
    dp_section_box box;
    OK(dp_section_start(system, 0.5 - 3 * G, 0, 0, &start));
    NEAR(start.omega1, 1);
    OK(dp_section_bounds(system, -2 * G, &box));
    NEAR(box.theta2_max, PI / 2);
}

static void use_control(dp_system *system) {
    const dp_state level = {PI / 2, PI / 2, 0, 0};
    double a[16];
    double b[8];
    double pair[2];
    dp_modes modes;
    OK(dp_mass_matrix_of(system, &AT_REST, a));
    NEAR(a[0], 2);
    OK(dp_bias_of(system, 0, &level, pair));
    NEAR(pair[0], 2 * G);
    OK(dp_inverse_dynamics_of(system, 0, &level, (double[2]){0}, pair));
    NEAR(pair[0], 3 * G);
    OK(dp_linearisation_of(system, 0, &AT_REST, (double[2]){0}, a, b));
    NEAR(b[4], 1);
    OK(dp_normal_modes(system, DP_DOWN_DOWN, &modes));
    NEAR(modes.omega_squared[0], (2 - sqrt(2)) * G);
    EXPECT(modes.stable == 1);

    dp_state state;
    OK(dp_state_from_convention(DP_RELATIVE_ELBOW, (double[]){1, 1, 0, 0}, &state));
    NEAR(state.theta2, 2);
    OK(dp_state_to_convention(DP_RELATIVE_ELBOW, &state, a));
    NEAR(a[1], 1);
    OK(dp_inertia_about_joint(2, 3, 1, pair));
    NEAR(pair[0], 19);
    OK(dp_inertia_about_centre(2, 3, 19, pair));
    NEAR(pair[0], 1);
}

int main(void) {
    void (*const uses[])(dp_system *) = {
        use_names,  use_settings, use_stepping,  use_observables, use_forces, use_integrator,
        use_events, use_ensemble, use_snapshots, use_interaction, use_chaos,  use_control,
    };
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        dp_system *system = NULL;
        OK(dp_create(NULL, &system, 0, NULL));
        uses[i](system);
        OK(dp_destroy(system));
    }
    return EXIT_SUCCESS;
}
