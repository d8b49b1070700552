/* The series of a formula's generalised torques, put together from the parts that tape.h lists. */
#ifndef LANE_TORQUES_H
#define LANE_TORQUES_H

#include "formula/orders_lanes.h"
#include "taylor/series_lanes.h"

/* Where in a pool a series of each link lies. */
typedef struct {
    lane first[LANE_LINKS];
    lane factor[LANE_LINKS]; /* Of the higher orders. */
    const lane *higher[2];
    bool is_zero;
} lane_part;

typedef struct {
    lane_part pure;
    lane_part moment_x;
    lane_part moment_y;
} lane_torque_parts;

DPI_INLINE void lane_find_part(const dpi_tape *tape, const lane *pool, dpi_output of_link1,
                               lane_part *part) {
    const uint16_t *output = &tape->output[of_link1];
    const uint16_t *factor = &tape->factor[of_link1];
    LANE_FOR_LINKS (i) {
        part->first[i] = LANE_BY_LINK(i, pool[output[0]], pool[output[1]]);
        part->factor[i] = LANE_BY_LINK(i, pool[factor[0]], pool[factor[1]]);
    }
    for (int i = 0; i < 2; i++) {
        part->higher[i] = &pool[tape->node[output[i]].row];
    }
    part->is_zero = output[0] == DPI_ZERO && output[1] == DPI_ZERO;
}

DPI_INLINE void lane_find_parts(const dpi_tape *tape, const lane *pool, lane_torque_parts *parts) {
    lane_find_part(tape, pool, DPI_PURE1, &parts->pure);
    lane_find_part(tape, pool, DPI_MOMENT_X1, &parts->moment_x);
    lane_find_part(tape, pool, DPI_MOMENT_Y1, &parts->moment_y);
}

DPI_INLINE lane lane_part_at(const lane *const row[2], int i, ptrdiff_t n) {
    (void)i;
    return LANE_BY_LINK(i, row[0][n], row[1][n]);
}

DPI_INLINE lane lane_arm(const lane_term *term, bool by_sine, int i) {
    return by_sine ? term->pose.sin[i] : term->pose.cos[i];
}

/* Adds order n > 0 of each link's moment, times the sine of its angle or else the cosine. */
DPI_INLINE void lane_add_moment(const lane_part *moment, const lane_term *term, bool by_sine, int n,
                                lane torque[LANE_LINKS]) {
    if (moment->is_zero) {
        return;
    }
    const lane *const *row = moment->higher;
    lane sum[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        sum[i] = n % 2 == 0 ? lane_part_at(row, i, n / 2) * lane_arm(&term[n / 2], by_sine, i)
                            : lane_all(0);
    }
    for (ptrdiff_t k = (n - 1) / 2, rest = n / 2 + 1; k > 0; k--, rest++) {
        LANE_FOR_LINKS (i) {
            sum[i] += lane_part_at(row, i, k) * lane_arm(&term[rest], by_sine, i) +
                      lane_part_at(row, i, rest) * lane_arm(&term[k], by_sine, i);
        }
    }
    LANE_FOR_LINKS (i) {
        torque[i] +=
            (moment->factor[i] * sum[i] + moment->first[i] * lane_arm(&term[n], by_sine, i)) +
            (moment->factor[i] * lane_arm(term, by_sine, i)) * lane_part_at(row, i, n);
    }
}

/* Adds order n > 0 of the torques, per inertia. */
DPI_INLINE void lane_add_formula_torques(const lane_coefficients *k, const lane_torque_parts *parts,
                                         const lane_term *term, int n, lane load[LANE_LINKS]) {
    lane torque[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        torque[i] = parts->pure.factor[i] * lane_part_at(parts->pure.higher, i, n);
    }
    lane_add_moment(&parts->moment_x, term, false, n, torque);
    lane_add_moment(&parts->moment_y, term, true, n, torque);
    LANE_FOR_LINKS (i) {
        load[i] += k->per_inertia[i] * torque[i];
    }
}

#endif
