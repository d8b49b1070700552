/* The samples of a run that its picture needs. They do not depend on the CSV's --interval. */
#ifndef EXAMPLES_RECORDING_H
#define EXAMPLES_RECORDING_H

#include "../common/setup.h"

typedef struct sample {
    double theta[2], omega[2];
    double cart_x;       /* 0 without a cart. */
    double tip_x, tip_y; /* From where cart_x is 0. */
    double energy_variation;
} sample;

/* Samples at even times from 0 to `end`. There are at least two. */
typedef struct recording {
    sample *samples;
    size_t count;
    double end;
    bool is_exact;
} recording;

/* Replays the whole run, up to `end`. The caller frees the samples. */
recording record_overview(const setup *flags, double end, bool is_exact);

/* Replays the run finely enough for smooth curves. Of a long run, that covers only the start. */
recording record_film(const setup *flags, const recording *overview);

#endif
