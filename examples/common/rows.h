/* The whole state, with any cart and the formula's own states. */
#ifndef EXAMPLES_ROWS_H
#define EXAMPLES_ROWS_H

#include <dpend/dpend.h>

enum { CART_X = 4, CART_V = 5 }; /* Their places, if there is a cart. */

typedef union whole_state {
    dp_state links;
    double y[DP_MAX_WIDTH];
} whole_state;

size_t width_of(const dp_system *system);

/* The place of a state that follows the first four, or else -1. */
int32_t find_further_state(const dp_system *system, const char *name);

whole_state state_now(const dp_system *system, int32_t formulation);
dp_status start_from(dp_system *system, const whole_state *start);

/* Prints a CSV's header: `columns`, and then one for each further state. */
void print_header(const char *columns, const dp_system *system);

/* Prints `count` numbers, of at most 16, and then the system's further states. */
void print_with_further_states(size_t count, const double *numbers, const dp_system *system);

#endif
