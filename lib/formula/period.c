/* The period of a formula's forces in time, proved from the tape.
 *
 * A shift of the clock by T leaves a node as it is, negates it, adds a constant to it, or does
 * something else. Which of these it is follows from its operands. The candidates for T are the
 * multiples of half of the slowest sine's period, since sin(t)^2 repeats after that already. */
#include "base/exact.h"

#include "formula/tape.h"

#include "math/elementary.h"

#include <math.h>

enum { MOST_HALF_PERIODS = 256 };

/* Frequencies that were meant to be in a ratio, such as 2*pi/3 and pi, are so to within this. */
#define RATIO_ROUNDING 1e-13

/* After the shift a node is `sense` times itself, plus `gain`. A sense of 0 means anything else. */
typedef struct {
    double gain;
    int8_t sense;
    bool is_constant;
} shifted;

static const shifted unknown = {0, 0, false};

static bool is_whole(double x) {
    return fabs(x - floor(x + 0.5)) <= RATIO_ROUNDING * fabs(x);
}

static shifted shift_sum(shifted a, shifted b, double sign) {
    const double gain = a.gain + sign * b.gain;
    const bool cancels = fabs(gain) <= RATIO_ROUNDING * fabs(a.gain);
    return a.sense == b.sense ? (shifted){cancels ? 0 : gain, a.sense, false} : unknown;
}

static shifted shift_product(const dpi_node *node, shifted a, shifted b, const double *value) {
    const bool divides = node->operation == DPI_DIVIDE;
    if ((a.is_constant && value[node->a] == 0) || (b.is_constant && value[node->b] == 0)) {
        return (shifted){0, 1, true};
    }
    if (b.is_constant) {
        return (shifted){divides ? a.gain / value[node->b] : a.gain * value[node->b], a.sense,
                         false};
    }
    if (a.is_constant && !divides) {
        return (shifted){b.gain * value[node->a], b.sense, false};
    }
    return a.gain == 0 && b.gain == 0 ? (shifted){0, (int8_t)(a.sense * b.sense), false} : unknown;
}

/* `cycle` receives the gain of the argument over which the function repeats, if it does. */
static shifted shift_function(const dpi_node *node, shifted a, const double *value, double *cycle) {
    const int operation = node->operation;
    const bool is_sinusoid = dpi_is_sinusoid(operation);
    *cycle = is_sinusoid ? 2 * DPI_PI : operation == DPI_FLOOR ? 1 : 0;
    if (a.gain != 0 && is_sinusoid && is_whole(a.gain / DPI_PI)) {
        return (shifted){0, (int8_t)(is_whole(a.gain / *cycle) ? 1 : -1), false};
    }
    if (a.gain != 0) {
        return operation == DPI_FLOOR && is_whole(a.gain) ? a : unknown;
    }
    const bool is_whole_power = operation == DPI_POWER && is_whole(value[node->b]);
    const bool is_even = operation == DPI_COS || (is_whole_power && is_whole(value[node->b] / 2));
    const bool is_odd = is_whole_power || operation == DPI_SIN || operation == DPI_TANH ||
                        operation == DPI_ATAN || operation == DPI_SIGN;
    return a.sense == 1 || (a.sense == -1 && is_even) ? (shifted){0, 1, false}
           : is_odd                                   ? a
                                                      : unknown;
}

/* Whether the drives repeat. `slowest` receives the longest period of a sine or floor of a node
 * that grows in proportion to time. */
static bool repeats_after(const dpi_tape *tape, const double *value, double time, double *slowest) {
    shifted of[2 * DPI_MAX_WRITTEN_NODES];
    for (int n = 0; n < tape->written_end; n++) {
        const dpi_node *node = &tape->node[n];
        if (n < tape->leaf_end) {
            of[n] = (shifted){node->input == DPI_TIME ? time : 0, 1, node->operation < DPI_INPUT};
            continue;
        }
        const shifted a = of[node->a];
        const shifted b = of[dpi_second_operand(node)];
        double cycle = 0;
        if (a.is_constant && b.is_constant) {
            of[n] = a;
        } else if (node->operation <= DPI_SUBTRACT) {
            of[n] = node->a == DPI_ZERO ? (shifted){-b.gain, b.sense, false}
                                        : shift_sum(a, b, node->operation == DPI_ADD ? 1 : -1);
        } else if (node->operation <= DPI_DIVIDE) {
            of[n] = shift_product(node, a, b, value);
        } else {
            of[n] = b.sense == 1 && b.gain == 0 ? shift_function(node, a, value, &cycle) : unknown;
        }
        if (cycle > 0 && a.gain != 0 && cycle * time / fabs(a.gain) > *slowest) {
            *slowest = cycle * time / fabs(a.gain);
        }
    }
    bool repeats = true;
    for (int i = 0; i < 2 + tape->extra; i++) {
        const shifted *drive = &of[tape->output[DPI_Q1 + i]];
        repeats = repeats && drive->sense == 1 && drive->gain == 0;
    }
    return repeats;
}

double dpi_drive_period(const dpi_tape *tape, const double *value) {
    const double no_ones_period = 0.8346268416740731;
    double slowest = 0;
    if (tape->written_end > 2 * DPI_MAX_WRITTEN_NODES) {
        return NAN;
    }
    if (repeats_after(tape, value, no_ones_period, &slowest)) {
        return 0;
    }
    for (int halves = 1; halves <= MOST_HALF_PERIODS && slowest > 0; halves++) {
        double unused = 0;
        if (repeats_after(tape, value, halves * (slowest / 2), &unused)) {
            return halves * (slowest / 2);
        }
    }
    return NAN;
}
