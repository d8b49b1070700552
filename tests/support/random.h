/* Seeded random numbers, states and valid models: the same on every platform. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include "pendulum.h"

/* Which forces a random model has besides gravity. */
enum {
    GRAVITY_ONLY = 0,
    WITH_DAMPING = 1, /* Drag and joint friction. */
    WITH_FIELD = 2,   /* Charges and bz. */
    WITH_WIND = 4,    /* Wind and the pivot's acceleration. */
    WITH_TORQUES = 8,
    WITH_EVERY_FORCE = 15
};

/* Each call moves `seed` on. */
uint64_t random_bits(uint64_t *seed);
double random_between(uint64_t *seed, double low, double high);

/* Angles within a half turn, and rates up to 3 rad/s. */
dp_state random_state(uint64_t *seed);

/* Point masses, rods or general links of about 1 m and 1 kg, under gravity of either sign. */
void random_parameters(uint64_t *seed, unsigned forces, double parameters[PARAMETER_COUNT]);

/* A new system with random parameters and a random start. */
dp_system *new_random_system(uint64_t *seed, unsigned forces);

#endif
