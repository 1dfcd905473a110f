"""One integer linear program, and two solvers for it.

With binary `x` and a slack `s` in [0, 1] for each soft clause (none for a hard one):

    maximise  gain . x - weight . s
    such that, for each clause,  sum(x of positive literals) + sum(1 - x of negative ones) + s >= 1
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import gurobipy
import numpy as np
from scipy import optimize, sparse

from storymind.core.errors import StorymindError
from storymind.states.infer.program import Infeasible, Program

# Lifts the smallest difference that matters well above the solvers' tolerances.
SCALE = 1e4


@dataclass(frozen=True)
class LinearProgram:
    """Maximise `objective . v` with `matrix v >= lower`; `v` lies in [0, 1], and is whole where `binary`."""

    objective: np.ndarray
    matrix: sparse.csr_array
    lower: np.ndarray
    binary: np.ndarray


# The best values found in time, if any, and whether they are proven best.
Outcome = tuple[np.ndarray | None, bool]


def formulate(program: Program) -> LinearProgram:
    soft = np.flatnonzero(np.isfinite(program.weight))
    variables, clauses = len(program.gain), len(program.weight)
    entries = np.concatenate([np.where(program.positive, 1.0, -1.0), np.ones(len(soft))])
    rows = np.concatenate([program.clause, soft])
    columns = np.concatenate([program.variable, variables + np.arange(len(soft))])
    return LinearProgram(
        SCALE * np.concatenate([program.gain, -program.weight[soft]]),
        sparse.csr_array((entries, (rows, columns)), shape=(clauses, variables + len(soft))),
        1.0 - np.bincount(program.clause[~program.positive], minlength=clauses),
        np.arange(variables + len(soft)) < variables,
    )


def solve_exactly(program: Program, solver: str, seconds: float) -> tuple[np.ndarray, bool]:
    """The values, and whether they are proven best. Even when time runs out they obey the hard clauses."""
    linear = formulate(program)
    values, optimal = SOLVERS[solver](linear, seconds)
    if values is None:
        values, _ = SOLVERS[solver](replace(linear, objective=np.zeros_like(linear.objective)), math.inf)
        assert values is not None
    return np.round(values[linear.binary]).astype(np.int8), optimal


def _highs(linear: LinearProgram, seconds: float) -> Outcome:
    result = optimize.milp(
        -linear.objective,
        integrality=linear.binary,
        bounds=optimize.Bounds(0, 1),
        constraints=optimize.LinearConstraint(linear.matrix, lb=linear.lower),
        options={"mip_rel_gap": 0, "time_limit": seconds},
    )
    if result.status == 2:
        raise Infeasible
    return result.x, result.status == 0


@functools.cache
def _gurobi_environment() -> gurobipy.Env | gurobipy.GurobiError:
    """The error is kept too: asking a licence server again for every program would be slow."""
    try:
        return gurobipy.Env(params={"OutputFlag": 0, "Threads": 1, "MIPGap": 0})
    except gurobipy.GurobiError as error:
        return error


def _gurobi(linear: LinearProgram, seconds: float) -> Outcome:
    if isinstance(environment := _gurobi_environment(), gurobipy.GurobiError):
        raise environment.with_traceback(None)
    with gurobipy.Model(env=environment) as model:
        values = model.addMVar(
            len(linear.binary), ub=1, obj=linear.objective, vtype=np.where(linear.binary, "B", "C")
        )
        model.addMConstr(linear.matrix, values, ">", linear.lower)
        model.ModelSense = gurobipy.GRB.MAXIMIZE
        model.Params.TimeLimit = seconds
        model.optimize()
        if model.Status in (gurobipy.GRB.INFEASIBLE, gurobipy.GRB.INF_OR_UNBD):
            raise Infeasible
        return np.asarray(values.X) if model.SolCount else None, model.Status == gurobipy.GRB.OPTIMAL


def _only_gurobi(linear: LinearProgram, seconds: float) -> Outcome:
    try:
        return _gurobi(linear, seconds)
    except gurobipy.GurobiError as error:
        raise StorymindError(
            f"Gurobi refused the problem ({error}); set infer.solver to auto or highs"
        ) from error


def _either(linear: LinearProgram, seconds: float) -> Outcome:
    try:
        return _gurobi(linear, seconds)
    except gurobipy.GurobiError:  # no licence, or one too small
        return _highs(linear, seconds)


SOLVERS: dict[str, Callable[[LinearProgram, float], Outcome]] = {
    "auto": _either,
    "gurobi": _only_gurobi,
    "highs": _highs,
}
