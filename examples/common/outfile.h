/* An output file that replaces an older one only once it is complete. */
#ifndef EXAMPLES_OUTFILE_H
#define EXAMPLES_OUTFILE_H

#include "flags.h"

#include <stdio.h>

typedef struct outfile {
    FILE *stream;
    const flag *path;
    char *draft; /* The file being written, beside the target; NULL when writing in place. */
} outfile;

/* Refuses a path that cannot be written, and changes nothing. Call it before the long work. */
void check_outfile(const flag *path);

outfile open_outfile(const flag *path);

/* Puts the file in place. If it is not `complete`, or a write failed, it exits instead. */
void close_outfile(outfile *file, bool complete);

#endif
