/* What the programs print: CSV on standard output, and everything else on standard error. */
#ifndef EXAMPLES_CONSOLE_H
#define EXAMPLES_CONSOLE_H

#include "macros.h"

#include <dpend/base.h>
#include <stddef.h>

/* Every message starts with this name. */
void set_program_name(const char *name);

/* Prints one line. */
void note(const char *format, ...) PRINTF_LIKE(1);

/* Prints one line about bad input, and exits with status 2. */
_Noreturn void refuse(const char *format, ...) PRINTF_LIKE(1);

/* Prints one line about a run that went wrong, and exits with status 1. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

/* For library calls that no input should make fail. */
void require(dp_status status);

/* Zeroed memory, or failure. */
void *allocate(size_t count, size_t size);

/* Shows how much of the work is done, if standard error is a terminal. A fraction of 1 erases it.
 */
void show_progress(double fraction);

/* Prints a CSV row, with the digits that read back as the same doubles. */
void print_row(size_t count, const double *values);

/* Prints text that is CSV already. */
void print_text(const char *text);

/* Fails unless everything printed has been written. */
void finish_printing(void);

#endif
