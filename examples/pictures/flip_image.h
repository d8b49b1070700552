/* The picture of dp-flipmap: a colour for each time, as PNG or PPM. */
#ifndef EXAMPLES_FLIP_IMAGE_H
#define EXAMPLES_FLIP_IMAGE_H

#include "../common/flags.h"

/* In place of a time: the start lacks the energy. Infinity means no flip so far. */
#define CANNOT_FLIP (-1.0f)

/* The file's name when the user gives none. */
const char *default_image_name(void);

/* Says so if the file's name promises another format than it will get. */
void note_image_format(const flag *path);

/* Draws `size` rows of `size` flip times, each given as a share of the duration. Returns the share
 * at which the colours start; they end at 1. */
double write_flip_image(const flag *path, size_t size, const float *shares);

#endif
