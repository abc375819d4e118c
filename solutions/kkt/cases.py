"""Inputs for the KKT exercise. Most are built backwards from their answers."""

from itertools import combinations

import numpy as np
from shared.programmes import curvature, grid, nonzero, normals

from grader.authoring import inputs, picture

CONDITIONS = ("stationarity", "primal", "dual", "slackness")


def _programme(rng, small, G, excess, lam):
    """A problem, and a stationary x with these multipliers at which Gx − h is `excess`."""
    Q, x = curvature(rng, small, G.shape[1]), nonzero(rng, small, G.shape[1])
    return {"Q": Q, "c": 0 - Q @ x - G.T @ lam, "G": G, "h": G @ x - excess}, x


def breaking(rng, small, broken, by=1.0, tol=1e-6):
    """A point that breaks just these conditions, each by `by` or more."""
    size = 1 + grid(rng, small, 1, 2)
    # Each row is (Gx − h, λ). The first two are sound, and either active or inactive.
    rows = [(0, size) if rng.random() < 0.5 else (-size, 0) for _ in range(2)]
    if "primal" in broken:
        rows.append((by, 0))
    if "dual" in broken:
        rows.append((0, -by))
    if "slackness" in broken:
        rows.append((-by, size))
        # Where another condition allows it, a product of the other sign cancels this one.
        if "primal" in broken and rng.random() < 0.5:
            rows[2] = (by, size)
        elif "dual" in broken and rng.random() < 0.5:
            rows[-2] = (-size, -by)
    excess, lam = rng.permutation(np.array(rows, dtype=float)).T
    d = 2 if small else 6
    problem, x = _programme(rng, small, nonzero(rng, small, (len(rows), d)), excess, lam)
    if "stationarity" in broken:
        pull = problem["G"].T @ lam
        if np.abs(pull).max() >= by >= 1 and rng.random() < 0.5:
            problem["c"] += rng.choice([1, 2]) * pull  # stationary without λ, or with −λ
        else:
            problem["c"][rng.permutation(d)[:2]] += by * rng.choice([[1, 0], [-1, 0], [1, -1]])
    return {**problem, "x": x, "lam": lam.copy(), "tol": tol}


def blurred(rng, args):
    """With the errors that a solver leaves: of both signs, and far below tol in any norm."""
    noise = args["tol"] / 100
    off = {name: noise * rng.choice([-1, 1], len(args[name])) for name in ("c", "h")}
    lam = args["lam"] - noise / 100
    return {**args, "c": args["c"] + off["c"], "h": args["h"] + off["h"], "lam": lam}


def _some(rng, counts):
    return set(rng.permutation(CONDITIONS)[: rng.choice(counts)])


@inputs("kkt_violations", group="single")
def single(rng, small):
    return breaking(rng, small, _some(rng, [0, 1, 1, 1, 1]))


@inputs("kkt_violations", group="several")
def several(rng, small):
    return breaking(rng, small, _some(rng, [2, 2, 3, 3, 4]))


@inputs("kkt_violations", group="tolerance")
def near_misses(rng, small):
    tol = 0.01 if small else float(rng.choice([1e-8, 1e-2]))
    return blurred(rng, breaking(rng, small, _some(rng, [0, 1, 2]), by=20 * tol, tol=tol))


def _with_rows(rng, small, G):
    m, d = G.shape
    c, h = 2 * nonzero(rng, small, d), nonzero(rng, small, m)
    return {"Q": curvature(rng, small, d), "c": c, "G": G, "h": h}


@inputs("kkt_cases", group="independent")
def independent(rng, small):
    m, d = (2, 2) if small else [(2, 3), (3, 3), (3, 4)][rng.integers(3)]
    return _with_rows(rng, small, normals(rng, small, m, d))


@inputs("kkt_cases", group="many")
def many(rng, small):
    return _with_rows(rng, small, normals(rng, small, 3 if small else 4, 2))


def _clear_rank(A):
    """Far from dependent, or dependent well inside the threshold of matrix_rank."""
    values = np.linalg.svd(A, compute_uv=False)
    return not np.finfo(float).eps < values[-1] / values[0] < 0.1


@inputs("kkt_cases", group="dependent")
def dependent(rng, small):
    while True:
        u, v = normals(rng, small, 2, 2 if small else 3)
        G = rng.permutation([u, -3 * u] if small else [u, v, -1.5 * u, u - 0.75 * v])
        sets = [rows for size in (2, 3) for rows in combinations(range(len(G)), size)]
        if all(_clear_rank(G[list(rows)]) for rows in sets):
            return _with_rows(rng, small, G)


def planted(rng, small, G, active):
    """No ties: an active constraint has λ ≥ 1, and an inactive one has a slack of 1 or more."""
    is_active = np.isin(np.arange(len(G)), active)
    sizes = grid(rng, small, 1, 3, len(G))
    return _programme(rng, small, G, -sizes * ~is_active, sizes * is_active)[0]


@inputs("solve_qp", group="ordinary")
def ordinary(rng, small):
    m = 2 if small else 4
    active = rng.permutation(m)[: rng.choice([0, 1, 1, 1])]
    return planted(rng, small, normals(rng, small, m, 2), active)


@inputs("solve_qp", group="corner")
def corner(rng, small):
    m, d = (3, 2) if small else (4, 3)
    active = rng.permutation(m)[: rng.integers(2, d + 1)]
    return planted(rng, small, normals(rng, small, m, d), active)


@inputs("solve_qp", group="box")
def box(rng, small):
    d = 2 if small else 3
    active = rng.permutation(d)[: d - 1] + d * rng.integers(2, size=d - 1)
    return planted(rng, small, np.vstack([np.eye(d), 0 - np.eye(d)]), active)


def worked_example():
    return {
        "Q": 2 * np.eye(2),
        "c": np.array([-2.0, -6.0]),
        "G": np.array([[1.0, 1.0], [1.0, -1.0]]),
        "h": np.array([2.0, 0.0]),
    }


@picture("kkt_cases", "The worked example's four cases. The feasible region is shaded.")
def cases_picture():
    return [worked_example()], worked_example()


@picture("solve_qp", "The worked example's optimum, where a contour touches the feasible region.")
def optimum_picture():
    return [worked_example()], worked_example()
