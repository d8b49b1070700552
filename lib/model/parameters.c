#include "base/exact.h"

#include "model/parameters.h"

#include "base/failure.h"
#include "base/unbounded.h"
#include "model/constants_lanes.h"

#include <math.h>

/* The limits keep every product in the equations within the range of a double. */
const dp_parameter_info dpi_parameter_table[DPI_PARAMETER_COUNT] = {
    [DP_L1] = {1, 1e-50, 1e50, "l1", "m", "length of link 1", "links"},
    [DP_L2] = {1, 1e-50, 1e50, "l2", "m", "length of link 2", "links"},
    [DP_M1] = {1, 1e-50, 1e50, "m1", "kg", "mass of link 1", "links"},
    [DP_M2] = {1, 1e-50, 1e50, "m2", "kg", "mass of link 2", "links"},
    [DP_C1] = {1, -1e50, 1e50, "c1", "m", "from the pivot to link 1's centre of mass", "links"},
    [DP_C2] = {1, -1e50, 1e50, "c2", "m", "from the elbow to link 2's centre of mass", "links"},
    [DP_I1] = {0, 0, 1e150, "i1", "kg m^2", "inertia of link 1 about its centre", "links"},
    [DP_I2] = {0, 0, 1e150, "i2", "kg m^2", "inertia of link 2 about its centre", "links"},
    [DP_GRAVITY] = {9.80665, -1e100, 1e100, "gravity", "m/s^2", "gravity, downward", "forces"},
    [DP_DRAG1] = {0, 0, 1e100, "drag1", "kg/s", "drag at link 1's centre of mass", "forces"},
    [DP_DRAG2] = {0, 0, 1e100, "drag2", "kg/s", "drag at link 2's centre of mass", "forces"},
    [DP_WIND_FORCE] = {0, -1e100, 1e100, "wind_force", "N", "force on each centre of mass",
                       "forces"},
    [DP_WIND_ANGLE] = {0, -1e15, 1e15, "wind_angle", "rad", "the wind's direction, from +x",
                       "forces"},
    [DP_CHARGE1] = {0, -1e100, 1e100, "charge1", "C", "charge at link 1's centre", "forces"},
    [DP_CHARGE2] = {0, -1e100, 1e100, "charge2", "C", "charge at link 2's centre", "forces"},
    [DP_BZ] = {0, -1e100, 1e100, "bz", "T", "magnetic field out of the plane", "forces"},
    [DP_FRICTION1] = {0, 0, 1e200, "friction1", "N m s", "viscous friction at the pivot", "joints"},
    [DP_FRICTION2] = {0, 0, 1e200, "friction2", "N m s", "viscous friction at the elbow", "joints"},
    [DP_TORQUE1] = {0, -1e200, 1e200, "torque1", "N m", "motor torque at the pivot", "joints"},
    [DP_TORQUE2] = {0, -1e200, 1e200, "torque2", "N m", "motor torque at the elbow", "joints"},
    [DP_PIVOT_AX] = {0, -1e100, 1e100, "pivot_ax", "m/s^2", "pivot's acceleration along x",
                     "pivot"},
    [DP_PIVOT_AY] = {0, -1e100, 1e100, "pivot_ay", "m/s^2", "pivot's acceleration along y",
                     "pivot"},
    [DP_PIVOT_VX] = {0, -1e50, 1e50, "pivot_vx", "m/s", "pivot's airspeed along x", "pivot"},
    [DP_PIVOT_VY] = {0, -1e50, 1e50, "pivot_vy", "m/s", "pivot's airspeed along y", "pivot"},
    [DP_SPRING1] = {0, 0, 1e200, "spring1", "N m", "spring's stiffness at the pivot", "springs"},
    [DP_SPRING2] = {0, 0, 1e200, "spring2", "N m", "spring's stiffness at the elbow", "springs"},
    [DP_REST1] = {0, -1e15, 1e15, "rest1", "rad", "where the pivot's spring is slack", "springs"},
    [DP_REST2] = {0, -1e15, 1e15, "rest2", "rad", "where the elbow's spring is slack", "springs"},
    [DP_ARMATURE1] = {0, -1e150, 1e150, "armature1", "kg m^2", "rotor at the pivot", "rotors"},
    [DP_ARMATURE2] = {0, -1e150, 1e150, "armature2", "kg m^2", "rotor at the elbow", "rotors"},
    [DP_ARMATURE12] = {0, -1e150, 1e150, "armature12", "kg m^2", "rotors' coupling", "rotors"},
    [DP_DRY1] = {0, 0, 1e200, "dry1", "N m", "dry friction at the pivot", "contact"},
    [DP_DRY2] = {0, 0, 1e200, "dry2", "N m", "dry friction at the elbow", "contact"},
    [DP_MIN1] = {-DPI_UNBOUNDED, -DPI_UNBOUNDED, 1e15, "min1", "rad", "lower stop on theta1",
                 "contact"},
    [DP_MIN2] = {-DPI_UNBOUNDED, -DPI_UNBOUNDED, 1e15, "min2", "rad", "lower stop on the elbow",
                 "contact"},
    [DP_MAX1] = {DPI_UNBOUNDED, -1e15, DPI_UNBOUNDED, "max1", "rad", "upper stop on theta1",
                 "contact"},
    [DP_MAX2] = {DPI_UNBOUNDED, -1e15, DPI_UNBOUNDED, "max2", "rad", "upper stop on the elbow",
                 "contact"},
    [DP_RESTITUTION] = {0, 0, 1, "restitution", "", "share of the rate that a stop gives back",
                        "contact"},
    [DP_CART_MASS] = {DPI_UNBOUNDED, 1e-50, DPI_UNBOUNDED, "cart_mass", "kg",
                      "mass of a cart under the pivot", "cart"},
    [DP_CART_FORCE] = {0, -1e150, 1e150, "cart_force", "N", "motor force on the cart", "cart"},
    [DP_CART_FRICTION] = {0, 0, 1e100, "cart_friction", "kg/s", "viscous friction on the cart",
                          "cart"},
    [DP_CART_SPRING] = {0, 0, 1e150, "cart_spring", "N/m", "spring's stiffness on the cart",
                        "cart"},
    [DP_CART_DRY] = {0, 0, 1e150, "cart_dry", "N", "dry friction on the cart", "cart"},
    [DP_CART_MIN] = {-DPI_UNBOUNDED, -DPI_UNBOUNDED, 1e50, "cart_min", "m", "left end of the rail",
                     "cart"},
    [DP_CART_MAX] = {DPI_UNBOUNDED, -1e50, DPI_UNBOUNDED, "cart_max", "m", "right end of the rail",
                     "cart"},
};

const char *dp_parameter_name(int32_t parameter) {
    return parameter >= 0 && parameter < DPI_PARAMETER_COUNT ? dpi_parameter_table[parameter].name
                                                             : NULL;
}

dp_status dp_describe_parameter(int32_t parameter, dp_parameter_info *info) {
    DPI_NEED_POINTERS(info != NULL);
    DPI_TRY(dpi_check_parameter_ids(NULL, 1, &parameter, NULL));
    *info = dpi_describe_parameter(NULL, parameter);
    return DP_OK;
}

dpi_parameters dpi_default_parameters(void) {
    dpi_parameters parameters = {.shape = DP_SHAPE_POINT_MASSES};
    for (int id = 0; id < DPI_PARAMETER_COUNT; id++) {
        parameters.value[id] = dpi_from_table(dpi_parameter_table[id].initial);
    }
    return parameters;
}

dp_parameter_info dpi_describe_parameter(const dpi_formula *formula, int32_t id) {
    if (id >= 0 && id < DPI_PARAMETER_COUNT) {
        dp_parameter_info row = dpi_parameter_table[id];
        row.initial = dpi_from_table(row.initial);
        row.lowest = dpi_from_table(row.lowest);
        row.highest = dpi_from_table(row.highest);
        return row;
    }
    const bool exists = formula != NULL && id >= DP_FORMULA_PARAMETER &&
                        id - DP_FORMULA_PARAMETER < formula->parameter_count;
    return (dp_parameter_info){.lowest = -DBL_MAX,
                               .highest = DBL_MAX,
                               .name = exists ? formula->name[id - DP_FORMULA_PARAMETER] : NULL};
}

dp_status dpi_check_parameter(const dpi_formula *formula, int32_t id, double value,
                              dp_failure *failure) {
    const dp_parameter_info row = dpi_describe_parameter(formula, id);
    if (value >= row.lowest && value <= row.highest) {
        return DP_OK;
    }
    const char *kind = row.lowest > 0        ? "positive"
                       : !isinf(row.initial) ? "finite"
                       : id < DP_CART_MASS   ? "an angle"
                                             : "a position";
    return DPI_FAIL_ON(failure, DP_ERROR_PARAMETER, row.name,
                       "%s = %.15g: must be %s, from %g to %g", row.name, value,
                       row.lowest == 0 ? "zero or positive" : kind, row.lowest, row.highest);
}

dp_status dpi_check_parameter_ids(const dpi_formula *formula, size_t count, const int32_t *ids,
                                  dp_failure *failure) {
    bool seen[DPI_SLOT_COUNT] = {false};
    for (size_t n = 0; n < count; n++) {
        const char *name = dpi_describe_parameter(formula, ids[n]).name;
        if (name == NULL) {
            return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "parameter",
                               "parameter = %d: there is no such id", (int)ids[n]);
        }
        if (seen[dpi_slot_of(ids[n])]) {
            return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, name, "%s is given twice", name);
        }
        seen[dpi_slot_of(ids[n])] = true;
    }
    return DP_OK;
}

void dpi_apply_shape(dpi_parameters *parameters, int32_t shape) {
    parameters->shape = shape;
    for (int id = DP_C1; id <= DP_I2 && shape != DP_SHAPE_LINKS; id++) {
        parameters->value[id] =
            lane_implied_by_shape((lane_source){parameters->value, NULL}, shape, id).value;
    }
}

static bool follows_shape(int32_t id) {
    return id >= DP_C1 && id <= DP_I2;
}

dp_status dpi_change_parameters(dpi_parameters *parameters, size_t count, const int32_t *ids,
                                const double *values, dp_failure *failure) {
    for (size_t n = 0; n < count; n++) {
        DPI_TRY(dpi_check_parameter(parameters->formula, ids[n], values[n], failure));
        parameters->value[dpi_slot_of(ids[n])] = values[n];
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
