#include "base/exact.h"

#include "model/parameters.h"

#include "base/message.h"
#include "math/state.h"

#include <stdbool.h>

/* The limits keep every product in the equations within the range of a double. */
static const struct {
    const char *name;
    double lowest;
    double highest;
} parameter_table[DPI_PARAMETER_COUNT] = {
    [DP_L1] = {"l1", 1e-50, 1e50},
    [DP_L2] = {"l2", 1e-50, 1e50},
    [DP_M1] = {"m1", 1e-50, 1e50},
    [DP_M2] = {"m2", 1e-50, 1e50},
    [DP_C1] = {"c1", -1e50, 1e50},
    [DP_C2] = {"c2", -1e50, 1e50},
    [DP_I1] = {"i1", 0, 1e150},
    [DP_I2] = {"i2", 0, 1e150},
    [DP_GRAVITY] = {"gravity", -1e100, 1e100},
    [DP_DRAG1] = {"drag1", 0, 1e100},
    [DP_DRAG2] = {"drag2", 0, 1e100},
    [DP_WIND_FORCE] = {"wind_force", -1e100, 1e100},
    [DP_WIND_ANGLE] = {"wind_angle", -DPI_MAX_ANGLE, DPI_MAX_ANGLE},
    [DP_CHARGE1] = {"charge1", -1e100, 1e100},
    [DP_CHARGE2] = {"charge2", -1e100, 1e100},
    [DP_BZ] = {"bz", -1e100, 1e100},
    [DP_FRICTION1] = {"friction1", 0, 1e200},
    [DP_FRICTION2] = {"friction2", 0, 1e200},
    [DP_TORQUE1] = {"torque1", -1e200, 1e200},
    [DP_TORQUE2] = {"torque2", -1e200, 1e200},
    [DP_PIVOT_AX] = {"pivot_ax", -1e100, 1e100},
    [DP_PIVOT_AY] = {"pivot_ay", -1e100, 1e100},
};

const char *dp_parameter_name(int32_t parameter) {
    return parameter >= 0 && parameter < DPI_PARAMETER_COUNT ? parameter_table[parameter].name
                                                             : NULL;
}

dpi_parameters dpi_default_parameters(void) {
    dpi_parameters parameters = {
        .value = {[DP_L1] = 1, [DP_L2] = 1, [DP_M1] = 1, [DP_M2] = 1, [DP_GRAVITY] = 9.80665}};
    dpi_apply_shape(&parameters, DP_SHAPE_POINT_MASSES);
    return parameters;
}

dp_status dpi_check_parameter(int32_t id, double value, char *message) {
    const double lowest = parameter_table[id].lowest;
    const double highest = parameter_table[id].highest;
    if (value >= lowest && value <= highest) {
        return DP_OK;
    }
    const char *kind = lowest > 0 ? "positive" : "finite";
    return DPI_FAIL(message, DP_ERROR_PARAMETER, "%s = %.15g: must be %s, from %g to %g",
                    parameter_table[id].name, value, lowest == 0 ? "zero or positive" : kind,
                    lowest, highest);
}

dp_status dpi_check_parameter_ids(size_t count, const int32_t *ids, char *message) {
    bool seen[DPI_PARAMETER_COUNT] = {false};
    for (size_t n = 0; n < count; n++) {
        const char *name = dp_parameter_name(ids[n]);
        if (name == NULL) {
            return DPI_FAIL(message, DP_ERROR_ARGUMENT, "parameter = %d: there is no such id",
                            (int)ids[n]);
        }
        if (seen[ids[n]]) {
            return DPI_FAIL(message, DP_ERROR_ARGUMENT, "%s is given twice", name);
        }
        seen[ids[n]] = true;
    }
    return DP_OK;
}

void dpi_apply_shape(dpi_parameters *parameters, int32_t shape) {
    parameters->shape = shape;
    if (shape == DP_SHAPE_LINKS) {
        return;
    }
    double *value = parameters->value;
    for (int i = 0; i < 2; i++) {
        const double length = value[DP_L1 + i];
        value[DP_C1 + i] = shape == DP_SHAPE_RODS ? length / 2 : length;
        value[DP_I1 + i] = shape == DP_SHAPE_RODS ? value[DP_M1 + i] * length * length / 12 : 0;
    }
}

static bool follows_shape(int32_t id) {
    return id >= DP_C1 && id <= DP_I2;
}

dp_status dpi_change_parameters(dpi_parameters *parameters, size_t count, const int32_t *ids,
                                const double *values, char *message) {
    for (size_t n = 0; n < count; n++) {
        DPI_TRY(dpi_check_parameter(ids[n], values[n], message));
        parameters->value[ids[n]] = values[n];
    }
    dpi_apply_shape(parameters, parameters->shape);
    for (size_t n = 0; n < count; n++) {
        if (follows_shape(ids[n]) && parameters->value[ids[n]] != values[n]) {
            parameters->value[ids[n]] = values[n];
            parameters->shape = DP_SHAPE_LINKS;
        }
    }
    return DP_OK;
}
