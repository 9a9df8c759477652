"""Time the Python peers on one thread: python time_peers.py DIR [REGEX of task/input].

Prints task, input, peer and best seconds, as time_peers.R does.
"""

import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

Job = tuple[str, str, Callable[[], object]]


def load(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    for line in (folder / "shapes.tsv").read_text().splitlines():
        name, n, _ = line.split("\t")
        yield name, np.fromfile(folder / f"{name}.f64").reshape(-1, int(n)).T


def best_seconds(run: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < 10 and (len(times) < 3 or sum(times) < 0.5):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def jobs(folder: Path, name: str, m: np.ndarray) -> Iterator[Job]:
    import pandas as pd
    from sklearn.linear_model import LassoLarsCV, lars_path
    from sksurv import metrics
    from sksurv.linear_model import CoxnetSurvivalAnalysis
    from sksurv.util import Surv

    surv, y, x = Surv.from_arrays(m[:, 1] > 0, m[:, 0]), m[:, 2] - m[:, 2].mean(), m[:, 3:]
    wide = x.shape[1] > x.shape[0]
    yield "read_table", "pandas", lambda: pd.read_csv(folder / f"{name}.csv")
    if name == "registry":
        horizons = 0.05 * np.arange(1, 11) * m[:, 0].max()
        survival = np.exp(-np.outer(np.exp(y), horizons / m[:, 0].max()))
        yield "auc_10_times", "scikit-survival", lambda: metrics.cumulative_dynamic_auc(surv, surv, y, horizons)
        yield "brier_10_times", "scikit-survival", lambda: metrics.brier_score(surv, surv, survival, horizons)
        return
    if name != "panel":  # there scikit-survival ends its path after 6 of the 100 penalties
        coxnet = CoxnetSurvivalAnalysis(l1_ratio=1.0, alpha_min_ratio=0.05 if wide else 0.001)
        yield "cox_lasso_path", "scikit-survival (Breslow)", lambda: coxnet.fit(x, surv)
        half = CoxnetSurvivalAnalysis(l1_ratio=0.5, alpha_min_ratio=0.05 if wide else 0.001)
        yield "cox_elastic_net_path", "scikit-survival (Breslow)", lambda: half.fit(x, surv)
        yield "lasso_path", "scikit-learn", lambda: lars_path(x, y, Gram="auto", method="lasso", max_iter=5000)
        yield "lasso_cv", "scikit-learn", lambda: LassoLarsCV(cv=10, max_iter=5000).fit(x, y)


def main() -> None:
    warnings.simplefilter("ignore")
    only = sys.argv[2] if len(sys.argv) > 2 else "."
    for name, m in load(Path(sys.argv[1])):
        for task, peer, run in jobs(Path(sys.argv[1]), name, m):
            if re.search(only, f"{task}/{name}"):
                print(task, name, peer, f"{best_seconds(run):.3g}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
