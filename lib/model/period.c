/* Apart from the rest of formula.h, so that only those who ask link the proof. */
#include "base/exact.h"

#include "formula/values_lanes.h"
#include "model/formula.h"

double dpi_formula_period(const dpi_model *model) {
    const dpi_tape *tape = dpi_tape_of(model);
    if (tape == NULL || !tape->is_timed) {
        return 0;
    }
    double value[DPI_MAX_NODES];
    lane_load_leaves(tape, model->parameters.value, (const double[DPI_INPUT_COUNT]){0}, value);
    (void)lane_compute(tape, tape->leaf_end, tape->written_end, LANE_SWITCHES_FREE, value);
    return dpi_drive_period(tape, value);
}
