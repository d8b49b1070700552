/* Prints what the C library computes, a line for each case, for Python to match bit for bit. */
#include <dpend/dpend.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(dp_status status) {
    if (status < 0) {
        fprintf(stderr, "%s\n", dp_status_text(status));
        exit(EXIT_FAILURE);
    }
}

/* Prints an object that holds nothing but doubles. */
static void print(const char *name, const void *object, size_t size) {
    printf("%s", name);
    for (size_t at = 0; at < size; at += sizeof(double)) {
        double value = 0;
        memcpy(&value, (const char *)object + at, sizeof value);
        printf(" %a", value);
    }
    printf("\n");
}

#define PRINT(name, object) print(name, &(object), sizeof(object))

static void print_state(const char *name, const dp_system *system) {
    dp_state state;
    must(dp_get_state(system, &state));
    PRINT(name, state);
}

static dp_system *fresh(void) {
    static dp_system *system;
    must(dp_destroy(system));
    must(dp_create(NULL, &system, 0, NULL));
    return system;
}

static void methods(void) {
    for (int32_t index = 0; dp_method_name(index) != NULL; index++) {
        dp_system *system = fresh();
        must(dp_set_method(system, dp_method_name(index)));
        must(dp_advance_to(system, 30));
        print_state(dp_method_name(index), system);
    }
}

static void long_runs(void) {
    dp_system *system = fresh();
    must(dp_advance_to(system, 3000));
    print_state("long", system);

    system = fresh();
    must(dp_advance_by(system, 0.1));
    must(dp_advance_by(system, 0.7));
    must(dp_advance_by(system, 3000.1));
    must(dp_advance_by(system, 3000.1));
    print_state("frames", system);

    system = fresh();
    must(dp_set_option(system, DP_OPTION_BUDGET, 25001));
    must(dp_advance_to(system, 1e6));
    print_state("budget", system);
}

static void every_parameter(void) {
    dp_system *system = fresh();
    for (int32_t id = 0; dp_parameter_name(id) != NULL; id++) {
        const int is_min = id == DP_MIN1 || id == DP_MIN2 || id == DP_CART_MIN;
        const int is_max = id == DP_MAX1 || id == DP_MAX2 || id == DP_CART_MAX;
        must(dp_set_parameter(system, id, is_min ? -3 : is_max ? 3 : 1.0 / (id + 2)));
    }
    must(dp_set_ledger(system, 1));
    must(dp_advance_to(system, 1));
    must(dp_apply_impulse(system, 2, 0.25, 0.5, -0.125));
    must(dp_advance_to(system, 2));
    print_state("forced", system);

    dp_ledger ledger;
    dp_energy energy;
    dp_momentum momentum;
    dp_points points;
    dp_reactions reactions;
    must(dp_get_ledger(system, &ledger));
    must(dp_get_energy(system, &energy));
    must(dp_get_momentum(system, &momentum));
    must(dp_get_points(system, &points));
    must(dp_get_reactions(system, &reactions));
    PRINT("ledger", ledger);
    PRINT("energy", energy);
    PRINT("momentum", momentum);
    PRINT("points", points);
    PRINT("reactions", reactions);
}

static int32_t spring(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    load->q1 = -3 * state->theta1;
    load->fx2 = t;
    load->at2 = 0.5;
    return 0;
}

static int32_t aligned(double t, const dp_state *state, double *value, void *user) {
    (void)t, (void)user;
    *value = state->theta1 - state->theta2;
    return 0;
}

static int32_t euler(dp_attempt *attempt, void *user) {
    (void)user;
    dp_status status = dp_attempt_derivative(attempt, attempt->t, attempt->y, attempt->change);
    for (int i = 0; i < 4; i++) {
        attempt->change[i] *= attempt->h;
    }
    return status;
}

static void callbacks(void) {
    dp_system *system = fresh();
    must(dp_add_force(system, spring, NULL, NULL));
    must(dp_advance_to(system, 3));
    print_state("spring", system);

    system = fresh();
    must(dp_add_function_event(system, aligned, NULL, DP_RISING, DP_STOP, NULL));
    must(dp_advance_to(system, 10));
    print_state("aligned", system);

    system = fresh();
    const dp_integrator integrator = {.size = sizeof integrator, .attempt = euler};
    must(dp_set_integrator(system, &integrator, NULL));
    must(dp_advance_to(system, 0.2505));
    print_state("euler", system);
}

static void analysis(void) {
    const dp_system *system = fresh();
    double matrix[16];
    must(dp_transition_matrix(system, DP_HAMILTONIAN, 2, matrix, NULL));
    PRINT("transition", matrix);

    dp_lyapunov *lyapunov = NULL;
    dp_spectrum spectrum;
    must(dp_lyapunov_create(system, &lyapunov, 0, NULL));
    must(dp_lyapunov_advance_to(lyapunov, 1000));
    must(dp_lyapunov_get_spectrum(lyapunov, &spectrum));
    must(dp_lyapunov_destroy(lyapunov));
    PRINT("exponents", spectrum.exponents);
}

static void ensemble(void) {
    enum { COUNT = 70 };
    dp_state starts[COUNT];
    double masses[COUNT];
    double flips[COUNT];
    for (int k = 0; k < COUNT; k++) {
        starts[k] = (dp_state){1 + k / 32.0, 0.5, 0, 0};
        masses[k] = 1 + k / 64.0;
    }
    const int32_t varied = DP_M2;
    const dp_members members = {.size = sizeof members,
                                .count = COUNT,
                                .starts = starts,
                                .varied_count = 1,
                                .varied = &varied,
                                .values = masses};
    must(dp_ensemble_first_flip(fresh(), &members, 20, flips, NULL));
    must(dp_ensemble_advance(fresh(), &members, 20, starts, NULL));
    PRINT("flips", flips);
    PRINT("ends", starts);
}

static void snapshot(void) {
    static uint8_t bytes[1 << 16];
    size_t size = 0;
    dp_system *system = fresh();
    must(dp_advance_to(system, 1.25));
    must(dp_save(system, sizeof bytes, bytes, &size));
    printf("snapshot");
    for (size_t at = 0; at < size; at++) {
        printf(" %x", bytes[at]);
    }
    printf("\n");
}

int main(void) {
    methods();
    long_runs();
    every_parameter();
    callbacks();
    analysis();
    ensemble();
    snapshot();
    return 0;
}
