#ifndef DPI_BASE_MESSAGE_H
#define DPI_BASE_MESSAGE_H

#include <dpend/base.h>

/* Formats the cause of a failure. `message` holds DP_MESSAGE_SIZE bytes, or is NULL in const calls,
 * which have nowhere to write. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 2, 3), cold))
#endif
void dpi_explain(char *message, const char *format, ...);

/* Explains a failure and gives its status: `return DPI_FAIL(message, DP_ERROR_STATE, "...")`. */
#define DPI_FAIL(message, status, ...) (dpi_explain(message, __VA_ARGS__), (dp_status)(status))

/* Returns from the calling function unless `call` gives DP_OK. */
#define DPI_TRY(call)                                                                              \
    do {                                                                                           \
        const dp_status tried = (call);                                                            \
        if (tried != DP_OK) {                                                                      \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Returns DP_ERROR_NULL, and names the pointer, if it is NULL. */
#define DPI_NEED(message, pointer)                                                                 \
    DPI_TRY((pointer) != NULL ? DP_OK : DPI_FAIL(message, DP_ERROR_NULL, #pointer " is NULL"))

/* Begins a const call: returns DP_ERROR_NULL unless its pointers are `given`. */
#define DPI_NEED_POINTERS(given) DPI_TRY((given) ? DP_OK : DP_ERROR_NULL)

/* For creation, which has no handle: copies a cause into the caller's optional buffer. */
void dpi_hand_over_message(const char *cause, size_t size, char *buffer);

#endif
