#include "setup.h"

#include "console.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double MAX_STEPS = 1e12;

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
    *added = (flag){.name = spelled, .kind = kind, .help = help};
    flags->all[flags->count++] = added;
}

static flag_kind kind_of_unit(const char *unit) {
    if (strcmp(unit, "rad") == 0) {
        return FLAG_ANGLE;
    }
    if (strcmp(unit, "rad/s") == 0) {
        return FLAG_RATE;
    }
    return strcmp(unit, "s") == 0 ? FLAG_TIME : FLAG_NUMBER;
}

static void add_parameters(setup *flags) {
    dp_parameter_info info;
    for (int32_t id = 0; id < MAX_PARAMETERS && dp_describe_parameter(id, &info) == DP_OK; id++) {
        char initial[32] = "by --model";
        if (id < DP_C1 || id > DP_I2) {
            snprintf(initial, sizeof initial, "%g", info.initial);
        }
        snprintf(flags->parameter_help[id], MAX_FLAG_HELP, "%s%s%s [%s]", info.help,
                 info.unit[0] ? ", " : "", info.unit, initial);
        flag *added = &flags->parameters[id];
        add(flags, added, info.name, kind_of_unit(info.unit), flags->parameter_help[id]);
        added->value = info.initial;
        added->may_be_infinite = isinf(info.lowest) || isinf(info.highest);
    }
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
    add_parameters(flags);
    add(flags, &flags->method, "method", FLAG_CHOICE, "the integrator [auto]");
    add(flags, &flags->formulation, "formulation", FLAG_CHOICE,
        "the variables of rk4 and dop853 [lagrangian]");
    add(flags, &flags->tol, dp_option_name(DP_OPTION_TOLERANCE), FLAG_NUMBER,
        "error of one adaptive step, up to 1e-3 [2.2e-16]");
    add(flags, &flags->dt, dp_option_name(DP_OPTION_DT), FLAG_TIME,
        "step of the fixed-step methods, s [0.001]");
    add(flags, &flags->max_step, dp_option_name(DP_OPTION_MAX_STEP), FLAG_TIME,
        "longest step of any method, s [inf]");
    add(flags, &flags->damping_factor, dp_option_name(DP_OPTION_DAMPING_FACTOR), FLAG_NUMBER,
        "multiplies the rates after each fixed step [1]");
    add(flags, &flags->crawl_limit, dp_option_name(DP_OPTION_CRAWL_LIMIT), FLAG_NUMBER,
        "tiny adaptive steps in a row before giving up [2e6]");
    flags->duration.value = 10;
    flags->max_step.value = INFINITY;
    flags->max_step.may_be_infinite = true;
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

static void check_step_count(double duration, const char *step_flag, double step) {
    if (fabs(duration) > MAX_STEPS * step) {
        refuse("--duration %g at --%s %g takes more than the limit of %g steps", duration,
               step_flag, step, MAX_STEPS);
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
    set_option(system, DP_OPTION_MAX_STEP, &flags->max_step);
    set_option(system, DP_OPTION_DAMPING_FACTOR, &flags->damping_factor);
    set_option(system, DP_OPTION_CRAWL_LIMIT, &flags->crawl_limit);
    check_step_count(duration->value, flags->max_step.name, flags->max_step.value);
    if (takes_fixed_steps(system)) {
        double dt = 0;
        require(dp_get_option(system, DP_OPTION_DT, &dt));
        check_step_count(duration->value, flags->dt.name, dt);
    }
    set_start(system, flags);
    return system;
}

const char *explain_failure(dp_system *system, const dp_state *start, double duration) {
    if (dp_set_state(system, start) == DP_OK) {
        dp_advance_to(system, duration);
    }
    return dp_get_message(system);
}

/* Any parameter that is not named here is taken to do work, which at worst costs a ledger. */
static bool does_no_work(int32_t id, const dp_parameter_info *info) {
    return strcmp(info->group, "links") == 0 || id == DP_GRAVITY || id == DP_WIND_ANGLE ||
           id == DP_CHARGE1 || id == DP_CHARGE2 || id == DP_BZ;
}

bool conserves_energy(const setup *flags) {
    dp_parameter_info info;
    for (int32_t id = 0; id < MAX_PARAMETERS && dp_describe_parameter(id, &info) == DP_OK; id++) {
        if (flags->parameters[id].value != info.initial && !does_no_work(id, &info)) {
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
