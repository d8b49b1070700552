/* The impulses with which rigid constraints answer a pendulum's rates. */
#ifndef DPI_SURFACES_IMPULSES_H
#define DPI_SURFACES_IMPULSES_H

#include <dpend/surfaces.h>

#include <stdbool.h>

/* Two dry joints, four stops, and two places for each surface. */
enum { DPI_MOST_CONSTRAINTS = 2 + 4 + 2 * DP_MAX_SURFACES };

/* A place against a surface, a joint against a stop, or a joint's dry friction. A joint's angle is
 * multiplied by the pendulum's length, so that all speeds are in m/s and all impulses in N s. */
typedef struct {
    /* What it is. */
    const dp_surface *surface; /* NULL for a joint. */
    int link;                  /* Or the joint: 0 or 1. */
    int stop;                  /* The parameter, for a stop. */
    double grip;               /* The force that dry friction holds, N. */
    double restitution;
    double friction;
    double lever[2]; /* The place's distance along each link. */
    double unit[2];  /* The surface's normal. Its tangent is (unit[1], -unit[0]). */
    double height;   /* Along that, where the place's centre touches at the frame's start. */
    double speed[2]; /* The surface's or torso's, along the normal and the tangent. */

    /* Where it stands. The products of these vectors with the rates are speeds. */
    double gap;
    double normal[2];
    double tangent[2]; /* Of the ball's rim. */
    double bend[2];    /* Of its centre. With the rates squared, it gives the gap's curvature. */

    /* What it asks of the rates: a least normal speed, and the tangential one that does not slip.
     */
    bool acts;
    double wanted[2];
    double impulse[2]; /* The answer, along the normal and the tangent. */

    /* What it has done. */
    bool closed;
    double first[2]; /* The impulse of the step's first half. */
    double total[2];
    double moments[3]; /* Its normal impulses, weighted by height, by tangential place, by time. */
    double hardest;    /* The greatest speed of impact. */
} dpi_constraint;

typedef struct {
    double inertia[2]; /* The mass matrix's diagonal... */
    double shared;     /* ...its other entry... */
    double det;        /* ...and its determinant. */
    double length;     /* l1 + l2 */
    double mass;       /* A typical one, for the places. */
    int dry_count;     /* The dry joints come first. */
    int count;
    dpi_constraint item[DPI_MOST_CONSTRAINTS];
} dpi_constraints;

static inline double dpi_dot(const double a[2], const double b[2]) {
    return a[0] * b[0] + a[1] * b[1];
}

double dpi_kinetic_energy_of(const dpi_constraints *all, const double rate[2]);

/* The change of the rates from one constraint's `impulse`. */
void dpi_respond(const dpi_constraints *all, const dpi_constraint *constraint,
                 const double impulse[2], double change[2]);

/* Changes `rate` by the impulses of the constraints that act, over a `duration` for which dry
 * friction grips. If they are to `shift` the angles, not the rates, only stops and normals count.
 */
void dpi_find_impulses(dpi_constraints *all, double duration, bool shift, double rate[2]);

#endif
