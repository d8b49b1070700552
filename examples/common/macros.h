/* Small things that C11 lacks. */
#ifndef EXAMPLES_MACROS_H
#define EXAMPLES_MACROS_H

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PI 3.14159265358979323846

#ifdef __GNUC__
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define PRINTF_LIKE(position)
#endif

#endif
