#include "base/exact.h"

#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

void dpi_clear_failure(dp_failure *failure) {
    failure->t = NAN;
    failure->member = -1;
    failure->status = DP_OK;
    failure->line = failure->column = failure->reserved = 0;
    failure->field[0] = failure->text[0] = '\0';
}

void dpi_explain(dp_failure *failure, dp_status status, const char *field, double t,
                 const char *format, ...) {
    if (failure == NULL) {
        return;
    }
    dpi_clear_failure(failure);
    failure->status = status;
    failure->t = t;
    dpi_copy_text(field != NULL ? field : "", sizeof failure->field, failure->field);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure->text, sizeof failure->text, format, arguments);
    va_end(arguments);
}

void dpi_pass_on(const dp_failure *cause, const char *prefix, dp_failure *failure) {
    if (failure != NULL) {
        dp_failure passed = *cause;
        const int length = snprintf(passed.text, sizeof passed.text, "%.100s", prefix);
        dpi_copy_text(cause->text, sizeof passed.text - (size_t)length, passed.text + length);
        *failure = passed;
    }
}

void dpi_copy_text(const char *text, size_t size, char *buffer) {
    if (buffer != NULL) {
        (void)snprintf(buffer, size, "%s", text);
    }
}
