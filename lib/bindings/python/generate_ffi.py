"""Usage: generate_ffi.py DPEND_H OUTPUT_C DEPFILE

Writes the C source of dpend._ffi, which holds all that the public headers declare. cffi has the
compiler check every signature, constant and struct layout.
"""

import re
import sys
from pathlib import Path

import cffi

# Defined in dpend/_callbacks.py.
CALLBACKS = """
extern "Python" {
    int32_t on_force(double, const dp_state *, dp_load *, void *);
    int32_t on_event(double, const dp_state *, double *, void *);
    int32_t on_hit(const dp_hit *, void *);
    int32_t on_attempt(dp_attempt *, void *);
    int32_t on_interpolate(dp_attempt *, void *);
    int32_t on_progress(size_t, void *);
    int32_t on_monitor(double, void *);
    int32_t on_failure(const dp_failure *, void *);
}
"""

# Each returns how many rows it converted. A Python call for each would cost 100 times the work.
LOOPS = """
static size_t rows_from_convention(int32_t how, size_t count, const double *in, dp_state *out) {
    size_t n = 0;
    while (n < count && dp_state_from_convention(how, in + 4 * n, out + n) == DP_OK) n++;
    return n;
}
static size_t rows_to_convention(int32_t how, size_t count, const dp_state *in, double *out) {
    size_t n = 0;
    while (n < count && dp_state_to_convention(how, in + n, out + 4 * n) == DP_OK) n++;
    return n;
}
"""

# A small rollout in one call, with A and B unless `matrices` is NULL. It gives up after some
# milliseconds. Making its structs in Python would cost more than the work.
BRIEF_ROLLOUT = """
static int32_t give_up(size_t finished, void *user) {
    return 1;
}
static int32_t roll_out_briefly(const dp_system *system, size_t count, int32_t width, void *starts,
                                size_t knot_count, void *knots, size_t input_count,
                                const int32_t *inputs, void *values, void *states, void *matrices) {
    const dp_members members = {.size = sizeof members, .count = count, .starts = starts,
                                .progress = give_up, .width = width};
    const dp_schedule plan = {sizeof plan, knot_count, knots, input_count, inputs, values};
    return matrices == NULL ? dp_ensemble_rollout(system, &members, &plan, states, NULL)
                            : dp_ensemble_linearise(system, &members, &plan, input_count, inputs,
                                                    states, matrices, NULL);
}
"""


def add_with_includes(header: Path, texts: dict[Path, str]) -> None:
    """Adds a header's text after that of the headers it includes."""
    if header not in texts:
        text = header.read_text(encoding="utf-8")
        for name in re.findall(r'^#include "(.+)"', text, re.MULTILINE):
            add_with_includes(header.parent / name, texts)
        texts[header] = text


def main() -> None:
    umbrella, output, depfile = sys.argv[1:]
    texts: dict[Path, str] = {}
    add_with_includes(Path(umbrella), texts)
    preprocessor = re.compile(r"^#.*|\bDP_(API|BEGIN_DECLS|END_DECLS)\b", re.MULTILINE)

    ffi = cffi.FFI()
    ffi.cdef(preprocessor.sub("", "\n".join(texts.values())) + CALLBACKS)
    ffi.cdef(";".join(re.findall(r"static ([^{]*\))", LOOPS + BRIEF_ROLLOUT)) + ";")
    ffi.set_source("dpend._ffi", "#include <dpend/dpend.h>" + LOOPS + BRIEF_ROLLOUT)
    ffi.emit_c_code(output)
    headers = " ".join(path.as_posix().replace(" ", r"\ ") for path in texts)
    Path(depfile).write_text(f"{output}: {headers}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
