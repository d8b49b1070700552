/* Other people's coordinates and inertias. */
#include "base/exact.h"

#include "base/failure.h"
#include "math/elementary.h"
#include "system/system.h"

#include <dpend/control.h>

#include <math.h>

static dp_status check_convention(int32_t convention, const void *in, const void *out) {
    DPI_NEED_POINTERS(in != NULL && out != NULL);
    return convention >= 0 && convention <= DP_RELATIVE_ELBOW + DP_FROM_UPRIGHT ? DP_OK
                                                                                : DP_ERROR_ARGUMENT;
}

dp_status dp_state_from_convention(int32_t convention, const double coordinates[4],
                                   dp_state *state) {
    DPI_TRY(check_convention(convention, coordinates, state));
    dp_state result = {coordinates[0], coordinates[1], coordinates[2], coordinates[3]};
    if (convention & DP_RELATIVE_ELBOW) {
        result.theta2 += result.theta1;
        result.omega2 += result.omega1;
    }
    if (convention & DP_FROM_UPRIGHT) {
        result.theta1 += DPI_PI;
        result.theta2 += DPI_PI;
    }
    dpi_state checked;
    DPI_TRY(dpi_read_state(&result, &checked, NULL));
    *state = result;
    return DP_OK;
}

dp_status dp_state_to_convention(int32_t convention, const dp_state *state, double coordinates[4]) {
    DPI_TRY(check_convention(convention, state, coordinates));
    dpi_state checked;
    DPI_TRY(dpi_read_state(state, &checked, NULL));
    const dp_state given = *state;
    const bool relative = (convention & DP_RELATIVE_ELBOW) != 0;
    const double zero = convention & DP_FROM_UPRIGHT ? DPI_PI : 0;
    coordinates[0] = given.theta1 - zero;
    coordinates[1] = given.theta2 - (relative ? given.theta1 : zero);
    coordinates[2] = given.omega1;
    coordinates[3] = given.omega2 - (relative ? given.omega1 : 0);
    return DP_OK;
}

static dp_status check_link(double mass, double centre, double inertia, const double *result) {
    DPI_NEED_POINTERS(result != NULL);
    DPI_TRY(dpi_check_parameter(NULL, DP_M1, mass, NULL));
    DPI_TRY(dpi_check_parameter(NULL, DP_C1, centre, NULL));
    return inertia >= 0 && inertia <= DBL_MAX ? DP_OK : DP_ERROR_PARAMETER;
}

dp_status dp_inertia_about_centre(double mass, double centre, double about_joint,
                                  double *about_centre) {
    DPI_TRY(check_link(mass, centre, about_joint, about_centre));
    const double inertia = about_joint - mass * centre * centre;
    /* A point mass comes out as zero only to within rounding. */
    const double rounding = 4 * DBL_EPSILON * about_joint;
    if (inertia < -rounding) {
        return DP_ERROR_PARAMETER;
    }
    *about_centre = inertia > rounding ? inertia : 0;
    return DP_OK;
}

dp_status dp_inertia_about_joint(double mass, double centre, double about_centre,
                                 double *about_joint) {
    DPI_TRY(check_link(mass, centre, about_centre, about_joint));
    *about_joint = about_centre + mass * centre * centre;
    return DP_OK;
}

dp_status dp_set_joint_inertias(dp_system *system, double inertia1, double inertia2,
                                double rotor_inertia, double gear_ratio) {
    DPI_TRY(dpi_check_changeable(system));
    if (!isfinite(inertia1 + inertia2 + rotor_inertia + gear_ratio)) {
        return DPI_REFUSE(system, DP_ERROR_PARAMETER, "inertia1",
                          "inertia1 = %.15g, inertia2 = %.15g, rotor_inertia = %.15g and "
                          "gear_ratio = %.15g: must be finite",
                          inertia1, inertia2, rotor_inertia, gear_ratio);
    }
    const double *p = system->run.model.parameters.value;
    const double own[2] = {inertia1 - p[DP_M1] * p[DP_C1] * p[DP_C1],
                           inertia2 - p[DP_M2] * p[DP_C2] * p[DP_C2]};
    /* A deficit is a negative armature. Link 2 turns with both joints, so its goes to all three. */
    const double deficit[2] = {own[0] < 0 ? own[0] : 0, own[1] < 0 ? own[1] : 0};
    const double geared = gear_ratio * gear_ratio * rotor_inertia;
    const int32_t ids[] = {DP_I1, DP_I2, DP_ARMATURE1, DP_ARMATURE2, DP_ARMATURE12};
    const double values[] = {own[0] - deficit[0], own[1] - deficit[1],
                             (geared + rotor_inertia) + (deficit[0] + deficit[1]),
                             geared + deficit[1], deficit[1] - gear_ratio * rotor_inertia};
    return dp_set_parameters(system, sizeof ids / sizeof *ids, ids, values);
}
