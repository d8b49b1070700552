/* Prints a hash of the bits of each of many long runs, for comparison between platforms.
 *
 *   fingerprint           one `scenario hash` a line
 *   fingerprint brief     about half of those, of every method and kernel, for a slow platform
 *   fingerprint flush     the same, with subnormals flushed to zero
 *   fingerprint underflow the same, but only the runs that reach the smallest numbers
 *   fingerprint save      one snapshot a method, taken in mid-step, in hexadecimal
 *   fingerprint resume    continues the snapshots on standard input, and prints their hashes */
#include <dpend/dpend.h>

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) || defined(__i386__)
#define X86
#include <xmmintrin.h>
#endif

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define OK(call) require((call) == DP_OK, #call)

enum { SECONDS = 200, CONTINUED_UNTIL = 30, MEMBERS = 11, SNAPSHOT_CAPACITY = 1 << 14 };

static const char *const METHODS[] = {"taylor", "dop853", "rk4", "gauss2", "gauss4", "gauss8"};
static const char *const SETS[] = {"scalar", "sse2", "avx2", "avx512", "neon", "wasm"};

static dp_system *pendulum;
static uint64_t hash;

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "fingerprint: %s failed: %s\n", what, dp_get_message(pendulum));
        exit(EXIT_FAILURE);
    }
}

/* 64-bit FNV-1a. Every platform that is compared is little-endian. */
static void mix(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    }
}

static void report(const char *scenario, const char *method, const char *variant) {
    printf("%s/%s%s %016" PRIx64 "\n", scenario, method, variant, hash);
}

static void start(const char *method) {
    hash = 0xcbf29ce484222325U;
    OK(dp_destroy(pendulum));
    OK(dp_create(NULL, &pendulum, 0, NULL));
    OK(dp_set_method(pendulum, method));
    OK(dp_set_option(pendulum, DP_OPTION_DT, 0.01));
}

/* General links under every built-in force, each weak enough to leave the motion chaotic. */
static void add_forces(void) {
    static const double values[] = {
        [DP_L1] = 1.1,         [DP_L2] = 0.9,         [DP_M1] = 1.3,       [DP_M2] = 0.8,
        [DP_C1] = 0.8,         [DP_C2] = 0.7,         [DP_I1] = 0.05,      [DP_I2] = 0.03,
        [DP_GRAVITY] = 9.81,   [DP_DRAG1] = 2e-4,     [DP_DRAG2] = 1e-4,   [DP_WIND_FORCE] = 0.3,
        [DP_WIND_ANGLE] = 0.4, [DP_CHARGE1] = 0.2,    [DP_CHARGE2] = -0.3, [DP_BZ] = 0.5,
        [DP_FRICTION1] = 1e-4, [DP_FRICTION2] = 5e-5, [DP_TORQUE1] = 2e-3, [DP_TORQUE2] = -1e-3,
        [DP_PIVOT_AX] = 0.1,   [DP_PIVOT_AY] = -0.2,
    };
    for (size_t id = 0; id < LENGTH(values); id++) {
        OK(dp_set_parameter(pendulum, (int32_t)id, values[id]));
    }
}

static void mix_state(void) {
    dp_state state;
    OK(dp_get_state(pendulum, &state));
    mix(&state, sizeof state);
}

static void run_until(int end) {
    double now = 0;
    OK(dp_get_time(pendulum, &now));
    for (int second = (int)now + 1; second <= end; second++) {
        OK(dp_advance_to(pendulum, second));
        mix_state();
    }
}

static void mix_observables(void) {
    struct {
        dp_canonical canonical;
        dp_energy energy;
        dp_momentum momentum;
        dp_points points;
        dp_reactions reactions;
    } seen;
    OK(dp_get_canonical(pendulum, &seen.canonical));
    OK(dp_get_energy(pendulum, &seen.energy));
    OK(dp_get_momentum(pendulum, &seen.momentum));
    OK(dp_get_points(pendulum, &seen.points));
    OK(dp_get_reactions(pendulum, &seen.reactions));
    mix(&seen, sizeof seen);
}

static void swing(const char *method, int forced, int32_t formulation) {
    start(method);
    OK(dp_set_formulation(pendulum, formulation));
    if (forced) {
        add_forces();
    }
    run_until(SECONDS);
    mix_observables();
    report(forced ? "forced" : "free", method,
           formulation == DP_LAGRANGIAN ? "/lagrangian" : "/hamiltonian");
}

/* On its way to rest the motion passes through the smallest numbers, where flushing would show. */
static void come_to_rest(const char *method) {
    start(method);
    OK(dp_set_parameters(pendulum, 2, (int32_t[]){DP_DRAG1, DP_DRAG2}, (double[]){4, 4}));
    OK(dp_set_option(pendulum, DP_OPTION_DT, 0.025));
    run_until(260);
    dp_state end;
    OK(dp_get_state(pendulum, &end));
    require(end.omega1 > -1e-190 && end.omega1 < 1e-190, "coming to rest");
    report("to-rest", method, "");
}

static int32_t spring(double t, const dp_state *state, dp_load *load, void *user) {
    (void)user;
    load->q1 = -1e-3 * state->theta1;
    load->fx2 = 1e-3 * t;
    return 0;
}

static int32_t equal_rates(double t, const dp_state *state, double *value, void *user) {
    (void)t;
    (void)user;
    *value = state->omega1 - state->omega2;
    return 0;
}

static int32_t mix_hit(const dp_hit *hit, void *count) {
    mix(hit, sizeof *hit);
    ++*(int *)count;
    return 0;
}

static void watch_events(const char *method) {
    static int hits;
    dp_ledger ledger;
    start(method);
    add_forces();
    hits = 0;
    OK(dp_set_ledger(pendulum, 1));
    OK(dp_set_listener(pendulum, mix_hit, &hits));
    OK(dp_add_flip_event(pendulum, DP_EITHER, DP_CONTINUE, NULL));
    OK(dp_add_angle_event(pendulum, 1, 0, DP_RISING, DP_CONTINUE, NULL));
    OK(dp_add_function_event(pendulum, equal_rates, NULL, DP_EITHER, DP_CONTINUE, NULL));
    run_until(SECONDS);
    require(hits > 100, "finding events");
    OK(dp_get_ledger(pendulum, &ledger));
    mix(&ledger, sizeof ledger);
    report("events", method, "");
}

static void use_options(void) {
    start("auto");
    OK(dp_add_force(pendulum, spring, NULL, NULL));
    run_until(SECONDS);
    report("callback", "auto", "");

    start("rk4");
    OK(dp_set_option(pendulum, DP_OPTION_DAMPING_FACTOR, 0.999995));
    run_until(SECONDS);
    report("damping-factor", "rk4", "");

    for (size_t adaptive = 0; adaptive < 2; adaptive++) {
        start(METHODS[adaptive]);
        OK(dp_set_option(pendulum, DP_OPTION_TOLERANCE, 1e-7));
        OK(dp_advance_to(pendulum, -SECONDS));
        mix_state();
        report("loose-backward", METHODS[adaptive], "");
    }
}

static void play(void) {
    start("auto");
    for (int frame = 1; frame <= 60 * SECONDS; frame++) {
        OK(dp_advance_by(pendulum, 1.0 / 60));
        mix_state();
        if (frame % 100 == 0) {
            OK(dp_apply_impulse(pendulum, 2, 0.7, 0.1, -0.05));
            OK(dp_set_parameter(pendulum, DP_PIVOT_AX, (frame % 300 - 100) * 0.01));
        }
        if (frame % 5000 == 0) {
            dp_state poses[2];
            OK(dp_solve_tip(pendulum, frame * 1e-4, 1.2, poses));
            OK(dp_set_state(pendulum, &poses[1]));
        }
    }
    report("interaction", "auto", "");
}

static void analyse(int forced) {
    dp_lyapunov *lyapunov = NULL;
    dp_spectrum spectrum;
    dp_modes modes;
    dp_section_box box;
    dp_state on_section;
    double horizon = 0;
    double matrix[16];
    start("auto");
    if (forced) {
        add_forces();
    }
    OK(dp_lyapunov_create(pendulum, &lyapunov, 0, NULL));
    OK(dp_lyapunov_advance_to(lyapunov, SECONDS));
    OK(dp_lyapunov_get_spectrum(lyapunov, &spectrum));
    OK(dp_lyapunov_destroy(lyapunov));
    /* Over the run, this makes one different last bit into another trajectory. */
    require(spectrum.exponents[0] > 0.4, "being chaotic");
    mix(&spectrum, sizeof spectrum);
    if (dp_predictability_horizon(&spectrum, 1e-9, 0.1, &horizon) == DP_OK) {
        mix(&horizon, sizeof horizon);
    }
    OK(dp_transition_matrix(pendulum, DP_HAMILTONIAN, 5, matrix, NULL));
    mix(matrix, sizeof matrix);
    OK(dp_normal_modes(pendulum, DP_UP_DOWN, &modes));
    mix(&modes, sizeof modes);
    OK(dp_section_bounds(pendulum, -17, &box));
    mix(&box, sizeof box);
    OK(dp_section_start(pendulum, -5, 0.3, 0.2, &on_section));
    mix(&on_section, sizeof on_section);
    report("analysis", forced ? "forced" : "free", "");
}

/* The member count fills no vector evenly. Lines that differ only after the @ must agree. */
static void use_kernels(const char *set, int forced) {
    dp_state starts[MEMBERS];
    dp_state ends[MEMBERS];
    double masses[MEMBERS];
    double flips[MEMBERS];
    char variant[16];
    start("taylor");
    if (dp_set_instruction_set(pendulum, set) == DP_ERROR_UNSUPPORTED) {
        return;
    }
    if (forced) {
        add_forces();
    }
    for (int i = 0; i < MEMBERS; i++) {
        starts[i] = (dp_state){(6 + i) / 8.0, (16 - i) / 4.0, 0, 0};
        masses[i] = (8 + i) / 8.0;
    }
    const dp_members members = {.size = sizeof members,
                                .count = MEMBERS,
                                .starts = starts,
                                .varied_count = (size_t)forced,
                                .varied = (int32_t[]){DP_M2},
                                .values = masses};
    OK(dp_ensemble_advance(pendulum, &members, SECONDS, ends, NULL));
    OK(dp_ensemble_first_flip(pendulum, &members, SECONDS, flips, NULL));
    mix(ends, sizeof ends);
    mix(flips, sizeof flips);
    run_until(SECONDS);
    snprintf(variant, sizeof variant, "@%s", set);
    report("ensemble", forced ? "forced" : "free", variant);
}

static void add_loads(int with_contact) {
    OK(dp_set_formula(pendulum,
                      "a = 14; torque1 = a*sin(2*t) - 0.05*atan(9*omega1) + sign(cos(t))\n"
                      "torque2 = 0.2*tanh(theta1/9) + clamp(omega1 - omega2, -0.01, 0.01)\n"
                      "tip_fx = log(3 + tip_y) + exp(-tip_x^2)*(3 + tip_x)^-1.5 - "
                      "0.01*hypot(tip_vx, tip_vy)*tip_vx"));
    const int32_t ids[] = {DP_SPRING2, DP_ARMATURE2, DP_DRAG2, DP_PIVOT_VX,   DP_DRY1,
                           DP_DRY2,    DP_MIN2,      DP_MAX2,  DP_RESTITUTION};
    OK(dp_set_parameters(pendulum, with_contact ? 9 : 4, ids,
                         (double[]){0.3, 0.02, 0.01, 2, 0.2, 0.3, -2.7, 1, 0.9}));
}

static void bear_loads(const char *method, int with_contact) {
    static int hits;
    start(method);
    add_loads(with_contact);
    OK(dp_set_listener(pendulum, mix_hit, &hits));
    OK(dp_add_contact_event(pendulum, DP_IMPACT | DP_STICK | DP_RELEASE, DP_CONTINUE, NULL));
    run_until(20);
    mix_observables();
    report(with_contact ? "contact" : "formula", method, "");
}

static void go_in_lockstep(const char *set, int loaded) {
    enum { KNOTS = 9, BY = 2 };
    static dp_state states[MEMBERS][KNOTS];
    static double matrices[MEMBERS][KNOTS - 1][4][4 + BY];
    dp_state starts[MEMBERS];
    dp_carried crowd[MEMBERS];
    dp_indicators indicators[MEMBERS];
    double inputs[MEMBERS * (KNOTS - 1)];
    const double knots[KNOTS] = {0, 0.01, 0.02, 0.05, 0.1, 0.5, 0.51, 1, 1.25};
    const int32_t by[BY] = {DP_TORQUE2, DP_L1};
    char variant[16];
    start("taylor");
    if (dp_set_instruction_set(pendulum, set) == DP_ERROR_UNSUPPORTED) {
        return;
    }
    if (loaded) {
        add_loads(1);
        OK(dp_set_formula(pendulum,
                          "torque1 = 9*sin(2*t) + (theta1 > 1); pivot_ay = 4*cos(t/0.3)"));
    }
    for (int i = 0; i < MEMBERS * (KNOTS - 1); i++) {
        inputs[i] = (i % 7 - 3) / 4.0;
        starts[i % MEMBERS] = (dp_state){(6 + i % MEMBERS) / 8.0, 0.5, 0, 1};
        crowd[i % MEMBERS] = (dp_carried){starts[i % MEMBERS], 0, 1};
    }
    const dp_members members = {.size = sizeof members, .count = MEMBERS, .starts = starts};
    const dp_schedule schedule = {sizeof schedule, KNOTS, knots, 1, by, inputs};
    OK(dp_ensemble_linearise(pendulum, &members, &schedule, BY, by, (dp_state *)states,
                             (double *)matrices, NULL));
    OK(dp_ensemble_indicators(pendulum, &members, 5, indicators, NULL));
    OK(dp_ensemble_carry(pendulum, &members, 0.5, inputs, crowd, NULL, NULL));
    OK(dp_ensemble_advance(pendulum, &members, 10, starts, NULL));
    mix(states, sizeof states);
    mix(matrices, sizeof matrices);
    mix(indicators, sizeof indicators);
    mix(crowd, sizeof crowd);
    mix(starts, sizeof starts);
    run_until(10);
    snprintf(variant, sizeof variant, "@%s", set);
    report("lockstep", loaded ? "loaded" : "free", variant);
}

/* A cart between the ends of its rail, and a formula's state. */
static void start_on_a_cart(const char *method, double row[7]) {
    start(method);
    OK(dp_set_formula(pendulum, "u' = (9*sin(2*t) - u)/0.25 - cart_x; cart_force = u"));
    const int32_t ids[] = {DP_CART_MASS, DP_CART_DRY, DP_CART_MAX, DP_RESTITUTION, DP_DRAG2};
    OK(dp_set_parameters(pendulum, LENGTH(ids), ids, (double[]){1.5, 0.5, 0.75, 0.5, 0.01}));
    OK(dp_get_row(pendulum, DP_LAGRANGIAN, 7, row));
}

static void ride_a_cart(const char *method) {
    double row[7];
    start_on_a_cart(method, row);
    OK(dp_sample_rows(pendulum, 1, (double[]){10}, LENGTH(row), row, NULL));
    mix(row, sizeof row);
    report("cart", method, "");
}

static void ride_carts(const char *set) {
    double rows[MEMBERS][7];
    double slopes[MEMBERS][7];
    char variant[16];
    for (int i = 0; i < MEMBERS; i++) {
        start_on_a_cart("taylor", rows[i]);
        rows[i][0] = i / 4.0;
    }
    if (dp_set_instruction_set(pendulum, set) == DP_ERROR_UNSUPPORTED) {
        return;
    }
    const dp_members members = {
        .size = sizeof members, .count = MEMBERS, .starts = (dp_state *)rows, .width = 7};
    double samples[MEMBERS][7];
    OK(dp_ensemble_sensitivities(pendulum, &members, 1, (double[]){1}, 1, (int32_t[]){DP_CART_MASS},
                                 (dp_state *)samples, (double *)slopes, NULL));
    OK(dp_ensemble_advance(pendulum, &members, 3, (dp_state *)rows, NULL));
    mix(slopes, sizeof slopes);
    mix(rows, sizeof rows);
    snprintf(variant, sizeof variant, "@%s", set);
    report("carts", "taylor", variant);
}

static void find_structure(void) {
    dp_orbit orbit;
    dp_state starts[MEMBERS];
    start("auto");
    OK(dp_find_orbit(pendulum, &(dp_state){0.2, -0.28, 0, 0}, 1.16, -28.8, NULL, &orbit));
    OK(dp_surface_starts(pendulum, -5, 1, MEMBERS, starts));
    mix(&orbit, sizeof orbit);
    mix(starts, sizeof starts);
    report("structure", "auto", "");
}

static void hit_surfaces(void) {
    const dp_surface corner[2] = {
        {.y = -1.25, .normal_x = 0.25, .normal_y = 1, .restitution = 0.5, .friction = 0.75},
        {.x = -1.5, .normal_x = 1, .vx = 0.0625, .restitution = 1, .radius = 0.125}};
    start("auto");
    OK(dp_set_parameters(pendulum, 3, (const int32_t[]){DP_SPRING1, DP_DRY2, DP_MIN2},
                         (const double[]){2, 0.25, -2.75}));
    for (int frame = 0; frame < 600; frame++) {
        dp_touch touches[4];
        double pull[2];
        OK(dp_carry_among(pendulum, (frame % 64 - 32) / 1024.0, 0, frame % 2 / 512.0, 1 / 64.0, 2,
                          corner, touches, pull));
        mix(touches, sizeof touches);
        mix(pull, sizeof pull);
    }
    report("surfaces", "auto", "");
}

static void use_long_numbers(void) {
    dp_state states[2];
    start("auto");
    add_forces();
    OK(dp_exact(pendulum, 2, (double[]){0.3, 4}, states));
    mix(states, sizeof states);
    report("exact", "auto", "");
}

static void use_a_potential(void) {
    start("auto");
    OK(dp_set_formula(pendulum,
                      "potential = cosh(tip_x) + asin(tip_y/3) - 1/hypot(tip_x, 3 + tip_y)"
                      "; torque2 = mod(t, 0.7) - acos(0.5*sin(t)) + sinh(omega1/9)"));
    run_until(20);
    mix_observables();
    report("potential", "auto", "");
}

static size_t save_in_mid_step(const char *method, uint8_t snapshot[SNAPSHOT_CAPACITY]) {
    size_t size = 0;
    start(method);
    add_forces();
    OK(dp_add_flip_event(pendulum, DP_EITHER, DP_CONTINUE, NULL));
    OK(dp_advance_to(pendulum, 1.23456));
    OK(dp_save(pendulum, SNAPSHOT_CAPACITY, snapshot, &size));
    return size;
}

static void print_snapshots(void) {
    static uint8_t snapshot[SNAPSHOT_CAPACITY];
    for (size_t m = 0; m < LENGTH(METHODS); m++) {
        const size_t size = save_in_mid_step(METHODS[m], snapshot);
        for (size_t i = 0; i < size; i++) {
            printf("%02x", snapshot[i]);
        }
        printf("\n");
    }
}

static void resume_snapshots(void) {
    static char line[2 * SNAPSHOT_CAPACITY + 2];
    static uint8_t snapshot[SNAPSHOT_CAPACITY];
    for (size_t m = 0; m < LENGTH(METHODS); m++) {
        require(fgets(line, sizeof line, stdin) != NULL, "reading a snapshot");
        const size_t size = strlen(line) / 2;
        for (size_t i = 0; i < size; i++) {
            snapshot[i] = (uint8_t)strtoul((char[]){line[2 * i], line[2 * i + 1], 0}, NULL, 16);
        }
        start("auto");
        OK(dp_restore(pendulum, size, snapshot));
        run_until(CONTINUED_UNTIL);
        report("continued", METHODS[m], "");
    }
}

static void print_fingerprint(int brief) {
    static uint8_t snapshot[SNAPSHOT_CAPACITY];
    for (size_t m = 0; m < LENGTH(METHODS); m++) {
        swing(METHODS[m], 1, m % 2 == 0 ? DP_LAGRANGIAN : DP_HAMILTONIAN);
        if (!brief || m < 3) {
            swing(METHODS[m], 1, m % 2 == 0 ? DP_HAMILTONIAN : DP_LAGRANGIAN);
        }
        if (!brief) {
            swing(METHODS[m], 0, DP_LAGRANGIAN);
            swing(METHODS[m], 0, DP_HAMILTONIAN);
        }
        if (!brief || m == 0) {
            watch_events(METHODS[m]);
        }
        come_to_rest(METHODS[m]);
        bear_loads(METHODS[m], m % 2 == 1);
        /* The original runs on, so this is what a restored snapshot must give. */
        save_in_mid_step(METHODS[m], snapshot);
        run_until(CONTINUED_UNTIL);
        report("continued", METHODS[m], "");
    }
    use_options();
    play();
    bear_loads("taylor", 1);
    find_structure();
    use_long_numbers();
    hit_surfaces();
    use_a_potential();
    for (int forced = brief; forced < 2; forced++) {
        analyse(forced);
        for (size_t set = 0; set < LENGTH(SETS); set++) {
            use_kernels(SETS[set], forced);
            go_in_lockstep(SETS[set], forced);
        }
    }
    for (size_t m = 0; m < LENGTH(METHODS); m += 1 + (size_t)brief) {
        ride_a_cart(METHODS[m]);
    }
    for (size_t set = 0; set < LENGTH(SETS); set++) {
        ride_carts(SETS[set]);
    }
}

static void flush_subnormals(void) {
#if defined(X86)
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x0040 };
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#elif defined(__aarch64__)
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1U << 24U));
#endif
    volatile double smallest_normal = DBL_MIN;
    require(smallest_normal / 2 == 0, "flushing to zero");
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    if (strcmp(mode, "save") == 0) {
        print_snapshots();
    } else if (strcmp(mode, "resume") == 0) {
        resume_snapshots();
    } else if (strcmp(mode, "underflow") == 0) {
        flush_subnormals();
        for (size_t m = 0; m < LENGTH(METHODS); m++) {
            come_to_rest(METHODS[m]);
        }
    } else {
        if (strcmp(mode, "flush") == 0) {
            flush_subnormals();
        }
        print_fingerprint(strcmp(mode, "brief") == 0);
    }
    OK(dp_destroy(pendulum));
    return EXIT_SUCCESS;
}
