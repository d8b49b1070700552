#include "base/exact.h"

#include "base/message.h"

#include <stdarg.h>
#include <stdio.h>

void dpi_explain(char *message, const char *format, ...) {
    if (message == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, DP_MESSAGE_SIZE, format, arguments);
    va_end(arguments);
}

void dpi_hand_over_message(const char *cause, size_t size, char *buffer) {
    if (buffer != NULL) {
        (void)snprintf(buffer, size, "%s", cause);
    }
}
