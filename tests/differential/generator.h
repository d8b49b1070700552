/* Seeded random formulas as people write them, each with the same force in C. */
#ifndef DIFFERENTIAL_GENERATOR_H
#define DIFFERENTIAL_GENERATOR_H

#include "support.h"

#include <stdbool.h>

/* A force is amplitude * shape((variable - centre) / width), on one output. */
typedef struct {
    int shape;
    int variable;
    int output;
    double amplitude;
    double centre;
    double width;
} force_term;

typedef struct {
    char text[1024]; /* Its parameters are `a` and `c`, of the first term, and the second's. */
    char settings[64];
    int term_count;
    force_term term[2];
    dp_state start;
    double duration;
    bool has_contact;
    bool starts_on_centre; /* Of some term. */
} random_case;

random_case new_case(uint64_t seed);

/* The generalised torques on the default pendulum. */
void case_torques(const random_case *problem, double t, const double y[4], double torque[2]);

/* A step from this state that moves no term's argument by more than a fraction of its width. */
double case_longest_step(const random_case *problem, const double slope[4]);

/* The index in `y` of the rate that a term reads, if that is near its centre; else 0. */
int case_rate_on_centre(const force_term *term, const double y[4]);

#endif
