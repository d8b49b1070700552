"""The double pendulum: accurate, fast, and the same bits on every machine.

Both angles are absolute, in radians, counter-clockwise from hanging straight down. x points right,
y up, and the pivot is the origin. Start with `System` and `solve`.
"""

from . import chaos, control, ensemble
from ._dense_output import DenseOutput
from ._errors import Error, InputError, IntegrationError, MemberError, NoSolutionError, Status
from ._events import Contact, ContactHit, Crossing, Flip, Hit
from ._exact import exact
from ._ffi import ffi as _c
from ._ffi import lib as _library
from ._fitting.fit import fit
from ._fitting.recording import Recording
from ._fitting.result import Bound, Fit, FittedRecording
from ._fitting.sensors import Camera
from ._integrator import Attempt, Integrator
from ._parameters import PARAMETERS, Parameter
from ._robots.extra import from_mujoco
from ._robots.robot import Actuator, Robot
from ._saved_callback import SavedCallback
from ._settings import METHODS, Settings
from ._solution import Solution
from ._solve import solve
from ._surfaces import Frame, Surface, Touch
from ._system import System
from ._values import (
    Canonical,
    Counts,
    Energy,
    Ledger,
    Load,
    Momentum,
    Point,
    Points,
    Reactions,
    State,
    StateArray,
)

__version__: str = _c.string(_library.dp_version()).decode()

__all__ = [
    "METHODS",
    "PARAMETERS",
    "Actuator",
    "Attempt",
    "Bound",
    "Camera",
    "Canonical",
    "Contact",
    "ContactHit",
    "Counts",
    "Crossing",
    "DenseOutput",
    "Energy",
    "Error",
    "Fit",
    "FittedRecording",
    "Flip",
    "Frame",
    "Hit",
    "InputError",
    "IntegrationError",
    "Integrator",
    "Ledger",
    "Load",
    "MemberError",
    "Momentum",
    "NoSolutionError",
    "Parameter",
    "Point",
    "Points",
    "Reactions",
    "Recording",
    "Robot",
    "SavedCallback",
    "Settings",
    "Solution",
    "State",
    "StateArray",
    "Status",
    "Surface",
    "System",
    "Touch",
    "chaos",
    "control",
    "ensemble",
    "exact",
    "fit",
    "from_mujoco",
    "solve",
]

# Pickles and tracebacks then use the public names, so private modules are free to move.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
