/* The parts of saving and restoring: bytes, the list of fields, their checks, and the user's code.
 */
#ifndef DPI_SNAPSHOT_SNAPSHOT_H
#define DPI_SNAPSHOT_SNAPSHOT_H

#include "system/system.h"

/* Moves values to or from bytes, so that one list of fields serves both ways. With neither `in` nor
 * `out`, it only counts. */
typedef struct {
    const uint8_t *in;
    uint8_t *out;
    size_t size; /* Of `in`. */
    size_t position;
    dpi_formula *formula; /* Receives the text of one that is read. */
    const char *fault;    /* The first field that was missing from `in`, or out of range. */
} dpi_codec;

/* codec.c. A value that is read must lie within its range, or else it becomes `lowest`. */
void dpi_transfer_bits(dpi_codec *codec, const char *name, uint64_t *bits, size_t byte_count);
void dpi_transfer_int(dpi_codec *codec, const char *name, int32_t *value, int32_t lowest,
                      int32_t highest);
void dpi_transfer_flag(dpi_codec *codec, const char *name, bool *flag);
void dpi_transfer_double(dpi_codec *codec, const char *name, double *value, double lowest,
                         double highest);
/* Any bits at all, NaN too. */
void dpi_transfer_raw(dpi_codec *codec, const char *name, double *values, int32_t count);

/* One part of a snapshot. Format 2 writes it behind its tag and length, if it is `needed`. */
typedef struct {
    void (*transfer)(dpi_codec *codec, dp_system *system);
    bool (*needed)(const dp_system *system); /* NULL for always. */
} dpi_record;

/* Format 1 is the first records, bare and in order, with its own numbers of parameters and options.
 */
enum { DPI_FORMAT_1_RECORDS = 6, DPI_FORMAT_1_PARAMETERS = 22, DPI_FORMAT_1_OPTIONS = 6 };

/* fields.c: the record with a tag, counting from 0, or NULL past the last. Together they hold
 * everything but code and derived data. Reading starts from zeros and defaults. */
const dpi_record *dpi_record_of(size_t tag);

/* check.c: names the part of a system that contradicts the rest, or gives NULL. */
const char *dpi_find_contradiction(const dp_system *system);

/* callbacks.c: gives `restored` the callbacks and integrator of `system`, if they match.
 */
dp_status dpi_reattach_callbacks(dp_system *system, dp_system *restored);

#endif
