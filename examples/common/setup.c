#include "setup.h"

#include "console.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double MAX_FIXED_STEPS = 1e12;

static const char *const PARAMETER_HELP[MAX_PARAMETERS] = {
    [DP_L1] = "length of link 1, m [1]",
    [DP_L2] = "length of link 2, m [1]",
    [DP_M1] = "mass of link 1, kg [1]",
    [DP_M2] = "mass of link 2, kg [1]",
    [DP_C1] = "from the pivot to link 1's centre of mass, m [by --model]",
    [DP_C2] = "from the elbow to link 2's centre of mass, m [by --model]",
    [DP_I1] = "inertia of link 1 about its centre of mass, kg m^2 [by --model]",
    [DP_I2] = "inertia of link 2 about its centre of mass, kg m^2 [by --model]",
    [DP_GRAVITY] = "downward acceleration, m/s^2 [9.80665]",
    [DP_DRAG1] = "linear drag at link 1's centre of mass, kg/s [0]",
    [DP_DRAG2] = "linear drag at link 2's centre of mass, kg/s [0]",
    [DP_WIND_FORCE] = "constant force at each centre of mass, N [0]",
    [DP_WIND_ANGLE] = "the wind's direction, counter-clockwise from +x [0]",
    [DP_CHARGE1] = "charge on link 1, C; it does not affect the motion [0]",
    [DP_CHARGE2] = "charge on link 2, C [0]",
    [DP_BZ] = "magnetic field out of the plane, T [0]",
    [DP_FRICTION1] = "viscous friction at the pivot, N m s [0]",
    [DP_FRICTION2] = "viscous friction at the elbow, N m s [0]",
    [DP_TORQUE1] = "motor torque at the pivot, N m [0]",
    [DP_TORQUE2] = "motor torque at the elbow, N m [0]",
    [DP_PIVOT_AX] = "the pivot's acceleration to the right, m/s^2 [0]",
    [DP_PIVOT_AY] = "the pivot's acceleration upward, m/s^2 [0]",
};

static const char *shape_name(int32_t shape) {
    static const char *const NAMES[] = {
        [DP_SHAPE_POINT_MASSES] = "point-masses", [DP_SHAPE_RODS] = "rods", NULL};
    return NAMES[shape];
}

static const char *formulation_name(int32_t formulation) {
    static const char *const NAMES[] = {
        [DP_LAGRANGIAN] = "lagrangian", [DP_HAMILTONIAN] = "hamiltonian", NULL};
    return NAMES[formulation];
}

/* Lists a flag under the library's name for it, with hyphens for underscores. */
static void add(setup *flags, flag *added, const char *name, flag_kind kind, const char *help) {
    char *spelled = flags->names[flags->count];
    snprintf(spelled, MAX_FLAG_NAME, "%s", name);
    for (char *c = strchr(spelled, '_'); c; c = strchr(c, '_')) {
        *c = '-';
    }
    *added = (flag){.name = spelled, .kind = kind, .help = help ? help : ""};
    flags->all[flags->count++] = added;
}

void read_setup(setup *flags, int argc, char **argv, const char *summary, size_t own_count,
                flag *const *own) {
    *flags = (setup){.count = own_count};
    for (size_t i = 0; i < own_count; i++) {
        flags->all[i] = own[i];
    }
    add(flags, &flags->duration, "duration", FLAG_TIME, "how long to run, s [10]");
    add(flags, &flags->theta1, "theta1", FLAG_ANGLE, "start angle of link 1 [120deg]");
    add(flags, &flags->theta2, "theta2", FLAG_ANGLE, "start angle of link 2 [-30deg]");
    add(flags, &flags->omega1, "omega1", FLAG_RATE, "start rate of link 1 [0]");
    add(flags, &flags->omega2, "omega2", FLAG_RATE, "start rate of link 2 [0]");
    add(flags, &flags->model, "model", FLAG_CHOICE, "how mass is spread [point-masses]");
    for (int32_t id = 0; id < MAX_PARAMETERS && dp_parameter_name(id); id++) {
        add(flags, &flags->parameters[id], dp_parameter_name(id),
            id == DP_WIND_ANGLE ? FLAG_ANGLE : FLAG_NUMBER, PARAMETER_HELP[id]);
    }
    add(flags, &flags->method, "method", FLAG_CHOICE, "the integrator [auto]");
    add(flags, &flags->formulation, "formulation", FLAG_CHOICE,
        "the variables of rk4 and dop853 [lagrangian]");
    add(flags, &flags->tol, dp_option_name(DP_OPTION_TOLERANCE), FLAG_NUMBER,
        "error of one adaptive step, up to 1e-3 [2.2e-16]");
    add(flags, &flags->dt, dp_option_name(DP_OPTION_DT), FLAG_TIME,
        "step of the fixed-step methods, s [0.001]");
    add(flags, &flags->damping_factor, dp_option_name(DP_OPTION_DAMPING_FACTOR), FLAG_NUMBER,
        "multiplies the rates after each fixed step [1]");
    add(flags, &flags->crawl_limit, dp_option_name(DP_OPTION_CRAWL_LIMIT), FLAG_NUMBER,
        "tiny adaptive steps in a row before giving up [2e6]");
    flags->duration.value = 10;
    flags->model.choices = shape_name;
    flags->method.choices = dp_method_name;
    flags->formulation.choices = formulation_name;
    read_flags(argc, argv, summary, flags->count, flags->all);
}

static bool mentions(const char *message, const flag *suspect) {
    char field[MAX_FLAG_NAME];
    snprintf(field, sizeof field, "%s", suspect->name);
    for (char *c = strchr(field, '-'); c; c = strchr(c, '-')) {
        *c = '_';
    }
    for (const char *at = strstr(message, field); at; at = strstr(at + 1, field)) {
        if ((at == message || !isalnum((unsigned char)at[-1])) &&
            !isalnum((unsigned char)at[strlen(field)])) {
            return true;
        }
    }
    return false;
}

/* On failure, blames the suspects that the library's message mentions, or else all of them. */
static void check(const dp_system *system, dp_status status, size_t count,
                  const flag *const *suspects) {
    if (status >= 0) {
        return;
    }
    const char *message = dp_get_message(system);
    char blamed[512] = "";
    for (int all = 0; all <= 1 && !blamed[0]; all++) {
        for (size_t i = 0; i < count; i++) {
            if (suspects[i]->text && (all || mentions(message, suspects[i]))) {
                const size_t used = strlen(blamed);
                snprintf(blamed + used, sizeof blamed - used, "%s--%s", used ? ", " : "",
                         suspects[i]->name);
            }
        }
    }
    refuse("%s: %s", blamed, message);
}

static void set_model(dp_system *system, const setup *flags) {
    int32_t ids[MAX_PARAMETERS];
    double values[MAX_PARAMETERS];
    const flag *given[MAX_PARAMETERS];
    size_t count = 0;
    for (int32_t id = 0; id < MAX_PARAMETERS; id++) {
        if (flags->parameters[id].text) {
            given[count] = &flags->parameters[id];
            ids[count] = id;
            values[count++] = flags->parameters[id].value;
        }
    }
    require(dp_set_shape(system, (int32_t)flags->model.value));
    check(system, dp_set_parameters(system, count, ids, values), count, given);
}

static void set_start(dp_system *system, const setup *flags) {
    dp_state start;
    require(dp_get_state(system, &start));
    const flag *given[] = {&flags->theta1, &flags->theta2, &flags->omega1, &flags->omega2};
    double *fields[] = {&start.theta1, &start.theta2, &start.omega1, &start.omega2};
    for (size_t i = 0; i < COUNT(given); i++) {
        if (given[i]->text) {
            *fields[i] = given[i]->value;
        }
    }
    check(system, dp_set_state(system, &start), COUNT(given), given);
}

static void set_option(dp_system *system, int32_t option, const flag *given) {
    if (given->text) {
        check(system, dp_set_option(system, option, given->value), 1, &given);
    }
}

/* The methods with a fixed step are those that accept a damping factor. */
static bool takes_fixed_steps(dp_system *system) {
    double factor = 1;
    require(dp_get_option(system, DP_OPTION_DAMPING_FACTOR, &factor));
    const bool accepted = dp_set_option(system, DP_OPTION_DAMPING_FACTOR, 0.5) == DP_OK;
    require(dp_set_option(system, DP_OPTION_DAMPING_FACTOR, factor));
    return accepted;
}

static void check_step_count(dp_system *system, double duration) {
    double dt = 0;
    require(dp_get_option(system, DP_OPTION_DT, &dt));
    if (takes_fixed_steps(system) && fabs(duration) > MAX_FIXED_STEPS * dt) {
        refuse("--duration %g at --dt %g takes more than the limit of %g steps", duration, dt,
               MAX_FIXED_STEPS);
    }
}

dp_system *create_pendulum(const setup *flags) {
    dp_system *system = NULL;
    require(dp_create(NULL, &system, 0, NULL));

    /* Only the clock knows how far it can run. */
    const flag *duration = &flags->duration;
    check(system, dp_set_time(system, duration->value), 1, &duration);
    require(dp_set_time(system, 0));

    set_model(system, flags);
    if (flags->method.text) {
        require(dp_set_method(system, dp_method_name((int32_t)flags->method.value)));
    }
    require(dp_set_formulation(system, (int32_t)flags->formulation.value));
    set_option(system, DP_OPTION_TOLERANCE, &flags->tol);
    set_option(system, DP_OPTION_DT, &flags->dt);
    set_option(system, DP_OPTION_DAMPING_FACTOR, &flags->damping_factor);
    set_option(system, DP_OPTION_CRAWL_LIMIT, &flags->crawl_limit);
    check_step_count(system, duration->value);
    set_start(system, flags);
    return system;
}

const char *explain_failure(dp_system *system, const dp_state *start, double duration) {
    if (dp_set_state(system, start) == DP_OK) {
        dp_advance_to(system, duration);
    }
    return dp_get_message(system);
}

bool conserves_energy(const setup *flags) {
    static const int32_t WORKING[] = {DP_DRAG1,     DP_DRAG2,     DP_WIND_FORCE,
                                      DP_FRICTION1, DP_FRICTION2, DP_TORQUE1,
                                      DP_TORQUE2,   DP_PIVOT_AX,  DP_PIVOT_AY};
    for (size_t i = 0; i < COUNT(WORKING); i++) {
        if (flags->parameters[WORKING[i]].value != 0) {
            return false;
        }
    }
    return !flags->damping_factor.text || flags->damping_factor.value == 1;
}

void note_doubtful_flags(const setup *flags) {
    for (size_t i = 0; i < flags->count; i++) {
        note_doubts(flags->all[i]);
    }
}

void note_flags_unused_by_method(const setup *flags) {
    dp_system *probe = create_pendulum(flags);
    const char *method = NULL;
    require(dp_get_method(probe, &method));
    const bool fixed_step = takes_fixed_steps(probe);
    dp_destroy(probe);

    char reason[128];
    if (fixed_step) {
        snprintf(reason, sizeof reason, "%s takes fixed steps, of --dt", method);
        note_unused(&flags->tol, reason);
        note_unused(&flags->crawl_limit, reason);
    } else {
        snprintf(reason, sizeof reason,
                 "%s chooses its own steps, by --tol; for a fixed step, add --method rk4", method);
        note_unused(&flags->dt, reason);
    }
    if (strcmp(method, "rk4") != 0 && strcmp(method, "dop853") != 0) {
        snprintf(reason, sizeof reason, "%s has its own variables; rk4 and dop853 take either set",
                 method);
        note_unused(&flags->formulation, reason);
    }
}
