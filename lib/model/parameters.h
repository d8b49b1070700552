/* The parameters as the user gives them. */
#ifndef DPI_MODEL_PARAMETERS_H
#define DPI_MODEL_PARAMETERS_H

#include <dpend/model.h>

enum { DPI_PARAMETER_COUNT = DP_PIVOT_AY + 1 };

typedef struct {
    double value[DPI_PARAMETER_COUNT];
    int32_t shape;
} dpi_parameters;

dpi_parameters dpi_default_parameters(void);

dp_status dpi_check_parameter(int32_t id, double value, char *message);

/* Each id must exist and appear once. */
dp_status dpi_check_parameter_ids(size_t count, const int32_t *ids, char *message);

/* Sets the shape, and the centres of mass and inertias that it implies. */
void dpi_apply_shape(dpi_parameters *parameters, int32_t shape);

/* Applies changes whose ids have been checked. On failure, `parameters` is partly changed. */
dp_status dpi_change_parameters(dpi_parameters *parameters, size_t count, const int32_t *ids,
                                const double *values, char *message);

#endif
