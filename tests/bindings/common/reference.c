/* Prints what the C library computes, one named row a case. The Rust and Julia tests repeat each
 * case through their own interface, and must get the same bits. */
#include <dpend/dpend.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const dp_state probe = {0.5, -1.25, 2, -0.75};
static const double probe_y[4] = {0.5, -1.25, 2, -0.75};

static void must(dp_status status) {
    if (status < 0) {
        (void)fprintf(stderr, "reference: %s\n", dp_status_text(status));
        abort();
    }
}

/* `data` holds doubles only. 17 digits identify each. */
static void row(const char *name, const void *data, size_t size) {
    printf("%s", name);
    for (size_t offset = 0; offset < size; offset += sizeof(double)) {
        double value = 0;
        memcpy(&value, (const char *)data + offset, sizeof value);
        printf(" %.17g", value);
    }
    printf("\n");
}

#define ROW(name, object) row(name, &(object), sizeof(object))

static dp_system *plain(void) {
    dp_system *system = NULL;
    must(dp_create(NULL, &system, 0, NULL));
    return system;
}

static dp_system *forced(void) {
    const int32_t ids[] = {DP_L2, DP_M1, DP_DRAG2, DP_WIND_FORCE, DP_CHARGE2, DP_BZ, DP_TORQUE1};
    const double values[] = {0.75, 2, 0.125, 0.5, 1.5, 0.25, -0.375};
    dp_system *system = plain();
    must(dp_set_shape(system, DP_SHAPE_RODS));
    must(dp_set_parameters(system, sizeof ids / sizeof *ids, ids, values));
    return system;
}

static void finish(const char *name, dp_system *system, double t) {
    dp_state state;
    must(dp_advance_to(system, t));
    must(dp_get_state(system, &state));
    ROW(name, state);
    must(dp_destroy(system));
}

static int32_t spring(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    load->q1 = -0.5 * state->theta1;
    load->fx2 = 0.25 * t;
    load->at2 = 0.5;
    return 0;
}

static int32_t midpoint(dp_attempt *attempt, void *user) {
    double slope[4];
    double middle[4];
    (void)user;
    must(dp_attempt_derivative(attempt, attempt->t, attempt->y, slope));
    for (int v = 0; v < 4; v++) {
        middle[v] = attempt->y[v] + attempt->h / 2 * slope[v];
    }
    must(dp_attempt_derivative(attempt, attempt->t + attempt->h / 2, middle, slope));
    for (int v = 0; v < 4; v++) {
        attempt->change[v] = attempt->h * slope[v];
    }
    return 0;
}

static int32_t equal_rates(double t, const dp_state *state, double *value, void *user) {
    (void)t;
    (void)user;
    *value = state->omega1 - state->omega2;
    return 0;
}

static int32_t print_hit(const dp_hit *hit, void *user) {
    (void)user;
    printf(" %.17g %d %d", hit->t, (int)hit->link, (int)hit->direction);
    return 0;
}

static void motions(void) {
    finish("default", plain(), 100);
    for (int32_t index = 0; dp_method_name(index) != NULL; index++) {
        dp_system *system = forced();
        must(dp_set_method(system, dp_method_name(index)));
        must(dp_set_formulation(system, DP_HAMILTONIAN));
        must(dp_set_option(system, DP_OPTION_DT, 0.002));
        finish(dp_method_name(index), system, 3);
    }

    dp_system *system = forced();
    must(dp_add_force(system, spring, NULL, NULL));
    finish("force", system, 3);

    const dp_integrator method = {.size = sizeof method, .attempt = midpoint};
    system = forced();
    must(dp_set_integrator(system, &method, NULL));
    finish("integrator", system, 1.0005);

    system = forced();
    must(dp_apply_impulse(system, 2, 0.5, 1, -2));
    finish("impulse", system, -1);

    system = plain();
    must(dp_add_angle_event(system, 1, 0.25, DP_RISING, DP_CONTINUE, NULL));
    must(dp_add_flip_event(system, DP_EITHER, DP_CONTINUE, NULL));
    must(dp_add_function_event(system, equal_rates, NULL, DP_FALLING, DP_CONTINUE, NULL));
    must(dp_set_listener(system, print_hit, NULL));
    printf("hits");
    must(dp_advance_to(system, 20));
    printf("\n");
    must(dp_destroy(system));
}

static void observables(void) {
    const double times[] = {0.5, 1, 2};
    dp_state states[3];
    dp_canonical canonical;
    dp_energy energy;
    dp_momentum momentum;
    dp_points points;
    dp_ledger ledger;
    dp_reactions reactions;
    dp_state poses[2];
    dp_system *system = forced();
    must(dp_set_ledger(system, 1));
    must(dp_sample(system, 3, times, states, NULL));
    must(dp_get_canonical(system, &canonical));
    must(dp_get_energy(system, &energy));
    must(dp_get_momentum(system, &momentum));
    must(dp_get_points(system, &points));
    must(dp_get_ledger(system, &ledger));
    must(dp_get_reactions(system, &reactions));
    must(dp_solve_tip(system, 0.5, -1, poses));
    ROW("sample", states);
    ROW("canonical", canonical);
    ROW("energy", energy);
    ROW("momentum", momentum);
    ROW("points", points);
    ROW("ledger", ledger);
    ROW("reactions", reactions);
    ROW("poses", poses);
    must(dp_destroy(system));
}

static void snapshot(void) {
    static uint8_t bytes[1 << 16];
    size_t size = 0;
    dp_system *system = forced();
    must(dp_advance_to(system, 1));
    must(dp_save(system, sizeof bytes, bytes, &size));
    printf("snapshot");
    for (size_t n = 0; n < size; n++) {
        printf(" %d", bytes[n]);
    }
    printf("\n");
    finish("restored", system, 5);
}

static void chaos(void) {
    double vector[4];
    double matrix[16];
    dp_system *system = forced();
    must(dp_derivative_of(system, DP_HAMILTONIAN, 0, probe_y, vector));
    must(dp_jacobian_of(system, DP_LAGRANGIAN, 0, probe_y, matrix));
    ROW("derivative", vector);
    ROW("jacobian", matrix);
    must(dp_transition_matrix(system, DP_HAMILTONIAN, 1, matrix, vector));
    ROW("transition", matrix);
    ROW("transition_end", vector);
    must(dp_destroy(system));

    dp_lyapunov *lyapunov = NULL;
    dp_spectrum spectrum;
    dp_state start;
    dp_section_box box;
    double horizon = 0;
    system = plain();
    must(dp_lyapunov_create(system, &lyapunov, 0, NULL));
    must(dp_lyapunov_advance_to(lyapunov, 500));
    must(dp_lyapunov_get_spectrum(lyapunov, &spectrum));
    must(dp_predictability_horizon(&spectrum, 1e-9, 0.125, &horizon));
    must(dp_section_start(system, -10, 0.25, 0.5, &start));
    must(dp_section_bounds(system, -20, &box));
    row("spectrum", &spectrum, offsetof(dp_spectrum, verdict));
    ROW("horizon", horizon);
    ROW("section_start", start);
    ROW("section_bounds", box);
    must(dp_lyapunov_destroy(lyapunov));
    must(dp_destroy(system));
}

static void control(void) {
    const double pair[2] = {1.5, -0.5};
    double mass[4];
    double bias[2];
    double torques[2];
    double a[16];
    double b[8];
    dp_modes modes;
    dp_system *system = forced();
    must(dp_mass_matrix_of(system, &probe, mass));
    must(dp_bias_of(system, 0, &probe, bias));
    must(dp_inverse_dynamics_of(system, 0, &probe, pair, torques));
    must(dp_linearisation_of(system, 0, &probe, pair, a, b));
    must(dp_normal_modes(system, DP_DOWN_UP, &modes));
    ROW("mass", mass);
    ROW("bias", bias);
    ROW("torques", torques);
    ROW("a", a);
    ROW("b", b);
    row("modes", &modes, offsetof(dp_modes, stable));
    must(dp_destroy(system));
}

static void ensembles(void) {
    const dp_state starts[3] = {{0.25, 0, 0, 0}, {2.5, 3, 0, 0}, {3, -2, 1, 0}};
    const int32_t varied[2] = {DP_M2, DP_GRAVITY};
    const double values[6] = {0.5, 9, 1.5, 10, 2.5, 11};
    const double times[2] = {1, 2};
    const dp_members members = {.size = sizeof members,
                                .count = 3,
                                .starts = starts,
                                .varied_count = 2,
                                .varied = varied,
                                .values = values};
    dp_state ends[3];
    dp_state samples[6];
    double flips[3];
    dp_system *system = plain();
    must(dp_ensemble_advance(system, &members, 5, ends, NULL));
    must(dp_ensemble_sample(system, &members, 2, times, samples, NULL));
    must(dp_ensemble_first_flip(system, &members, 20, flips, NULL));
    ROW("ensemble_advance", ends);
    ROW("ensemble_sample", samples);
    ROW("ensemble_first_flip", flips);
    must(dp_destroy(system));
}

int main(void) {
    finish("readme", plain(), 10);
    motions();
    observables();
    snapshot();
    chaos();
    control();
    ensembles();
    return 0;
}
