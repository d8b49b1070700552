/* Version, statuses and allocation. */
#ifndef DPEND_BASE_H
#define DPEND_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(DP_API)
/* Whoever embeds the sources has chosen the linkage. */
#elif defined(_WIN32) && defined(DP_BUILDING_DLL)
#define DP_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define DP_API __attribute__((visibility("default")))
#else
#define DP_API
#endif

#ifdef __cplusplus
#define DP_BEGIN_DECLS extern "C" {
#define DP_END_DECLS }
#else
#define DP_BEGIN_DECLS
#define DP_END_DECLS
#endif

DP_BEGIN_DECLS

/** The version of these headers. */
enum { DP_VERSION_MAJOR = 1, DP_VERSION_MINOR = 2, DP_VERSION_PATCH = 0 };

/** The version of the library that is running, such as "1.2.0". A static string. */
DP_API const char *dp_version(void);

/** The outcome of a call: 0 is success, negative is failure, positive is a normal early stop. */
typedef int32_t dp_status;

/** The statuses. Later versions may add more, so test the sign. */
enum {
    DP_OK = 0,                     /**< Done. */
    DP_STOPPED_AT_EVENT = 1,       /**< A stopping event fired. dp_resume goes on. */
    DP_BUDGET_SPENT = 2,           /**< The call took its budget of steps. dp_resume goes on. */
    DP_ERROR_NULL = -1,            /**< A required pointer is NULL. */
    DP_ERROR_ARGUMENT = -2,        /**< An option, id, time or other argument is out of range. */
    DP_ERROR_PARAMETER = -3,       /**< A model parameter is invalid. */
    DP_ERROR_STATE = -4,           /**< An angle, rate or momentum is not finite, or too large. */
    DP_ERROR_MEMORY = -5,          /**< The allocator returned NULL. */
    DP_ERROR_CAPACITY = -6,        /**< A buffer is too small, or a list is full. */
    DP_ERROR_UNSUPPORTED = -7,     /**< The request conflicts with the method, model or CPU. */
    DP_ERROR_BUSY = -8,            /**< A callback tried to change the handle that called it. */
    DP_ERROR_CALLBACK = -9,        /**< A callback failed, or gave a value that is not finite. */
    DP_ERROR_STEP_TOO_LONG = -10,  /**< The fixed step dt cannot resolve the motion. */
    DP_ERROR_TOO_MANY_STEPS = -11, /**< The motion is too stiff or fast for the time asked for. */
    DP_ERROR_DIVERGED = -12,       /**< The motion left the range of numbers that is supported. */
    DP_ERROR_NO_SOLUTION = -13,    /**< No state meets the request. */
    DP_ERROR_SNAPSHOT = -14,       /**< A snapshot is truncated, corrupt or too new. */
    DP_ERROR_MEMBER = -15,         /**< Some members of an ensemble failed; the rest are good. */
    DP_ERROR_FORMULA = -16         /**< A formula cannot be read, or has no value at this state. */
};

/** A short description of any status. A static string, never NULL. */
DP_API const char *dp_status_text(dp_status status);

/** A buffer of this many bytes holds any message. */
enum { DP_MESSAGE_SIZE = 320 };

/** A buffer of this many bytes holds the name of any field. */
enum { DP_FIELD_SIZE = 32 };

/** Why a call failed. Programs should act on the fields; the wording of `text` may change. */
typedef struct dp_failure {
    double t;       /**< The time at which the motion failed, s. NaN if the cause has none. */
    int64_t member; /**< The index of the ensemble's member that failed, or -1. */
    int32_t status; /**< The cause's status: for a member its own. DP_OK if nothing has failed. */
    int32_t line;   /**< The place in the formula, counting from 1. 0 if the cause is not there. */
    int32_t column; /**< In characters, counting from 1. 0 if `line` is. */
    int32_t reserved; /**< 0. */
    /** The parameter, option, state variable or argument that is at fault, such as "m2", or "". */
    char field[DP_FIELD_SIZE];
    char text[DP_MESSAGE_SIZE]; /**< The message, for people. */
} dp_failure;

/** Hears which share of a long call is `done`, from 0 to 1. Failing cancels the call. */
typedef int32_t (*dp_monitor_fn)(double done, void *user);

/** A source of memory. The library allocates in functions whose names end in `create`, once
 * more when a system takes its first formula or cart, and during dp_exact. */
typedef struct dp_allocator {
    /** Returns `size` bytes, aligned as malloc's are, or NULL. */
    void *(*allocate)(size_t size, void *user);
    /** Takes back a block, with the size that it was allocated with. */
    void (*release)(void *block, size_t size, void *user);
    void *user; /**< Passed to both. */
} dp_allocator;

DP_END_DECLS

#endif
