#include "generator.h"

#include <math.h>
#include <stdio.h>

static double sign_of(double x) {
    return (x > 0) - (x < 0);
}

static double logistic(double x) {
    return 0.5 * (1 + tanh(x / 2));
}

/* Each shape is written once for the formula and once for C, and is at most about 1 in size. */
#define SHAPES(X)                                                                                  \
    X("exp(-x^2)", exp(-x *x))                                                                     \
    X("2.718281828459045^(-x*x)", exp(-x *x))                                                      \
    X("10^(-x^2)", pow(10, -x *x))                                                                 \
    X("exp(-x^8)", exp(-pow(x, 8)))                                                                \
    X("exp(-abs(x))", exp(-fabs(x)))                                                               \
    X("x*exp(-x^2)", x *exp(-x *x))                                                                \
    X("1/(1 + x^2)", 1 / (1 + x * x))                                                              \
    X("1/(1 + x^12)", 1 / (1 + pow(x, 12)))                                                        \
    X("(1 + x^2)^-1.5", pow(1 + x * x, -1.5))                                                      \
    X("1/cosh(x)^2", 1 - tanh(x) * tanh(x))                                                        \
    X("1 - tanh(x)^2", 1 - tanh(x) * tanh(x))                                                      \
    X("max(0, 1 - x^2)^2", pow(fmax(0, 1 - x * x), 2))                                             \
    X("max(0, 1 - abs(x))", fmax(0, 1 - fabs(x)))                                                  \
    X("sqrt(max(0, 1 - x^2))", sqrt(fmax(0, 1 - x * x)))                                           \
    X("(x > -1)*(x < 1)", fabs(x) < 1)                                                             \
    X("(abs(x) < 1)*cos(pi*x/2)", fabs(x) < 1 ? cos(PI * x / 2) : 0)                               \
    X("tanh(x + 1) - tanh(x - 1)", tanh(x + 1) - tanh(x - 1))                                      \
    X("tanh(x)", tanh(x))                                                                          \
    X("sinh(x)/cosh(x)", tanh(x))                                                                  \
    X("1/(1 + exp(-x))", logistic(x))                                                              \
    X("exp(x)/(1 + exp(x))", logistic(x))                                                          \
    X("log(1 + exp(x)) - log(1 + exp(x - 1))",                                                     \
      fmax(x, 0) + log1p(exp(-fabs(x))) - fmax(x - 1, 0) - log1p(exp(-fabs(x - 1))))               \
    X("atan(x)", atan(x))                                                                          \
    X("atan2(x, 1)", atan(x))                                                                      \
    X("atan2(1, x)/3", atan2(1, x) / 3)                                                            \
    X("asin(x/hypot(x, 1))", atan(x))                                                              \
    X("acos(x/(1 + x^2))", acos(x / (1 + x * x)))                                                  \
    X("x/sqrt(1 + x^2)", x / sqrt(1 + x * x))                                                      \
    X("x/(1 + abs(x))", x / (1 + fabs(x)))                                                         \
    X("x/(1 + x^2)", x / (1 + x * x))                                                              \
    X("x^2/(1 + x^2)", x *x / (1 + x * x))                                                         \
    X("x^5/(1 + x^6)", pow(x, 5) / (1 + pow(x, 6)))                                                \
    X("sin(atan(x))/atan(x)", x == 0 ? 1 : sin(atan(x)) / atan(x))                                 \
    X("tanh(x)/x", x == 0 ? 1 : tanh(x) / x)                                                       \
    X("clamp(x, -1, 1)", fmin(fmax(x, -1), 1))                                                     \
    X("clamp(x, -1, 1)^31", pow(fmin(fmax(x, -1), 1), 31))                                         \
    X("min(abs(x), 1)^1.5", pow(fmin(fabs(x), 1), 1.5))                                            \
    X("tanh(x)^9", pow(tanh(x), 9))                                                                \
    X("sin(2*atan(x))^48", pow(sin(2 * atan(x)), 48))                                              \
    X("floor(clamp(x, -2.5, 2.5))/3", floor(fmin(fmax(x, -2.5), 2.5)) / 3)                         \
    X("mod(2.5*tanh(x) + 0.3, 1)", 2.5 * tanh(x) + 0.3 - floor(2.5 * tanh(x) + 0.3))               \
    X("(x > 0)", x > 0)                                                                            \
    X("sign(x)", sign_of(x))                                                                       \
    X("x/abs(x)", sign_of(x))                                                                      \
    X("2*x/sqrt(4*x^2)", sign_of(x))

#define AS_TEXT(text, value) text,
static const char *const SHAPE_TEXTS[] = {SHAPES(AS_TEXT)};

static double shape_at(int shape, double x) {
#define AS_VALUE(text, value)                                                                      \
    if (shape-- == 0) {                                                                            \
        return (value);                                                                            \
    }
    SHAPES(AS_VALUE)
    return NAN;
}

enum { TIME, TRAIN, THETA1, THETA2, ELBOW, TIP_X, TIP_Y, OMEGA1, OMEGA2, VARIABLE_COUNT };

static const char *const VARIABLE_TEXTS[VARIABLE_COUNT] = {
    "t", "sin(9*t)", "theta1", "theta2", "theta2 - theta1", "tip_x", "tip_y", "omega1", "omega2"};

static double variable_at(int variable, double t, const double y[4]) {
    switch (variable) {
    case TIME:
        return t;
    case TRAIN:
        return sin(9 * t);
    case ELBOW:
        return y[1] - y[0];
    case TIP_X:
        return sin(y[0]) + sin(y[1]);
    case TIP_Y:
        return -cos(y[0]) - cos(y[1]);
    default:
        return y[variable < ELBOW ? variable - THETA1 : 2 + variable - OMEGA1];
    }
}

static const char *const OUTPUTS[] = {"torque1", "torque2", "tip_fx", "elbow_fy"};

/* The cosines would round away the first 1e-8 rad of a fall from the highest or lowest point. */
static double distance_from_centre(const force_term *term, double t, const double y[4]) {
    if (term->variable != TIP_Y || fabs(term->centre) != 2) {
        return variable_at(term->variable, t, y) - term->centre;
    }
    const double extreme = term->centre > 0 ? PI : 0;
    return -term->centre * (pow(sin((y[0] - extreme) / 2), 2) + pow(sin((y[1] - extreme) / 2), 2));
}

void case_torques(const random_case *problem, double t, const double y[4], double torque[2]) {
    torque[0] = torque[1] = 0;
    for (const force_term *term = problem->term; term < problem->term + problem->term_count;
         term++) {
        const double x = distance_from_centre(term, t, y) / term->width;
        const double force = term->amplitude * shape_at(term->shape, x);
        const int output = term->output;
        torque[0] += force * (output == 0   ? 1
                              : output == 1 ? -1
                              : output == 2 ? cos(y[0])
                                            : sin(y[0]));
        torque[1] += force * (output == 1 ? 1 : output == 2 ? cos(y[1]) : 0);
    }
}

double case_longest_step(const random_case *problem, const double slope[4]) {
    double step = 2e-3;
    for (const force_term *term = problem->term; term < problem->term + problem->term_count;
         term++) {
        const double angles = fabs(slope[0]) + fabs(slope[1]);
        const double pace = term->variable == TIME    ? 1
                            : term->variable == TRAIN ? 9
                            : term->variable < OMEGA1
                                ? angles + 0.1
                                : fabs(slope[2 + term->variable - OMEGA1]) + 1;
        step = fmin(step, 0.2 * term->width / pace);
    }
    return step;
}

int case_rate_on_centre(const force_term *term, const double y[4]) {
    const int rate = 2 + term->variable - OMEGA1;
    return term->variable >= OMEGA1 && fabs(y[rate] - term->centre) <= 3 * term->width ? rate : 0;
}

static int random_below(uint64_t *seed, size_t count) {
    return (int)((random_bits(seed) >> 16U) % count);
}

/* To three digits, as people type them. */
static double typed(double x) {
    const double scale = pow(10, 2 - floor(log10(fabs(x))));
    return round(x * scale) / scale;
}

static int write_term(const force_term *term, const char *suffix, char *text, size_t size) {
    int length =
        snprintf(text, size, "a%s = %.17g; c%s = %.17g; x%s = (%s - c%s)/%.17g; %s = a%s*(", suffix,
                 term->amplitude, suffix, term->centre, suffix, VARIABLE_TEXTS[term->variable],
                 suffix, term->width, OUTPUTS[term->output], suffix);
    for (const char *c = SHAPE_TEXTS[term->shape]; *c != '\0'; c++) {
        const bool is_argument =
            *c == 'x' && c[1] != 'p' && (c == SHAPE_TEXTS[term->shape] || c[-1] != 'a');
        length +=
            snprintf(text + length, size - (size_t)length, "%c%s", *c, is_argument ? suffix : "");
    }
    return length + snprintf(text + length, size - (size_t)length, "); ");
}

random_case new_case(uint64_t seed) {
    static const char *const contacts[] = {"dry1=0.7", "dry1=0.3 dry2=0.4",
                                           "min2=-0.7 max2=0.7 restitution=0.6",
                                           "min1=-1.2 dry2=0.2"};
    seed = random_bits(&seed);
    random_case problem = {.duration = 1.5, .term_count = 1 + random_below(&seed, 2)};
    const int kind = random_below(&seed, 6);
    if (kind == 0) {
        problem.start = (dp_state){PI, PI, 0, 0};
        problem.duration = 0.7;
    } else if (kind > 2) {
        const double theta1 = typed(random_between(&seed, -1.1, 1.1));
        const double elbow = typed(random_between(&seed, -0.6, 0.6));
        problem.start = (dp_state){theta1, theta1 + elbow,
                                   kind > 3 ? typed(random_between(&seed, -2, 2)) : 0, 0};
    }
    problem.has_contact = random_below(&seed, 4) == 0;
    (void)snprintf(problem.settings, sizeof problem.settings, "%s",
                   problem.has_contact ? contacts[random_below(&seed, COUNT_OF(contacts))] : "");

    const double y[4] = {problem.start.theta1, problem.start.theta2, problem.start.omega1, 0};
    const int first_output = random_below(&seed, COUNT_OF(OUTPUTS));
    int length = 0;
    for (int n = 0; n < problem.term_count; n++) {
        force_term *term = &problem.term[n];
        term->shape = random_below(&seed, COUNT_OF(SHAPE_TEXTS));
        term->variable = random_below(&seed, 3) == 0 ? TIME : random_below(&seed, VARIABLE_COUNT);
        term->output = (first_output + n) % (int)COUNT_OF(OUTPUTS);
        term->amplitude = typed(random_between(&seed, -5, 5));
        term->width = typed(pow(10, random_between(&seed, -3, 0)));
        /* One in four starts exactly on its centre, where many shapes have a switch. */
        const double shift = term->variable == TIME ? random_between(&seed, 0.1, 0.7)
                                                    : random_between(&seed, -0.6, 0.6);
        const bool on_centre = random_below(&seed, 4) == 0;
        problem.starts_on_centre = problem.starts_on_centre || on_centre;
        term->centre = variable_at(term->variable, 0, y) + (on_centre ? 0 : typed(shift));
        length += write_term(term, n == 0 ? "" : "_2", problem.text + length,
                             sizeof problem.text - (size_t)length);
    }
    return problem;
}
