/* The parameters as the user gives them. */
#ifndef DPI_MODEL_PARAMETERS_H
#define DPI_MODEL_PARAMETERS_H

#include "formula/tape.h"

#include <dpend/model.h>

/* A parameter's slot is its id. Those of a formula come after the built-in ones. */
enum {
    DPI_PARAMETER_COUNT = DP_CART_MAX + 1,
    DPI_SLOT_COUNT = DPI_PARAMETER_COUNT + DP_MAX_FORMULA_PARAMETERS
};

static inline int dpi_slot_of(int32_t id) {
    return id >= DP_FORMULA_PARAMETER ? id - DP_FORMULA_PARAMETER + DPI_PARAMETER_COUNT : id;
}

static inline int32_t dpi_id_of(int slot) {
    return slot >= DPI_PARAMETER_COUNT ? slot - DPI_PARAMETER_COUNT + DP_FORMULA_PARAMETER : slot;
}

typedef struct {
    double value[DPI_SLOT_COUNT];
    int32_t shape;
    const dpi_formula *formula;            /* NULL if there is none. */
    const struct dpi_formula_calls *calls; /* With a formula: see model/formula.h. */
} dpi_parameters;

/* Read its numbers through dpi_from_table. */
extern const dp_parameter_info dpi_parameter_table[DPI_PARAMETER_COUNT];

dpi_parameters dpi_default_parameters(void);

/* The row of a built-in parameter or one of `formula`, which may be NULL. Past the last of either
 * kind, the name is NULL. */
dp_parameter_info dpi_describe_parameter(const dpi_formula *formula, int32_t id);

dp_status dpi_check_parameter(const dpi_formula *formula, int32_t id, double value,
                              dp_failure *failure);

/* Each id must exist and appear once. */
dp_status dpi_check_parameter_ids(const dpi_formula *formula, size_t count, const int32_t *ids,
                                  dp_failure *failure);

/* Sets the shape, and the centres of mass and inertias that it implies. */
void dpi_apply_shape(dpi_parameters *parameters, int32_t shape);

/* Applies changes whose ids have been checked. On failure, `parameters` is partly changed. */
dp_status dpi_change_parameters(dpi_parameters *parameters, size_t count, const int32_t *ids,
                                const double *values, dp_failure *failure);

#endif
