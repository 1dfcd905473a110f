"""Solves a program of any size in pieces that Gurobi's size-limited licence admits."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from storymind.states.infer.program import FREE, Infeasible, Program
from storymind.states.infer.solvers import solve_exactly

# Variables and clauses together. The licence that comes with gurobipy stops at 2,000 of either.
PIECE_SIZE = 2000
TIE_BREAK = 1e-6


def solve(
    program: Program, solver: str, seconds: float, piece_size: int = PIECE_SIZE
) -> tuple[np.ndarray, bool]:
    """The best values, and whether every piece was finished in time.

    Exact, unless a connected part is larger than `piece_size`: that is solved in overlapping windows
    along the order of the variables.
    """
    # A slight and fixed cost on each variable makes the optimum unique, so that solvers agree on it.
    program = replace(
        program, gain=program.gain - TIE_BREAK * np.random.default_rng(0).uniform(1, 2, len(program.gain))
    )
    values = np.full(len(program.gain), FREE, dtype=np.int8)
    while ((certain := program.certain()) != FREE).any():
        values[values == FREE] = certain
        program = program.given(certain)
    if not len(program.gain):
        return values, True
    try:
        values[values == FREE], in_time = _solve_in_pieces(program, solver, seconds, piece_size)
    except Infeasible:
        # A window may have made a choice that hard rules forbid only much later.
        values[values == FREE], in_time = solve_exactly(program, solver, seconds)
    return values, in_time


def _solve_in_pieces(
    program: Program, solver: str, seconds: float, piece_size: int
) -> tuple[np.ndarray, bool]:
    count, clauses = len(program.gain), len(program.weight)
    links = sparse.coo_array(
        (np.ones(len(program.clause)), (program.variable, count + program.clause)),
        shape=(count + clauses,) * 2,
    )
    part = connected_components(links, directed=False)[1][:count]
    order = np.argsort(part, kind="stable")
    place = np.argsort(order)[program.variable]
    part_ends = np.append(np.flatnonzero(np.diff(part[order])) + 1, count)
    # A clause joins the piece that holds its last variable.
    last = np.zeros(clauses, dtype=int)
    np.maximum.at(last, program.clause, place)
    by_last = np.argsort(last[program.clause], kind="stable")
    literal_last = last[program.clause][by_last]
    size = np.append(0, np.cumsum(1 + np.bincount(last, minlength=count)))

    values = np.full(count, FREE, dtype=np.int8)
    start, in_time = 0, True
    while start < count:
        end = max(int(np.searchsorted(size, size[start] + piece_size, "right")) - 1, start + 1)
        whole_parts = part_ends[
            np.searchsorted(part_ends, start, "right") : np.searchsorted(part_ends, end, "right")
        ]
        end, kept = (whole_parts[-1],) * 2 if len(whole_parts) else (end, start + max((end - start) // 2, 1))
        literals = by_last[slice(*np.searchsorted(literal_last, [start, end]))]
        used, variable = np.unique(np.append(place[literals], np.arange(start, end)), return_inverse=True)
        used_clauses, clause = np.unique(program.clause[literals], return_inverse=True)
        piece = Program(
            program.gain[order[used]],
            program.weight[used_clauses],
            clause,
            variable[: len(literals)],
            program.positive[literals],
        )
        solution, optimal = solve_exactly(piece.given(values[used]), solver, seconds)
        values[start:kept] = solution[: kept - start]
        start, in_time = kept, in_time and optimal
    return values[np.argsort(order)], in_time
