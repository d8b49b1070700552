#include "check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static char context[256];

void set_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): a false alarm of clang-tidy 14.
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

static void fail_at(const char *file, int line) {
    print_error("  case: %s\n", context);
    _fail(file, line);
}

void check_status(dp_status actual, dp_status expected, const char *call, const char *file,
                  int line) {
    if (actual != expected) {
        print_error("%s gave %d (%s), not %d (%s)\n", call, (int)actual, dp_status_text(actual),
                    (int)expected, dp_status_text(expected));
        fail_at(file, line);
    }
}

void check_refusal(const dp_system *system, dp_status actual, dp_status expected, const char *cause,
                   const char *call, const char *file, int line) {
    check_status(actual, expected, call, file, line);
    if (strstr(dp_get_message(system), cause) == NULL) {
        print_error("%s said \"%s\", which lacks \"%s\"\n", call, dp_get_message(system), cause);
        fail_at(file, line);
    }
}

void check_range(double actual, double expected, double tolerance, const char *name,
                 const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.17g, not %.17g: off by %.3g, over %.3g\n", name, actual, expected,
                    fabs(actual - expected), tolerance);
        fail_at(file, line);
    }
}

void check_order(double small, double large, const char *small_name, const char *large_name,
                 const char *file, int line) {
    if (!(small <= large)) {
        print_error("%s (%.17g) exceeds %s (%.17g)\n", small_name, small, large_name, large);
        fail_at(file, line);
    }
}

void check_states(dp_state actual, dp_state expected, double angle_tolerance, double rate_tolerance,
                  const char *file, int line) {
    check_range(actual.theta1, expected.theta1, angle_tolerance, "theta1", file, line);
    check_range(actual.theta2, expected.theta2, angle_tolerance, "theta2", file, line);
    check_range(actual.omega1, expected.omega1, rate_tolerance, "omega1", file, line);
    check_range(actual.omega2, expected.omega2, rate_tolerance, "omega2", file, line);
}

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void check_bits(double actual, double expected, const char *name, const char *file, int line) {
    if (bits_of(actual) != bits_of(expected)) {
        print_error("%s is %.17g, not exactly %.17g\n", name, actual, expected);
        fail_at(file, line);
    }
}

void check_state_bits(dp_state actual, dp_state expected, const char *file, int line) {
    check_bits(actual.theta1, expected.theta1, "theta1", file, line);
    check_bits(actual.theta2, expected.theta2, "theta2", file, line);
    check_bits(actual.omega1, expected.omega1, "omega1", file, line);
    check_bits(actual.omega2, expected.omega2, "omega2", file, line);
}
