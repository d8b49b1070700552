#include "base/exact.h"

#include "driver/run.h"

/* Gauss-Legendre quadrature on [0, 1]. Its order of 16 matches the Taylor method's accuracy. */
enum { QUADRATURE_POINTS = 8 };
static const double quadrature_node[QUADRATURE_POINTS] = {
    0.019855071751231884, 0.10166676129318664, 0.2372337950418355, 0.4082826787521751,
    0.591717321247825,    0.7627662049581645,  0.8983332387068134, 0.9801449282487681};
static const double quadrature_weight[QUADRATURE_POINTS] = {
    0.05061426814518813, 0.11119051722668724, 0.15685332293894363, 0.181341891689181,
    0.181341891689181,   0.15685332293894363, 0.11119051722668724, 0.05061426814518813};

void dpi_reset_ledger(dpi_run *run) {
    const dpi_model *model = &run->model;
    /* No motion can start where a formula's potential has no value. */
    const double energy = dpi_energy(model, &run->state).above_rest;
    run->ledger = (dpi_ledger){.enabled = run->ledger.enabled,
                               .start_above_rest = isnan(energy) ? 0 : energy,
                               .start_lowest_potential = dpi_potential_floor(model)};
}

/* In two parts, so that a tiny swing's variation is not lost in the rounding of the total. */
double dpi_energy_variation(const dpi_run *run) {
    const dpi_model *model = &run->model;
    return (dpi_energy(model, &run->state).above_rest - run->ledger.start_above_rest) +
           (dpi_potential_floor(model) - run->ledger.start_lowest_potential);
}

void dpi_record_edit(dpi_run *run, double variation_before) {
    if (run->ledger.moved) {
        run->ledger.edits += dpi_energy_variation(run) - variation_before;
    } else {
        dpi_reset_ledger(run);
    }
}

/* That of an impact, or of the damping factor. */
static dp_status add_loss_at_end(dpi_run *run, double work[DPI_WORK_KINDS]) {
    const dpi_model *model = &run->model;
    dpi_state before;
    dpi_state after;
    DPI_TRY(dpi_dense_state(run, run->step.x_end, &before));
    DPI_TRY(dpi_state_at(run, run->step.x_end, &after));
    work[DPI_DISSIPATION] += dpi_energy(model, &after).kinetic - dpi_energy(model, &before).kinetic;
    return DP_OK;
}

dp_status dpi_work_until(dpi_run *run, double x, double work[DPI_WORK_KINDS]) {
    double mean_power[DPI_WORK_KINDS] = {0};
    for (int n = 0; n < QUADRATURE_POINTS && !run->model.traits.conserves_energy; n++) {
        const double node = x * quadrature_node[n];
        dpi_state state;
        double power[DPI_WORK_KINDS];
        DPI_TRY(dpi_dense_state(run, node, &state));
        DPI_TRY(
            dpi_power(&run->model, dpi_time_at(&run->step, node).hi, &state, power, &run->failure));
        for (int kind = 0; kind < DPI_WORK_KINDS; kind++) {
            mean_power[kind] += quadrature_weight[n] * power[kind];
        }
    }
    for (int kind = 0; kind < DPI_WORK_KINDS; kind++) {
        work[kind] = run->ledger.work_before_step[kind] + mean_power[kind] * (x * run->step.unit);
    }
    if (x == run->step.x_end && (run->step.stepper.switching.switched ||
                                 run->settings.option[DP_OPTION_DAMPING_FACTOR] != 1)) {
        return add_loss_at_end(run, work);
    }
    return DP_OK;
}

dp_status dpi_open_ledger(dpi_run *run) {
    /* The part of the open step that lies behind is taken off, so the steps need not change. */
    const dpi_ledger before = run->ledger;
    double behind[DPI_WORK_KINDS] = {0};
    dpi_reset_ledger(run);
    const dp_status status = run->step.open && !run->model.traits.reads_outside
                                 ? dpi_work_until(run, run->step.x_now, behind)
                                 : DP_OK;
    if (status != DP_OK) {
        run->ledger = before;
        return status;
    }
    for (int kind = 0; kind < DPI_WORK_KINDS; kind++) {
        run->ledger.work_before_step[kind] = -behind[kind];
    }
    run->ledger.enabled = true;
    return DP_OK;
}
