/* How a call fails: it fills in one dp_failure, and returns its status. */
#ifndef DPI_BASE_FAILURE_H
#define DPI_BASE_FAILURE_H

#include <dpend/base.h>

#include <math.h>

/* The record of a call that has not failed. */
void dpi_clear_failure(dp_failure *failure);

/* Fills in a record, unless it is NULL. `field` may be NULL and `t` NaN, if the cause has none. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 5, 6), cold))
#endif
void dpi_explain(dp_failure *failure, dp_status status, const char *field, double t,
                 const char *format, ...);

/* Each explains a failure and gives its status: `return DPI_FAIL(failure, DP_ERROR_STATE, "...")`.
 * _ON names the field that is at fault, and _AT the time at which a motion failed. */
#define DPI_FAIL_ON_AT(failure, status, field, t, ...)                                             \
    (dpi_explain(failure, status, field, t, __VA_ARGS__), (dp_status)(status))
#define DPI_FAIL_ON(failure, status, field, ...)                                                   \
    DPI_FAIL_ON_AT(failure, status, field, (double)NAN, __VA_ARGS__)
#define DPI_FAIL_AT(failure, status, t, ...) DPI_FAIL_ON_AT(failure, status, NULL, t, __VA_ARGS__)
#define DPI_FAIL(failure, status, ...) DPI_FAIL_ON(failure, status, NULL, __VA_ARGS__)

/* Copies `cause`, which may be `failure` itself, with `prefix` in front of its text. */
void dpi_pass_on(const dp_failure *cause, const char *prefix, dp_failure *failure);

/* Returns from the calling function unless `call` gives DP_OK. */
#define DPI_TRY(call)                                                                              \
    do {                                                                                           \
        const dp_status tried = (call);                                                            \
        if (tried != DP_OK) {                                                                      \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Returns DP_ERROR_NULL, and names the pointer, if it is NULL. */
#define DPI_NEED(failure, pointer)                                                                 \
    DPI_TRY((pointer) != NULL                                                                      \
                ? DP_OK                                                                            \
                : DPI_FAIL_ON(failure, DP_ERROR_NULL, #pointer, #pointer " is NULL"))

/* Begins a const call: returns DP_ERROR_NULL unless its pointers are `given`. */
#define DPI_NEED_POINTERS(given) DPI_TRY((given) ? DP_OK : DP_ERROR_NULL)

/* Copies as much of `text` as fits into `buffer`, which may be NULL. */
void dpi_copy_text(const char *text, size_t size, char *buffer);

#endif
