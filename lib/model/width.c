#include "base/exact.h"

#include "model/width.h"

#include "base/failure.h"

const char *dpi_state_name(const dpi_model *model, int index) {
    static const char *const names[] = {"theta1", "theta2", "omega1", "omega2", "cart_x", "cart_v"};
    const int built_in = 4 + 2 * dpi_has_cart(model);
    if (index < 0 || index >= model->width) {
        return NULL;
    }
    return index < built_in ? names[index]
                            : model->parameters.formula->state_name[index - built_in];
}

dp_status dpi_check_width(const dpi_model *model, size_t width, dp_failure *failure) {
    return width == (size_t)model->width
               ? DP_OK
               : DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "width",
                             "width = %lu: this system has %d states, from theta1 to %s%s",
                             (unsigned long)width, (int)model->width,
                             dpi_state_name(model, model->width - 1),
                             dpi_has_cart(model) ? ", with a cart" : "");
}

dp_status dpi_check_no_cart(const dpi_model *model, const char *what, dp_failure *failure) {
    return !dpi_has_cart(model) ? DP_OK
                                : DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, "cart_mass",
                                              "%s cannot take a cart (cart_mass = %.15g)", what,
                                              model->parameters.value[DP_CART_MASS]);
}

dp_status dpi_check_narrow(const dpi_model *model, const char *what, dp_failure *failure) {
    DPI_TRY(dpi_check_no_cart(model, what, failure));
    return model->width == 4 ? DP_OK
                             : DPI_FAIL_ON(failure, DP_ERROR_UNSUPPORTED, "formula",
                                           "%s cannot take a formula's own states, such as `%s`",
                                           what, dpi_state_name(model, 4));
}

dp_status dpi_refuse_other_width(const dpi_model *model, dp_failure *failure) {
    return DPI_FAIL_ON(
        failure, DP_ERROR_PARAMETER, "cart_mass",
        "cart_mass = %.15g: a member has a cart only if the system has one, and must then keep it",
        model->parameters.value[DP_CART_MASS]);
}
