#include "base/exact.h"

#include "system/ledger.h"

#include "system/track.h"

/* Gauss-Legendre quadrature on [0, 1]. Its order of 16 matches the Taylor method's accuracy. */
enum { QUADRATURE_POINTS = 8 };
static const double quadrature_node[QUADRATURE_POINTS] = {
    0.019855071751231884, 0.10166676129318664, 0.2372337950418355, 0.4082826787521751,
    0.591717321247825,    0.7627662049581645,  0.8983332387068134, 0.9801449282487681};
static const double quadrature_weight[QUADRATURE_POINTS] = {
    0.05061426814518813, 0.11119051722668724, 0.15685332293894363, 0.181341891689181,
    0.181341891689181,   0.15685332293894363, 0.11119051722668724, 0.05061426814518813};

void dpi_reset_ledger(dp_system *system) {
    const dpi_model *model = &system->stepper.dynamics.model;
    system->ledger = (dpi_ledger){.enabled = system->ledger.enabled,
                                  .start_above_rest = dpi_energy(model, system->state.y).above_rest,
                                  .start_lowest_potential = dpi_lowest_potential(model)};
}

/* In two parts, so that a tiny swing's variation is not lost in the rounding of the total. */
double dpi_energy_variation(const dp_system *system) {
    const dpi_model *model = &system->stepper.dynamics.model;
    return (dpi_energy(model, system->state.y).above_rest - system->ledger.start_above_rest) +
           (dpi_lowest_potential(model) - system->ledger.start_lowest_potential);
}

void dpi_record_edit(dp_system *system, double variation_before) {
    if (system->ledger.moved) {
        system->ledger.edits += dpi_energy_variation(system) - variation_before;
    } else {
        dpi_reset_ledger(system);
    }
}

static dp_status add_damping_factor_loss(dp_system *system, double work[DPI_WORK_KINDS]) {
    const dpi_model *model = &system->stepper.dynamics.model;
    dpi_state before;
    dpi_state after;
    DPI_TRY(dpi_dense_state(system, system->track.x_end, &before));
    DPI_TRY(dpi_state_at(system, system->track.x_end, &after));
    work[DPI_DISSIPATION] +=
        dpi_energy(model, after.y).kinetic - dpi_energy(model, before.y).kinetic;
    return DP_OK;
}

dp_status dpi_work_until(dp_system *system, double x, double work[DPI_WORK_KINDS]) {
    const dpi_dynamics *dynamics = &system->stepper.dynamics;
    const double *p = dynamics->model.parameters.value;
    const bool idle = dynamics->model.terms == 0 && dynamics->forces.count == 0 &&
                      p[DP_WIND_FORCE] == 0 && p[DP_PIVOT_AY] == 0 && p[DP_PIVOT_AX] == 0;
    double mean_power[DPI_WORK_KINDS] = {0};
    for (int n = 0; n < QUADRATURE_POINTS && !idle; n++) {
        const double node = x * quadrature_node[n];
        dpi_state state;
        double power[DPI_WORK_KINDS];
        DPI_TRY(dpi_dense_state(system, node, &state));
        DPI_TRY(dpi_power(dynamics, dpi_time_at(system, node).hi, &state, power,
                          system->stepper.message));
        for (int kind = 0; kind < DPI_WORK_KINDS; kind++) {
            mean_power[kind] += quadrature_weight[n] * power[kind];
        }
    }
    for (int kind = 0; kind < DPI_WORK_KINDS; kind++) {
        work[kind] =
            system->ledger.work_before_step[kind] + mean_power[kind] * (x * system->track.unit);
    }
    if (x == system->track.x_end && system->settings.option[DP_OPTION_DAMPING_FACTOR] != 1) {
        return add_damping_factor_loss(system, work);
    }
    return DP_OK;
}

dp_status dp_get_energy_variation(const dp_system *system, double *variation) {
    if (system == NULL || variation == NULL) {
        return DP_ERROR_NULL;
    }
    *variation = dpi_energy_variation(system);
    return DP_OK;
}

dp_status dp_set_ledger(dp_system *system, int32_t enabled) {
    DPI_TRY(dpi_check_changeable(system));
    if (enabled != 0 && enabled != 1) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "enabled = %d: must be 0 or 1", (int)enabled);
    }
    if (enabled && !system->ledger.enabled) {
        /* The part of the open step that lies behind is taken off, so the steps need not change. */
        const dpi_ledger before = system->ledger;
        double behind[DPI_WORK_KINDS] = {0};
        dpi_reset_ledger(system);
        if (system->track.open && system->stepper.dynamics.forces.count == 0) {
            system->busy = true;
            const dp_status status = dpi_work_until(system, system->track.x_now, behind);
            system->busy = false;
            if (status != DP_OK) {
                system->ledger = before;
                return status;
            }
        }
        for (int kind = 0; kind < DPI_WORK_KINDS; kind++) {
            system->ledger.work_before_step[kind] = -behind[kind];
        }
    }
    system->ledger.enabled = enabled != 0;
    return DP_OK;
}

dp_status dp_get_ledger(const dp_system *system, dp_ledger *ledger) {
    if (system == NULL || ledger == NULL) {
        return DP_ERROR_NULL;
    }
    if (!system->ledger.enabled) {
        return DP_ERROR_UNSUPPORTED;
    }
    const double *work = system->ledger.work;
    *ledger = (dp_ledger){.variation = dpi_energy_variation(system),
                          .dissipation = work[DPI_DISSIPATION],
                          .drive = work[DPI_DRIVE],
                          .callbacks = work[DPI_CALLBACKS],
                          .edits = system->ledger.edits};
    ledger->error = ledger->variation -
                    (ledger->dissipation + ledger->drive + ledger->callbacks + ledger->edits);
    return DP_OK;
}
