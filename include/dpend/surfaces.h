/* Carrying a pendulum among the walls and floors of a game, on a torso that turns.
 *
 * This is a game's contact. A frame in which a surface pushes, or a torso turns against the first
 * joint, is taken in short steps of its own, whatever the method is. Its error is of first order
 * in the frame's length. Any other frame has the bits of dp_carry or dp_ensemble_carry. */
#ifndef DPEND_SURFACES_H
#define DPEND_SURFACES_H

#include "ensemble.h"

DP_BEGIN_DECLS

/** The most surfaces that one pendulum takes in one frame. */
enum { DP_MAX_SURFACES = 16 };

/** What a surface stops, if not a place on link 1 or 2. */
enum {
    DP_BOTH_ENDS = 0, /**< The elbow and the tip. */
    DP_NO_LINK = -1   /**< Nothing: it pads a member's row, and its other fields are not read. */
};

/** A plane, with everything behind it solid. Start from all zeros. */
typedef struct dp_surface {
    double x;           /**< A point on it along x, from the pivot at the frame's start, m. */
    double y;           /**< The same along y, m. */
    double normal_x;    /**< Its normal along x. It points into the open, and has any length. */
    double normal_y;    /**< The same along y. */
    double vx;          /**< Its velocity through the world along x, m/s. */
    double vy;          /**< The same along y, m/s. */
    double restitution; /**< The share of an impact's impulse that it gives back, from 0 to 1. */
    double friction;    /**< Coulomb's coefficient, from 0 to 100. */
    double radius;      /**< Each place that it stops is a ball of this radius on its link, m. */
    double at;          /**< With `link` 1 or 2, the place's distance from that link's joint, m. */
    int32_t link;       /**< 1, 2, DP_BOTH_ENDS or DP_NO_LINK. */
    int32_t reserved;   /**< 0. */
} dp_surface;

/** What one surface did to one link in a frame. It is all zeros if they did not touch. */
typedef struct dp_touch {
    double x;         /**< Where they touched along x, from the pivot at the frame's start, m. */
    double y;         /**< The same along y, m. */
    double impulse_x; /**< On the link along x, N s. The surface's body takes the opposite. */
    double impulse_y; /**< The same along y, N s. */
    double speed; /**< Of the hardest impact, along the normal, m/s. 0 if it only lay or slid. */
    double depth; /**< How far the place is still inside at the frame's end, m. */
} dp_touch;

/** dp_carry among surfaces, while the torso that holds the pivot turns steadily by `turn` (rad).
 * DP_MIN1, DP_MAX1 and DP_REST1 move by `turn`, and the first joint's friction acts against the
 * torso. `touches` (may be NULL) receives two entries a surface, for link 1 and for link 2.
 * `pivot_impulse` (may be NULL) receives x and y of the frame's impulse on the pivot, N s.
 *
 * The frame is taken whole, so it refuses an event that stops, and a damping factor. The ledger
 * books the surfaces' work under `edits`. After a frame of the game's kind, dp_get_reactions and
 * dp_get_contact_torques are refused, since only its impulses are known.
 * Lengths: surfaces[surface_count], touches[surface_count * 2], pivot_impulse[2]. */
DP_API dp_status dp_carry_among(dp_system *system, double dx, double dy, double turn,
                                double duration, size_t surface_count, const dp_surface *surfaces,
                                dp_touch *touches, double *pivot_impulse);

/** dp_carry_among for a crowd, as dp_ensemble_carry is for dp_carry. Each member has a row of
 * `surface_count` surfaces. `turns` (may be NULL) has each torso's turn. A crowd remembers no
 * parameters: with turns, vary those of DP_MIN1, DP_MAX1 and DP_REST1 that are in use, and add each
 * turn to them after the frame. A member that fails has NaN in `touches` and `pivot_impulses`.
 * Lengths: moves[members.count * 2], turns[members.count],
 * surfaces[members.count * surface_count], crowd[members.count], points[members.count * 4],
 * touches[members.count * surface_count * 2], pivot_impulses[members.count * 2],
 * statuses[members.count]. */
DP_API dp_status dp_ensemble_carry_among(const dp_system *system, const dp_members *members,
                                         double duration, const double *moves, const double *turns,
                                         size_t surface_count, const dp_surface *surfaces,
                                         dp_carried *crowd, double *points, dp_touch *touches,
                                         double *pivot_impulses, dp_status *statuses);

DP_END_DECLS

#endif
