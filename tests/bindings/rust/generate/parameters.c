/* Prints lib/bindings/rust/src/parameter.rs from the library's table of parameters. */
#include <dpend/dpend.h>

#include <ctype.h>
#include <stdio.h>

static void print_variant(const dp_parameter_info *info) {
    printf("        /// %c%s%s%s. Default %.15g.\n        ", toupper(info->help[0]), info->help + 1,
           info->unit[0] ? ", " : "", info->unit, info->initial);
    for (const char *c = info->name; *c; c++) {
        if (*c != '_') {
            putchar(c == info->name || c[-1] == '_' ? toupper(*c) : *c);
        }
    }
    printf(" = DP_");
    for (const char *c = info->name; *c; c++) {
        putchar(toupper(*c));
    }
    puts(",");
}

int main(void) {
    puts("//! Generated. After adding a parameter, run `tests/bindings/rust/run --generate`.\n\n"
         "mirror_enum! {\n"
         "    /// The parameters of the model. `C1` to `I2` follow the [`Shape`](crate::Shape).\n"
         "    #[non_exhaustive]\n"
         "    Parameter {");
    dp_parameter_info info;
    for (int32_t id = 0; dp_describe_parameter(id, &info) == DP_OK; id++) {
        print_variant(&info);
    }
    puts("    }\n}");
    return 0;
}
