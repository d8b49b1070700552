/* A linear complementarity problem, solved exactly by trying its bases.
 *
 * The rates after the impulses are u = u0 + M^-1 sum(f_k L_k). A surface pushes along the two edges
 * of its friction cone, f = n + mu t and f = n - mu t, each with L >= 0. An edge that pushes brings
 * the normal speed to what is wanted, and must oppose the slip. If both push, the place sticks. A
 * stop is a surface without friction. A dry joint gives all its grip one way, or holds.
 *
 * Since u has two components, a solution needs at most two free L. So each set of none, one or two
 * is tried in turn, and the first that breaks no condition is the answer. Nothing is iterated, and
 * so nothing sinks or creeps for want of convergence. Where no finite force exists (Painleve), the
 * set that sticks remains, which is the jam.
 *
 * Against what stands still, each impulse has f.u <= 0, so the kinetic energy changes by
 * sum(L f.u) - |u - u0|^2 / 2 <= 0, where the norm is that of M. */
#include "base/exact.h"

#include "surfaces/impulses.h"

#include "math/lane.h"

/* A condition holds if it is broken by less than this share of the speeds in play. */
#define SPEED_ROUNDING 1e-10

/* A moving surface gives the links at most this many times its own speed. Pressing on straight
 * links would otherwise fling them without bound. */
#define MOST_LEVERAGE 4.0

/* What is given up, in this order, when the constraints cannot all be met. */
typedef enum { KEEP_ALL, DROP_FRICTION, DROP_PRESSING, DROP_SURFACES } concession;

typedef struct {
    dpi_constraint *of;
    double side;        /* -1 or 1 for an edge of a cone, else 0. */
    double response[2]; /* M^-1 f */
} cone_edge;

typedef struct {
    const dpi_constraints *all;
    double gripped[2]; /* The impulse that each dry joint is taken to give. */
    double start[2];   /* u0, with those. */
    double tolerance;
    double most_energy;
} impulse_problem;

double dpi_kinetic_energy_of(const dpi_constraints *all, const double rate[2]) {
    return 0.5 * (all->inertia[0] * rate[0] * rate[0] + all->inertia[1] * rate[1] * rate[1]) +
           all->shared * rate[0] * rate[1];
}

void dpi_respond(const dpi_constraints *all, const dpi_constraint *constraint,
                 const double impulse[2], double change[2]) {
    const double first = constraint->normal[0] * impulse[0] + constraint->tangent[0] * impulse[1];
    const double second = constraint->normal[1] * impulse[0] + constraint->tangent[1] * impulse[1];
    change[0] = (all->inertia[1] * first - all->shared * second) / all->det;
    change[1] = (all->inertia[0] * second - all->shared * first) / all->det;
}

/* The impulses of the `count` edges that make their speeds the wanted ones. */
static void solve_edges(const impulse_problem *problem, int count, const cone_edge *edge[2],
                        double size[2]) {
    double a[2][3] = {{1, 0, 0}, {0, 1, 0}};
    for (int n = 0; n < count; n++) {
        const bool sticks = n == 1 && edge[0]->of == edge[1]->of;
        const double *line = sticks ? edge[n]->of->tangent : edge[n]->of->normal;
        for (int m = 0; m < count; m++) {
            a[n][m] = dpi_dot(line, edge[m]->response);
        }
        a[n][2] = edge[n]->of->wanted[sticks] - dpi_dot(line, problem->start);
    }
    const double det = a[0][0] * a[1][1] - a[0][1] * a[1][0];
    const double inverse = fabs(det) > SPEED_ROUNDING * fabs(a[0][0] * a[1][1]) ? 1 / det : 0;
    size[0] = (a[0][2] * a[1][1] - a[0][1] * a[1][2]) * inverse;
    size[1] = (a[0][0] * a[1][2] - a[0][2] * a[1][0]) * inverse;
}

/* If these edges alone solve the problem, it stores their impulses and the rates. */
static bool try_edges(const impulse_problem *problem, int count, const cone_edge *edge[2],
                      double rate[2]) {
    const dpi_constraints *all = problem->all;
    double size[2] = {0, 0};
    double u[2] = {problem->start[0], problem->start[1]};
    if (count > 0) {
        solve_edges(problem, count, edge, size);
    }
    for (int n = 0; n < count; n++) {
        u[0] += size[n] * edge[n]->response[0];
        u[1] += size[n] * edge[n]->response[1];
    }
    double broken = 0;
    for (int n = 0; n < count; n++) {
        const dpi_constraint *c = edge[n]->of;
        const double gripped = c->grip > 0 ? problem->gripped[c - all->item] : 0;
        const double excess = c->grip > 0 ? fabs(gripped + size[n]) - fabs(gripped) : -size[n];
        broken = lane_max(broken, excess * all->length * lane_largest(edge[n]->response));
        broken = lane_max(broken, edge[n]->side * (dpi_dot(c->tangent, u) - c->wanted[1]));
        broken = lane_max(broken, fabs(dpi_dot(c->normal, u) - c->wanted[0]));
    }
    for (int n = 0; n < all->count && broken <= problem->tolerance; n++) {
        const dpi_constraint *c = &all->item[n];
        const double lack = c->acts ? c->wanted[0] - dpi_dot(c->normal, u) : 0;
        broken = n < all->dry_count && problem->gripped[n] > 0 ? -lack : lack;
    }
    if (!(broken <= problem->tolerance && dpi_kinetic_energy_of(all, u) <= problem->most_energy)) {
        return false;
    }
    for (int n = 0; n < 2; n++) {
        rate[n] = fabs(u[n]) * all->length > problem->tolerance ? u[n] : 0;
        if (n < count) {
            edge[n]->of->impulse[0] += size[n];
            edge[n]->of->impulse[1] += size[n] * edge[n]->side * edge[n]->of->friction;
        }
    }
    return true;
}

static bool try_every_set(const impulse_problem *problem, int edge_count, const cone_edge *edges,
                          double rate[2]) {
    const cone_edge *set[2] = {edges, edges};
    bool found = try_edges(problem, 0, set, rate);
    for (set[0] = edges; set[0] < edges + edge_count && !found; set[0]++) {
        found = try_edges(problem, 1, set, rate);
    }
    for (set[0] = edges; set[0] < edges + edge_count && !found; set[0]++) {
        for (set[1] = edges; set[1] < set[0] && !found; set[1]++) {
            found = try_edges(problem, 2, set, rate);
        }
    }
    return found;
}

static bool solve_conceding(dpi_constraints *all, concession given_up, double duration, bool shift,
                            double rate[2]) {
    cone_edge edges[2 * DPI_MOST_CONSTRAINTS];
    int edge_count = 0;
    double pressing = 0;
    for (int n = 0; n < all->count; n++) {
        dpi_constraint *c = &all->item[n];
        c->impulse[0] = c->impulse[1] = 0;
        if (n < all->dry_count) {
            c->acts = duration > 0;
            c->wanted[0] = c->speed[0];
        } else if (c->surface != NULL && given_up >= DROP_PRESSING) {
            c->acts = c->acts && given_up != DROP_SURFACES;
            c->wanted[0] = lane_min(c->wanted[0], 0);
        }
        const int rubs = c->friction > 0 && given_up == KEEP_ALL;
        for (int side = -rubs; side <= rubs && c->acts; side += 2) {
            cone_edge *edge = &edges[edge_count++];
            edge->of = c;
            edge->side = side;
            dpi_respond(all, c, (const double[2]){1, side * c->friction}, edge->response);
            pressing = lane_max(pressing, n < all->dry_count ? fabs(c->wanted[0]) : c->wanted[0]);
            pressing = lane_max(pressing, fabs(side * c->wanted[1]));
        }
    }
    const double most_root = sqrt(dpi_kinetic_energy_of(all, rate)) * (1 + 1e-6) +
                             MOST_LEVERAGE * sqrt(0.5 * all->mass) * pressing;
    impulse_problem problem = {
        .all = all,
        .tolerance = SPEED_ROUNDING * (all->length * lane_largest(rate) + pressing),
        .most_energy = shift || given_up == DROP_SURFACES ? DBL_MAX : most_root * most_root};
    const int dry_count = duration > 0 ? all->dry_count : 0;
    DPI_ASSUME(dry_count <= edge_count);
    for (int ways = 0; ways < 1 << dry_count; ways++) {
        memcpy(problem.start, rate, sizeof problem.start);
        for (int n = 0; n < dry_count; n++) {
            /* Most often it goes on slipping as it does, so that way comes first. */
            dpi_constraint *c = &all->item[n];
            const bool forward = (dpi_dot(c->normal, rate) > c->wanted[0]) == (ways >> n & 1);
            c->impulse[0] = problem.gripped[n] = (forward ? duration : -duration) * c->grip;
            problem.start[0] += c->impulse[0] * edges[n].response[0];
            problem.start[1] += c->impulse[0] * edges[n].response[1];
        }
        if (try_every_set(&problem, edge_count, edges, rate)) {
            return true;
        }
    }
    return false;
}

void dpi_find_impulses(dpi_constraints *all, double duration, bool shift, double rate[2]) {
    int given_up = shift ? DROP_FRICTION : KEEP_ALL;
    while (given_up <= DROP_SURFACES &&
           !solve_conceding(all, (concession)given_up, duration, shift, rate)) {
        given_up++;
    }
}
