/* The history of how small displacements grew, in constant memory, and what follows from it.
 * docs/chaos.md gives the reasons for the rules. */
#ifndef DPI_ANALYSIS_GROWTH_H
#define DPI_ANALYSIS_GROWTH_H

#include <dpend/chaos.h>

#include <stdbool.h>

enum { DPI_MOST_BATCHES = 32 };

/* A stretch of the run. Growth is the logarithm of the leading displacement's length. */
typedef struct {
    double duration;
    double gain; /* Of growth. */
    double peak; /* The highest growth since the start of the run that was seen in this stretch. */
    double travel; /* The angle that the faster link covered. */
} dpi_growth_batch;

/* All zero at the start. */
typedef struct {
    double logarithm[4]; /* Of each direction's stretching so far. */
    double elapsed;
    double phase; /* The length of the run in the motion's own time. */
    double peak;  /* The highest growth so far, and when it was reached. */
    double peak_time;
    double excess; /* The most by which growth has outrun linear separation. */
    dpi_growth_batch batch[DPI_MOST_BATCHES];
    int count;           /* Of full batches. The one after them is being filled. */
    double batch_length; /* The length that batches aim at. It doubles as they merge. */
} dpi_growth;

/* What happened between two renormalisations. */
typedef struct {
    double duration;
    double phase;
    double travel;
    double stretch[4];
} dpi_interval;

void dpi_record_interval(dpi_growth *growth, const dpi_interval *interval);

/* `integrable` says that the model cannot be chaotic, whatever rounding does at a separatrix. */
dp_spectrum dpi_judge_growth(const dpi_growth *growth, bool integrable);

/* How long a motion that has settled was chaotic, or 0. */
double dpi_transient_of(const dpi_growth *growth, int32_t verdict, bool integrable);

#endif
