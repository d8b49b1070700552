#include "setup.h"

#include "console.h"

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
    add(flags, &flags->cart_x, "cart_x", FLAG_NUMBER, "start position of the cart, m [0]");
    add(flags, &flags->cart_v, "cart_v", FLAG_NUMBER, "start velocity of the cart, m/s [0]");
    add(flags, &flags->model, "model", FLAG_CHOICE, "how mass is spread [point-masses]");
    add_parameters(flags);
    add(flags, &flags->formula, "formula", FLAG_TEXT,
        "forces of your own, such as 'a = 4; torque1 = a*sin(2*t)'");
    add(flags, &flags->set, "set", FLAG_SETTING,
        "a parameter or a state of the formula; may be repeated");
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
    flags->set.settings = flags->settings;
    flags->max_step.value = INFINITY;
    flags->max_step.may_be_infinite = true;
    flags->model.choices = shape_name;
    flags->method.choices = dp_method_name;
    flags->formulation.choices = formulation_name;
    read_flags(argc, argv, summary, flags->count, flags->all);
}

static bool is_flag_of(const char *field, const flag *suspect) {
    size_t n = 0;
    while (field[n] && suspect->name[n] == (field[n] == '_' ? '-' : field[n])) {
        n++;
    }
    return !field[n] && !suspect->name[n];
}

/* On failure, blames the suspect that the library's record names, or else all of them. */
static void check(const dp_system *system, dp_status status, size_t count,
                  const flag *const *suspects) {
    if (status >= 0) {
        return;
    }
    dp_failure failure;
    require(dp_get_failure(system, &failure));
    char blamed[512] = "";
    for (int all = 0; all <= 1 && !blamed[0]; all++) {
        for (size_t i = 0; i < count; i++) {
            if (suspects[i]->text && (all || is_flag_of(failure.field, suspects[i]))) {
                const size_t used = strlen(blamed);
                snprintf(blamed + used, sizeof blamed - used, "%s--%s", used ? ", " : "",
                         suspects[i]->name);
            }
        }
    }
    refuse("%s: %s", blamed, failure.text);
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

static _Noreturn void refuse_setting(const dp_system *system, const char *name) {
    char known[512] = "";
    const char *own = NULL;
    for (int32_t i = 0; dp_get_formula_parameter(system, i, &own) == DP_OK && own; i++) {
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", own);
    }
    for (int32_t i = 4; dp_get_state_name(system, i, &own) == DP_OK && own; i++) {
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", own);
    }
    refuse("--set: '%s' is no parameter or state of --formula, which has %s", name,
           known[0] ? known : "none");
}

static void set_formula(dp_system *system, const setup *flags) {
    if (flags->formula.text && dp_set_formula(system, flags->formula.text) < 0) {
        /* The message begins with the word "formula". */
        const char *message = dp_get_message(system);
        refuse("--%s%s", strncmp(message, "formula", strlen("formula")) ? "formula: " : "",
               message);
    }
    const flag *set = &flags->set;
    for (size_t i = 0; i < (size_t)set->value; i++) {
        const setting *given = &flags->settings[i];
        int32_t id = 0;
        if (find_further_state(system, given->name) >= 0) {
            continue; /* It is part of the start. */
        }
        if (dp_find_parameter(system, given->name, &id) < 0 || id < DP_FORMULA_PARAMETER) {
            refuse_setting(system, given->name);
        }
        check(system, dp_set_parameter(system, id, given->value), 1, &set);
    }
}

/* The angle nearest to `angle` that the stops of a joint, 0 or 1, allow. */
static double within_stops(const setup *flags, int joint, double angle) {
    return fmin(fmax(angle, flags->parameters[DP_MIN1 + joint].value),
                flags->parameters[DP_MAX1 + joint].value);
}

bool is_within_stops(const setup *flags, const dp_state *state) {
    const double elbow = state->theta2 - state->theta1;
    return within_stops(flags, 0, state->theta1) == state->theta1 &&
           within_stops(flags, 1, elbow) == elbow;
}

static bool has_cart(const setup *flags) {
    return isfinite(flags->parameters[DP_CART_MASS].value);
}

static void set_start(dp_system *system, const setup *flags) {
    whole_state start = state_now(system, DP_LAGRANGIAN);
    const flag *model = flags->parameters;
    const flag *given[] = {
        &flags->theta1,  &flags->theta2,      &flags->omega1,     &flags->omega2,  &flags->cart_x,
        &flags->cart_v,  &flags->set,         &model[DP_MIN1],    &model[DP_MAX1], &model[DP_MIN2],
        &model[DP_MAX2], &model[DP_CART_MIN], &model[DP_CART_MAX]};
    for (size_t v = 0; v <= CART_V; v++) {
        if (given[v]->text && v >= CART_X && !has_cart(flags)) {
            refuse("--%s needs a cart: give --cart-mass", given[v]->name);
        }
        start.y[v] = given[v]->text ? given[v]->value : start.y[v];
    }
    for (size_t i = 0; i < (size_t)flags->set.value; i++) {
        const int32_t v = find_further_state(system, flags->settings[i].name);
        if (v >= 0) {
            start.y[v] = flags->settings[i].value;
        }
    }
    if (flags->chooses_starts && !is_within_stops(flags, &start.links)) {
        start.links.theta1 = within_stops(flags, 0, 0);
        start.links.theta2 = start.links.theta1 + within_stops(flags, 1, 0);
    }
    check(system, start_from(system, &start), COUNT(given), given);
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

static _Thread_local char reported_cause[DP_MESSAGE_SIZE];

static int32_t keep_cause(const char *message, void *user) {
    (void)user;
    snprintf(reported_cause, sizeof reported_cause, "%s", message);
    return 0;
}

const char *latest_cause(void) {
    return reported_cause;
}

dp_system *create_pendulum(const setup *flags) {
    dp_system *system = NULL;
    require(dp_create(NULL, &system, 0, NULL));
    require(dp_set_reporter(system, keep_cause, NULL));

    /* Only the clock knows how far it can run. */
    const flag *duration = &flags->duration;
    check(system, dp_set_time(system, duration->value), 1, &duration);
    require(dp_set_time(system, 0));

    set_model(system, flags);
    set_formula(system, flags);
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

const char *explain_failure(dp_system *system, const whole_state *start, double duration) {
    if (start_from(system, start) == DP_OK) {
        dp_advance_to(system, duration);
    }
    return dp_get_message(system);
}

/* Only such a model has surfaces of constant energy. */
bool conserves_energy(const dp_system *system) {
    double factor = 1;
    require(dp_get_option(system, DP_OPTION_DAMPING_FACTOR, &factor));
    return factor == 1 && dp_surface_starts(system, 0, 0, 0, NULL) != DP_ERROR_UNSUPPORTED;
}

void note_doubtful_flags(const setup *flags) {
    for (size_t i = 0; i < flags->count; i++) {
        note_doubts(flags->all[i]);
    }
    for (int32_t id = DP_CART_FORCE; id <= DP_CART_MAX && !has_cart(flags); id++) {
        note_unused(&flags->parameters[id], "there is no cart without --cart-mass");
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

void note_flags_unused_by_tangents(const setup *flags) {
    const flag *unused[] = {&flags->method, &flags->formulation, &flags->dt};
    for (size_t i = 0; i < COUNT(unused); i++) {
        note_unused(unused[i], "the tangent equations have their own integrator, set by --tol");
    }
}
