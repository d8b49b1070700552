/* Assertions that report the values, and the line of the test that made them. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <dpend/dpend.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define PI 3.14159265358979323846
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Defines a cmocka test that needs no fixture. */
#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    static void name(void **fixture) {                                                             \
        (void)fixture;                                                                             \
        set_context("%s", #name);                                                                  \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

/* Names the case that a loop is on. A failed assertion of this file prints it. */
void set_context(const char *format, ...) CMOCKA_PRINTF_ATTRIBUTE(1, 2);

#define assert_ok(call) assert_status(call, DP_OK)
#define assert_status(call, expected) check_status(call, expected, #call, __FILE__, __LINE__)

/* The call fails with `expected`, and the system's message contains `cause`. */
#define assert_refused(system, call, expected, cause)                                              \
    check_refusal(system, call, expected, cause, #call, __FILE__, __LINE__)

/* Tolerances are absolute, and NaN always fails. */
#define assert_close(actual, expected, tolerance)                                                  \
    check_range(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_at_most(small, large) check_order(small, large, #small, #large, __FILE__, __LINE__)
#define assert_states_close(actual, expected, angle_tolerance, rate_tolerance)                     \
    check_states(actual, expected, angle_tolerance, rate_tolerance, __FILE__, __LINE__)

#define assert_same_bits(actual, expected) check_bits(actual, expected, #actual, __FILE__, __LINE__)
#define assert_same_state(actual, expected) check_state_bits(actual, expected, __FILE__, __LINE__)

void check_status(dp_status actual, dp_status expected, const char *call, const char *file,
                  int line);
void check_refusal(const dp_system *system, dp_status actual, dp_status expected, const char *cause,
                   const char *call, const char *file, int line);
void check_range(double actual, double expected, double tolerance, const char *name,
                 const char *file, int line);
void check_order(double small, double large, const char *small_name, const char *large_name,
                 const char *file, int line);
void check_states(dp_state actual, dp_state expected, double angle_tolerance, double rate_tolerance,
                  const char *file, int line);
void check_bits(double actual, double expected, const char *name, const char *file, int line);
void check_state_bits(dp_state actual, dp_state expected, const char *file, int line);

#endif
