/* The picture of dp-flipmap: a colour for each start, as PNG or PPM. */
#ifndef EXAMPLES_MAP_IMAGE_H
#define EXAMPLES_MAP_IMAGE_H

#include "../common/flags.h"
#include "plot.h"

/* The file's name when the user gives none. */
const char *default_image_name(void);

/* Says so if the file's name promises another format than it will get. */
void note_image_format(const flag *path);

/* Draws `size` rows of `size` flip times, each given as a share of the duration. Infinity means no
 * flip so far, and NaN a start that was not run. Returns the share at which the colours start; they
 * end at 1. */
double write_flip_image(const flag *path, size_t size, const float *shares);

/* As write_flip_image, for values on a linear scale: the higher, the lighter. Returns its ends. */
range write_value_image(const flag *path, size_t size, const float *values);

#endif
