/* Forces of your own, as text: "a = 4; w = 2; torque1 = a*sin(w*t)".
 *
 * The manual's page on formulas defines the language. */
#ifndef DPEND_FORMULA_H
#define DPEND_FORMULA_H

#include "system.h"

DP_BEGIN_DECLS

/** The limits of a formula. */
enum {
    DP_MAX_FORMULA_LENGTH = 4096,   /**< Bytes of UTF-8. */
    DP_MAX_FORMULA_PARAMETERS = 32, /**< Names that are set to a plain number. */
    DP_MAX_FORMULA_STATES = 8,      /**< Names that have a statement z' = ...: see states.h. */
    /** The id of a formula's first parameter. The rest follow, in the order of the text. Every call
     * that takes a parameter takes these too. */
    DP_FORMULA_PARAMETER = 1024
};

/** Replaces the system's formula; "" removes it. Its parameters and states start at the values in
 * the text. A bad formula gives DP_ERROR_FORMULA, and a message that begins "formula, line L,
 * column C: ". */
DP_API dp_status dp_set_formula(dp_system *system, const char *text);

/** The shortest time (s) after which the formula's forces repeat, as its text shows with the
 * current parameters; 0 if they do not depend on time. DP_ERROR_NO_SOLUTION if it shows none, as
 * for a pulse or two unrelated frequencies, and with a force callback. */
DP_API dp_status dp_get_drive_period(const dp_system *system, double *period);

/** The text of the formula, or "". It lasts until the system is next given another. */
DP_API dp_status dp_get_formula(const dp_system *system, const char **text);

/** The name of the formula's parameter DP_FORMULA_PARAMETER + `index`, or NULL past the last. It
 * lasts as long as the text does. */
DP_API dp_status dp_get_formula_parameter(const dp_system *system, int32_t index,
                                          const char **name);

/** The id of a built-in parameter or one of the formula's. DP_ERROR_ARGUMENT if there is none. */
DP_API dp_status dp_find_parameter(const dp_system *system, const char *name, int32_t *parameter);

DP_END_DECLS

#endif
