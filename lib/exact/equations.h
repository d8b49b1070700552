/* The equations of model/model.h, with constants that are exact for the doubles of the parameters.
 * tests/exact holds this second form of the forces to the first. */
#ifndef DPI_EXACT_EQUATIONS_H
#define DPI_EXACT_EQUATIONS_H

#include "exact/long.h"
#include "model/model.h"

/* The functions of the state in which the torques are linear. Most are pairs, one for each link. */
enum {
    DPI_TERM_ONE,
    DPI_TERM_ANGLE,
    DPI_TERM_SIN = DPI_TERM_ANGLE + 2,
    DPI_TERM_COS = DPI_TERM_SIN + 2,
    DPI_TERM_RATE = DPI_TERM_COS + 2,
    DPI_TERM_S_RATE = DPI_TERM_RATE + 2,
    DPI_TERM_C_RATE = DPI_TERM_S_RATE + 2,
    DPI_TERM_EXCHANGE = DPI_TERM_C_RATE + 2, /* s w_1 w_2 */
    DPI_TERM_COUNT
};

/* Link i obeys d/dt (w_i + (coupling c + rotor) w_j) = the sum of torque[term] times each term. */
typedef struct {
    dpi_long coupling;
    dpi_long rotor;
    dpi_long torque[DPI_TERM_COUNT];
} dpi_long_equation;

/* Refuses a model with a force that these equations lack. */
dp_status dpi_check_long_equations(const dpi_model *model, dp_failure *failure);

void dpi_derive_long_equations(const dpi_model *model, dpi_long_equation equation[2]);

/* The bits that a solve with the mass matrix can lose. */
int dpi_bits_lost_to_masses(const dpi_model *model);

#endif
