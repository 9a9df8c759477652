"""Write the benchmark inputs: python make_workloads.py DIR [SEED [SIZE_FACTOR]].

Each NAME.f64 is column-major little-endian doubles: time, event, y, then the predictors.
NAME.csv has the same to six digits.
shapes.tsv gives name, rows and predictors. Another seed or factor gives inputs nobody tuned to.
"""

import sys
from pathlib import Path

import numpy as np

SHAPES = {  # rows, predictors, distinct times (0: no ties)
    "panel": (156, 9, 14),
    "array": (96, 3501, 0),
    "genome": (300, 20000, 0),
    "cohort": (10000, 200, 365),
    "registry": (500000, 20, 3650),
}


def draw(rng: np.random.Generator, n: int, p: int, days: int) -> np.ndarray:
    """Predictors share latent factors, as co-expressed genes do; up to ten of them carry signal."""
    factors = rng.standard_normal((n, 20))
    x = rng.standard_normal((n, p)) + factors[:, rng.integers(0, 20, p)] * rng.uniform(0, 1.2, p)
    x = (x - x.mean(0)) / x.std(0)
    k = min(10, p // 2)
    eta = x[:, rng.choice(p, k, replace=False)] @ rng.choice([-0.4, 0.4], k)
    death, censor = rng.exponential(np.exp(-eta)), rng.uniform(0, 2.5, n)
    time = np.minimum(death, censor)
    if days:
        time = np.ceil(time / 2.5 * days)
    return np.column_stack([time, death <= censor, eta + rng.normal(0, 0.63, n), x])


def main() -> None:
    out = Path(sys.argv[1])
    rng = np.random.default_rng(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    factor = float(sys.argv[3]) if len(sys.argv) > 3 else 1.0
    out.mkdir(parents=True, exist_ok=True)
    with open(out / "shapes.tsv", "w") as shapes:
        for name, (n, p, days) in SHAPES.items():
            n, p = round(n * factor), round(p * factor)
            values = draw(rng, n, p, days)
            values.T.astype("<f8").tofile(out / f"{name}.f64")
            header = ",".join(["time", "event", "y", *(f"x{j + 1}" for j in range(p))])
            np.savetxt(out / f"{name}.csv", values, fmt="%.6g", delimiter=",", header=header, comments="")
            print(name, n, p, sep="\t", file=shapes)


if __name__ == "__main__":
    main()
