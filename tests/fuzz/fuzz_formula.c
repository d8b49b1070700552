/* A libFuzzer target for dp_set_formula. Each input is tried as text, and then as the choices of a
 * grammar, since few mutations of text get past the parser to the code that runs a formula. */
#include "../support/scenes.h"
#include "claims.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    size_t size;
    uint8_t bytes[16384];
} saved_game;

static saved_game saved_of(const dp_system *system) {
    saved_game saved = {0};
    require(dp_save(system, sizeof saved.bytes, saved.bytes, &saved.size) == DP_OK,
            "a snapshot keeps to its promised size");
    return saved;
}

static bool same_bytes(const saved_game *a, const saved_game *b) {
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static bool has_statement(const char *text) {
    bool in_comment = false;
    for (; *text != '\0' && (in_comment || *text != '='); text++) {
        in_comment = *text == '#' || (in_comment && *text != '\n');
    }
    return *text == '=';
}

static void require_formula(const dp_system *system, const char *expected) {
    const char *text = NULL;
    must(dp_get_formula(system, &text));
    require(strcmp(text, expected) == 0, "the text is kept as it was given");
    for (int32_t index = 0;; index++) {
        const char *name = NULL;
        int32_t id = 0;
        must(dp_get_formula_parameter(system, index, &name));
        if (name == NULL) {
            return;
        }
        must(dp_find_parameter(system, name, &id));
        require(id == DP_FORMULA_PARAMETER + index, "each parameter is found by its name");
    }
}

/* Any of the calls that move it may fail, but each must return. */
static void exercise(dp_system *system) {
    must(dp_set_option(system, DP_OPTION_BUDGET, 4));
    dp_state start[(DP_MAX_WIDTH + 3) / 4];
    dp_state end[COUNT(start)];
    double derivatives[DP_MAX_WIDTH];
    dp_members one = {.size = sizeof one, .count = 1, .starts = start, .width = 4};
    while (dp_get_row(system, DP_LAGRANGIAN, (size_t)one.width, (double *)start) != DP_OK) {
        require(++one.width <= DP_MAX_WIDTH, "a row keeps to its promised width");
    }
    (void)dp_ensemble_advance(system, &one, 0.1, end, NULL);
    (void)dp_ensemble_sensitivities(system, &one, 1, &(double){0.01}, 1, &(int32_t){DP_BY_THETA1},
                                    end, derivatives, NULL);
    (void)dp_advance_by(system, 0.1);
    require_finite(system);

    const saved_game saved = saved_of(system);
    dp_system *copy = new_system_with_code(NO_CODE);
    require(dp_restore(copy, saved.size, saved.bytes) == DP_OK, "what was accepted is restored");
    require(dp_advance_by(system, -0.2) == dp_advance_by(copy, -0.2), "a restored run goes alike");
    const saved_game ends[] = {saved_of(system), saved_of(copy)};
    require(same_bytes(&ends[0], &ends[1]), "a restored run has the same bits");
    dp_destroy(copy);

    must(dp_set_method(system, "dop853"));
    (void)dp_advance_by(system, 0.01);
    require_finite(system);
}

static void try_formula(const char *text) {
    if (getenv("DPEND_FUZZ_SHOW") != NULL) {
        fprintf(stderr, "trying: %s\n", text);
    }
    dp_system *system = new_system_with_code(NO_CODE);
    if (strstr(text, "cart") != NULL) {
        must(dp_set_parameter(system, DP_CART_MASS, 2));
    }
    must(dp_set_formula(system, "gain = 2; torque2 = gain*t"));
    const saved_game before = saved_of(system);
    const dp_status status = dp_set_formula(system, text);
    if (status == DP_OK) {
        require_formula(system, has_statement(text) ? text : "");
        exercise(system);
    } else {
        const char prefix[] = "formula, line ";
        const saved_game after = saved_of(system);
        require(status == DP_ERROR_FORMULA, "a known refusal");
        require(strncmp(dp_get_message(system), prefix, strlen(prefix)) == 0, "it says where");
        require(same_bytes(&before, &after), "a refusal changes nothing");
    }
    dp_destroy(system);
}

/* Each @ takes another expression. */
static const char *const EXPRESSIONS[] = {
    "theta1",  "theta2",  "omega1",     "omega2",    "t",        "a",           "b",
    "0",       "1",       "2",          "0.5",       "1e300",    "1e-300",      "pi",
    "m2",      "tip_y",   "elbow_vx",   "centre2_x", "(@+@)",    "(@-@)",       "(@*@)",
    "(@/@)",   "(@^@)",   "(-@)",       "(@<@)",     "(@>=@)",   "sin(@)",      "cos(@)",
    "tan(@)",  "atan(@)", "atan2(@,@)", "exp(@)",    "log(@)",   "sqrt(@)",     "hypot(@,@)",
    "tanh(@)", "abs(@)",  "sign(@)",    "min(@,@)",  "max(@,@)", "clamp(@,@,@)"};

/* Each byte replaces the first @ that is left. The rest become t. */
static void try_as_choices(const uint8_t *data, size_t size) {
    char text[2048] = "a = 3; b = 0; torque1 = @; tip_fy = @; pivot_ax = @";
    for (size_t n = 0; strchr(text, '@') != NULL; n++) {
        char *gap = strchr(text, '@');
        const char *choice = n < size && n < 100 ? EXPRESSIONS[data[n] % COUNT(EXPRESSIONS)] : "t";
        const size_t length = strlen(choice);
        memmove(gap + length, gap + 1, strlen(gap));
        memcpy(gap, choice, length); /* NOLINT(bugprone-not-null-terminated-result) */
    }
    try_formula(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* The text gets a block of its own size, so that reading past its end is caught. */
    char *text = calloc(size + 1, 1);
    require(text != NULL, "there is memory");
    memcpy(text, data, size);
    try_formula(text);
    free(text);
    try_as_choices(data, size);
    return 0;
}
