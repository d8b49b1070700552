/* The number of a model's states, and the calls that cannot take more than four. */
#ifndef DPI_MODEL_WIDTH_H
#define DPI_MODEL_WIDTH_H

#include "model/model.h"

/* NULL past the last. */
const char *dpi_state_name(const dpi_model *model, int index);

/* Refuses rows of another width than the model's. */
dp_status dpi_check_width(const dpi_model *model, size_t width, dp_failure *failure);

/* These refuse any extra state, or only a cart, for a call that `what` names. */
dp_status dpi_check_narrow(const dpi_model *model, const char *what, dp_failure *failure);
dp_status dpi_check_no_cart(const dpi_model *model, const char *what, dp_failure *failure);

/* Refuses a member of an ensemble that would gain or lose the cart. */
dp_status dpi_refuse_other_width(const dpi_model *model, dp_failure *failure);

#endif
