"""Print our times beside the fastest peer's: python report.py OURS.json PEERS.tsv."""

import json
import sys
from pathlib import Path

# The least ratio that each row must reach.
FLOORS = {
    "cox/panel": 3,
    "cox/cohort": 10,
    "cox/registry": 2,
    "harrell/panel": 5,
    "harrell/registry": 3,
    "auc_10_times/registry": 5,
    "cox_lasso_path/panel": 8,
    "cox_lasso_path/array": 2,
    "cox_lasso_path/genome": 1.5,
    "cox_lasso_path/cohort": 1,
    "cox_lasso_cv/panel": 10,
    "cox_lasso_cv/array": 4,
    "cox_lasso_cv/genome": 2,
    "cox_lasso_cv/cohort": 3,
    "lasso_path/array": 2,
    "lasso_path/genome": 1,
    "lasso_path/cohort": 0.8,
    "lasso_cv/array": 4,
    "lasso_cv/genome": 1,
    "lasso_cv/cohort": 4,
    "study/sepsis": 25,
}

Timing = tuple[float, str, str]  # seconds, who, note


def read_timings(ours: Path, peers: Path) -> tuple[dict[str, Timing], dict[str, Timing]]:
    """The best time of each row: ours, and any peer's."""
    mine: dict[str, Timing] = {}
    for run in json.loads(ours.read_text())["benchmarks"]:
        if run["run_type"] == "iteration":
            row = run["name"].removesuffix("/real_time")
            timing = (run["real_time"] / 1000, "foldwise", run.get("label", ""))
            mine[row] = min(timing, mine.get(row, timing))
    theirs: dict[str, Timing] = {}
    for line in peers.read_text().splitlines():
        task, name, peer, seconds, *note = line.split("\t")
        timing = (float(seconds), peer, "".join(note).split(",")[0])
        theirs[f"{task}/{name}"] = min(timing, theirs.get(f"{task}/{name}", timing))
    return mine, theirs


def main() -> int:
    mine, theirs = read_timings(Path(sys.argv[1]), Path(sys.argv[2]))
    print("| Task | Ours, ms | Fastest peer | Its ms | Ratio | Floor | Accuracy: ours; the peer's |")
    print("|---|---|---|---|---|---|---|")
    missed = []
    for row, (seconds, _, note) in sorted(mine.items()):
        if row not in theirs:
            print(f"| `{row}` | {1000 * seconds:.4g} | | | | | {note} |")
            continue
        peer_seconds, peer, peer_note = theirs[row]
        ratio = peer_seconds / seconds
        if ratio < FLOORS.get(row, 0):
            missed.append(row)
        cells = [f"`{row}`", f"{1000 * seconds:.4g}", peer, f"{1000 * peer_seconds:.4g}", f"{ratio:.1f}"]
        print("|", " | ".join([*cells, str(FLOORS.get(row, "")), "; ".join(filter(None, [note, peer_note]))]), "|")
    if missed:
        print("Under the floor:", ", ".join(missed), file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
