"""libdpend and the loops of loops.c through ctypes, so that no binding stands in the timings."""

import ctypes
import os
from collections.abc import Iterable
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

DEFAULT_START = np.array([2 * np.pi / 3, -np.pi / 6, 0, 0])
DEFAULT_TOLERANCE = 2.2e-16

# It links libdpend, so the library's functions are found through it.
c = ctypes.CDLL(os.environ["DPEND_BENCH_LOOPS"])
for solver in (c.bench_gsl, c.bench_boost_fehlberg, c.bench_boost_bulirsch):
    solver.argtypes = [c_int, c_double, c_double, c_void_p]
for loop in (c.bench_textbook, c.bench_tutorial):
    loop.argtypes = [c_double, c_size_t, c_size_t, c_void_p]
c.bench_steps.argtypes = [c_void_p, c_size_t]
c.bench_frames.argtypes = [c_void_p, c_size_t, c_void_p]
c.bench_peak.argtypes = [c_size_t, c_double]
c.bench_handle_bytes.restype = c_size_t
c.bench_handles_create.argtypes = [c_size_t, c_void_p, c_void_p]
c.bench_handles_frame.argtypes = [c_size_t, c_void_p, c_double, c_void_p, c_void_p]
c.bench_handles_destroy.argtypes = [c_size_t, c_void_p]

RELEASE = ctypes.CDLL(os.environ["DPEND_BENCH_RELEASE"])
for library in (c, RELEASE):
    library.dp_advance_to.argtypes = library.dp_set_time.argtypes = [c_void_p, c_double]
    library.dp_lyapunov_advance_to.argtypes = [c_void_p, c_double]
    library.dp_set_option.argtypes = [c_void_p, c_int, c_double]
    library.dp_set_state.argtypes = library.dp_get_state.argtypes = [c_void_p, c_void_p]
    library.dp_get_count.argtypes = [c_void_p, c_int, POINTER(c_uint64)]
    library.dp_ensemble_advance.argtypes = [c_void_p, c_void_p, c_double, c_void_p, c_void_p]
    library.dp_ensemble_indicators.argtypes = library.dp_ensemble_advance.argtypes
    library.dp_ensemble_sample.argtypes = [
        c_void_p,
        c_void_p,
        c_size_t,
        c_void_p,
        c_void_p,
        c_void_p,
    ]
    library.dp_ensemble_carry.argtypes = [c_void_p, c_void_p, c_double, *[c_void_p] * 4]
    library.dp_set_parameter.argtypes = [c_void_p, c_int, c_double]


class Members(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("count", c_size_t),
        ("starts", c_void_p),
        ("varied_count", c_size_t),
        ("varied", c_void_p),
        ("values", c_void_p),
        ("unused", c_void_p * 2),
        ("start_time", c_double),
        ("width", c_int),
    )


def members_of(starts: Array) -> Members:
    wider = 0 if starts.shape[-1] == 4 else starts.shape[-1]  # Release 1.1 takes only a 0 there.
    return Members(ctypes.sizeof(Members), len(starts), starts.ctypes.data, width=wider)


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"a timed call failed with status {status}")


class System:
    """The default pendulum, with any other forces."""

    def __init__(
        self,
        tolerance: float = DEFAULT_TOLERANCE,
        method: str = "auto",
        formula: str = "",
        parameters: Iterable[tuple[str, float]] = (),
        library: ctypes.CDLL = c,
    ) -> None:
        self.c, self.handle = library, c_void_p()
        check(self.c.dp_create(None, byref(self.handle), c_size_t(0), None))
        check(self.c.dp_set_method(self.handle, method.encode()))
        check(self.c.dp_set_option(self.handle, 0, tolerance))
        check(self.c.dp_set_formula(self.handle, formula.encode()))
        for name, value in parameters:
            check(self.c.dp_set_parameter(self.handle, self.parameter(name), value))

    def __del__(self) -> None:
        self.c.dp_destroy(self.handle)

    def parameter(self, name: str) -> c_int:
        found = c_int()
        check(self.c.dp_find_parameter(self.handle, name.encode(), byref(found)))
        return found

    def use(self, instruction_set: str) -> bool:
        return bool(self.c.dp_set_instruction_set(self.handle, instruction_set.encode()) == 0)

    def start(self, state: Array) -> None:
        check(self.c.dp_set_time(self.handle, 0))
        check(self.c.dp_set_state(self.handle, state.ctypes.data))

    def run_row(self, row: Array, duration: float) -> None:
        """Replaces a whole state with that after `duration`."""
        whole = 0, c_size_t(len(row)), c_void_p(row.ctypes.data)
        check(self.c.dp_set_time(self.handle, 0))
        check(self.c.dp_set_row(self.handle, *whole))
        self.advance_to(duration)
        check(self.c.dp_get_row(self.handle, *whole))

    def state(self) -> Array:
        state = np.empty(4)
        check(self.c.dp_get_state(self.handle, state.ctypes.data))
        return state

    def steps(self) -> int:
        count = c_uint64()
        check(self.c.dp_get_count(self.handle, 0, byref(count)))
        return count.value

    def instruction_set(self) -> str:
        name = c_char_p()
        check(self.c.dp_get_instruction_set(self.handle, byref(name)))
        return (name.value or b"").decode()

    def advance_to(self, t: float) -> None:
        check(self.c.dp_advance_to(self.handle, t))

    def advance_all(self, starts: Array, duration: float, ends: Array) -> None:
        members = members_of(starts)
        check(
            self.c.dp_ensemble_advance(
                self.handle, byref(members), duration, ends.ctypes.data, None
            )
        )

    def sample_all(self, starts: Array, name: str, values: Array, times: Array) -> Array:
        """Each member has its own value of the parameter `name`."""
        members, varied = members_of(starts), self.parameter(name)
        members.varied_count, members.varied = 1, ctypes.addressof(varied)
        members.values = values.ctypes.data
        samples = np.empty((len(starts), len(times), 4))
        check(
            self.c.dp_ensemble_sample(
                self.handle,
                byref(members),
                len(times),
                times.ctypes.data,
                samples.ctypes.data,
                None,
            )
        )
        return samples

    def exponents(self, starts: Array, duration: float) -> Array:
        members, found = members_of(starts), np.empty((len(starts), 2))
        check(
            self.c.dp_ensemble_indicators(
                self.handle, byref(members), duration, found.ctypes.data, None
            )
        )
        return found[:, 0]

    def carry_all(
        self, crowd: Array, duration: float, moves: Array | None, points: Array | None
    ) -> None:
        members = Members(ctypes.sizeof(Members), len(crowd))
        source, target = (None if each is None else each.ctypes.data for each in (moves, points))
        check(
            self.c.dp_ensemble_carry(
                self.handle, byref(members), duration, source, crowd.ctypes.data, target, None
            )
        )

    def largest_exponent(self, duration: float) -> float:
        estimate, spectrum = c_void_p(), (c_double * 7)()
        check(self.c.dp_lyapunov_create(self.handle, byref(estimate), c_size_t(0), None))
        check(self.c.dp_lyapunov_advance_to(estimate, duration))
        check(self.c.dp_lyapunov_get_spectrum(estimate, spectrum))
        self.c.dp_lyapunov_destroy(estimate)
        return float(spectrum[0])
