"""Paths, tables and callbacks that several tests share. Pickles refer to the callbacks by name."""

import csv
from pathlib import Path

import dpend
import numpy as np

ROOT = Path(__file__).resolve().parents[3]


def table(name):
    with (ROOT / "tests/data" / name).open(newline="") as file:
        return list(csv.DictReader(file))


def system_for(row):
    parameters = {name: float(row[name]) for name in dpend.System().parameters if name in row}
    start = [float(row.get(f"{name}_0", 0)) for name in dpend.State._fields]
    for name, _, value in (word.partition("=") for word in row.get("model", "").split()):
        parameters[name] = float(value)
    return dpend.System(state=start, formula=row.get("formula"), **parameters)


def same_bits(first, second):
    first, second = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    return first.shape == second.shape and first.tobytes() == second.tobytes()


def spring(t, state):
    return dpend.Load(q1=-3 * state.theta1, fx2=t, at2=0.5)


def aligned(t, state):
    return state.theta1 - state.theta2


def ignore(hit):
    pass


def euler(attempt):
    attempt.change = attempt.derivative(attempt.t, attempt.y) * attempt.h


def steady(torque, t, state):
    return torque, 0
