/* How the user wants the steps taken. */
#ifndef DPI_DRIVER_SETTINGS_H
#define DPI_DRIVER_SETTINGS_H

#include "methods/table.h"
#include "model/model.h"

#include <dpend/stepping.h>

enum { DPI_OPTION_COUNT = DP_OPTION_MAX_STEP + 1 };

typedef struct {
    dpi_method method;
    int32_t formulation;
    double option[DPI_OPTION_COUNT];
    dp_integrator custom;
    void *custom_user;
} dpi_settings;

dpi_settings dpi_default_settings(void);

dp_status dpi_check_option(int32_t option, double value, dp_failure *failure);

/* The step of fixed-step methods. */
double dpi_fixed_step(const dpi_settings *settings);

/* Never DPI_AUTO. */
dpi_method dpi_method_in_use(const dpi_settings *settings, const dpi_model *model);

const char *dpi_name_of_method(dpi_method method);

#endif
