"""libdpend and the loops of loops.c through ctypes, so that no binding stands in the timings."""

import ctypes
import os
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
c.dp_advance_to.argtypes = c.dp_set_time.argtypes = [c_void_p, c_double]
c.dp_lyapunov_advance_to.argtypes = [c_void_p, c_double]
c.dp_set_option.argtypes = [c_void_p, c_int, c_double]
c.dp_set_state.argtypes = c.dp_get_state.argtypes = [c_void_p, c_void_p]
c.dp_get_count.argtypes = [c_void_p, c_int, POINTER(c_uint64)]
c.dp_ensemble_advance.argtypes = [c_void_p, c_void_p, c_double, c_void_p, c_void_p]


class Members(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("count", c_size_t),
        ("starts", c_void_p),
        ("unused", c_void_p * 5),
    )


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"a timed call failed with status {status}")


class System:
    """The default pendulum."""

    def __init__(self, tolerance: float = DEFAULT_TOLERANCE, method: str = "auto") -> None:
        self.handle = c_void_p()
        check(c.dp_create(None, byref(self.handle), c_size_t(0), None))
        check(c.dp_set_method(self.handle, method.encode()))
        check(c.dp_set_option(self.handle, 0, tolerance))

    def __del__(self) -> None:
        c.dp_destroy(self.handle)

    def start(self, state: Array) -> None:
        check(c.dp_set_time(self.handle, 0))
        check(c.dp_set_state(self.handle, state.ctypes.data))

    def state(self) -> Array:
        state = np.empty(4)
        check(c.dp_get_state(self.handle, state.ctypes.data))
        return state

    def steps(self) -> int:
        count = c_uint64()
        check(c.dp_get_count(self.handle, 0, byref(count)))
        return count.value

    def instruction_set(self) -> str:
        name = c_char_p()
        check(c.dp_get_instruction_set(self.handle, byref(name)))
        return (name.value or b"").decode()

    def advance_all(self, starts: Array, duration: float, ends: Array) -> None:
        members = Members(ctypes.sizeof(Members), len(starts), starts.ctypes.data)
        check(c.dp_ensemble_advance(self.handle, byref(members), duration, ends.ctypes.data, None))

    def largest_exponent(self, duration: float) -> float:
        estimate, spectrum = c_void_p(), (c_double * 7)()
        check(c.dp_lyapunov_create(self.handle, byref(estimate), c_size_t(0), None))
        check(c.dp_lyapunov_advance_to(estimate, duration))
        check(c.dp_lyapunov_get_spectrum(estimate, spectrum))
        c.dp_lyapunov_destroy(estimate)
        return float(spectrum[0])
