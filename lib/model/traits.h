/* The facts about a model that the rest of the library may rely on. */
#ifndef DPI_MODEL_TRAITS_H
#define DPI_MODEL_TRAITS_H

#include <stdbool.h>

/* What a model allows. A shortcut asks these, and never lists forces of its own. */
typedef struct {
    bool has_series;       /* The Taylor method can expand it. */
    bool reads_outside;    /* Its forces may change between two calls, unseen. */
    bool depends_on_time;  /* So a balance of forces need not last. */
    bool conserves_energy; /* No force does work that the ledger would book. */
    bool bounds_energy;    /* Every force has a potential, or does no positive work. */
    bool loses_energy;     /* Every force that has no potential takes energy out, and one acts. */
    bool comes_to_rest;    /* Every motion dies out. */
    bool is_integrable;    /* No motion is chaotic. */
    bool is_reversible;    /* A motion has one past, so time may run backward. */
    bool has_rows;         /* Constraints may hold a joint, or make the rates jump. */
    bool switches;         /* Its forces have kinks or jumps, at which steps must end. */
    bool has_vector_potential; /* Its canonical momenta do not vanish at rest. */
    bool has_own_rates;        /* Its forces have time scales that `force_rate` knows nothing of. */
} dpi_traits;

struct dpi_model;

/* The rest of the model must be derived already. */
dpi_traits dpi_derive_traits(const struct dpi_model *model);

#endif
