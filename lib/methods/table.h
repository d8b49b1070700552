/* The built-in methods. Snapshots store these numbers, so new methods go at the end. */
#ifndef DPI_METHODS_TABLE_H
#define DPI_METHODS_TABLE_H

#include <dpend/integrator.h>

typedef enum {
    DPI_CUSTOM = -1,
    DPI_AUTO,
    DPI_TAYLOR,
    DPI_RK4,
    DPI_DOP853,
    DPI_GAUSS2,
    DPI_GAUSS4,
    DPI_GAUSS8,
    DPI_METHOD_COUNT
} dpi_method;

extern const dp_integrator dpi_taylor;
extern const dp_integrator dpi_rk4;
extern const dp_integrator dpi_dop853;
extern const dp_integrator dpi_gauss2;
extern const dp_integrator dpi_gauss4;
extern const dp_integrator dpi_gauss8;

/* What a run can choose from. A new one knows only Taylor's kernels for built-in forces, so that a
 * program links the rest only if it makes a call that may need them. */
typedef struct {
    const dp_integrator *method[DPI_METHOD_COUNT]; /* But for DPI_AUTO. */
    dp_attempt_fn other_taylor;                    /* For a formula, or without vectors. */
} dpi_repertoire;

extern const dpi_repertoire dpi_taylor_only;
extern const dpi_repertoire dpi_every_method;

#endif
