/* All that a cmocka suite needs: cmocka, dpend and the helpers of this folder. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "allocator.h"
#include "check.h"
#include "pendulum.h"
#include "random.h"
#include "rows.h"
#include "table.h"

#include <float.h>
#include <math.h>
#include <string.h>

#endif
