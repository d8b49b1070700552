#include "base/exact.h"

#include "methods/table.h"

#include <dpend/stepping.h>

static const struct {
    const char *name;
    const dp_integrator *integrator;
} method_table[DPI_METHOD_COUNT] = {
    [DPI_AUTO] = {"auto", NULL},
    [DPI_TAYLOR] = {"taylor", &dpi_taylor},
    [DPI_RK4] = {"rk4", &dpi_rk4},
    [DPI_DOP853] = {"dop853", &dpi_dop853},
    [DPI_GAUSS2] = {"gauss2", &dpi_gauss2},
    [DPI_GAUSS4] = {"gauss4", &dpi_gauss4},
    [DPI_GAUSS8] = {"gauss8", &dpi_gauss8},
};

const char *dp_method_name(int32_t index) {
    return index >= 0 && index < DPI_METHOD_COUNT ? method_table[index].name : NULL;
}

const dp_integrator *dpi_builtin_integrator(dpi_method method) {
    return method_table[method].integrator;
}
