"""Run the MATLAB suite and the demo under MATLAB's rules, and report what MATLAB would refuse."""

from __future__ import annotations

import re
import subprocess
import sys

from matlab_rules.launch import CHECKOUT, COPY, FAULTS, REACHED, SEEDS, TOOL, octave_command

# The suite runs the demo, the self-test's probes and a sample of each benchmark.
STEPS = """addpath('tools/matlab_rules/runs', 'tests/matlab', 'matlab');
seeded_faults(); rare_branches(); exit(double(run_tests() > 0))"""

# Functions with statements that only MATLAB runs, and that cannot run here.
OUT_OF_REACH = {
    "+core/progress.m": (
        {"draw", "draw_window"},
        "they need MATLAB's desktop; test_matlab_progress.py runs them on mocks",
    ),
}


def seed_problems(logged: set[str]) -> list[str]:
    """Compare the log of seeded_faults.m with its remarks, and those with the rules."""
    name = SEEDS.relative_to(CHECKOUT)
    lines = enumerate(SEEDS.read_text().split("\n"), start=1)
    seeds = {
        f"{name}:{k}: {line.split('% breaks ')[1]}" for k, line in lines if "% breaks " in line
    }
    fired = {line.split(" (")[0] for line in logged}
    checks = "".join(file.read_text() for file in TOOL.glob("checks/rule_*"))
    rules = set(re.findall(r"""broken\(site, ['"]([\w-]+)""", checks))
    return [
        *(f"{seed}: this seeded fault was not logged" for seed in seeds - fired),
        *(f"{line}: this sound line was logged" for line in fired - seeds),
        *(f"{name}: nothing breaks {rule}" for rule in rules - {s.split()[-1] for s in seeds}),
    ]


def matlab_only_statements() -> set[str]:
    """Return the places of the product's statements that only MATLAB runs."""
    texts = (file.read_text(encoding="utf-8") for file in (COPY / "matlab").rglob("*.m"))
    return {site for text in texts for site in re.findall(r"rule_log\('reached', '(.*?)'", text)}


def main() -> int:
    """Print every problem, and return the exit status."""
    octave = octave_command()
    FAULTS.write_text("")
    REACHED.write_text("")
    flags = ["--no-window-system", "--norc", "--no-history", "--quiet", "--eval", STEPS]
    status = subprocess.run(octave + flags, cwd=CHECKOUT).returncode

    logged = set(FAULTS.read_text().splitlines())
    seeded = {line for line in logged if line.startswith(str(SEEDS.relative_to(CHECKOUT)))}
    FAULTS.write_text("".join(f"{line}\n" for line in sorted(logged - seeded)))
    statements = matlab_only_statements()
    missed = statements - set(REACHED.read_text().splitlines())
    excused = set()
    for file, (functions, reason) in OUT_OF_REACH.items():
        found = {
            place for place in missed if f"{file}:" in place and place.split()[-1] in functions
        }
        print(f"Not run: {len(found)} statements of {file}, as {reason}.")
        excused |= found
    problems = [
        *sorted(logged - seeded),
        *sorted(seed_problems(seeded)),
        *(f"{at}: only MATLAB runs this, and no test does" for at in sorted(missed - excused)),
    ]
    summary = (
        f"matlab rules: {len(problems)} problems; {len(seeded)} seeded faults logged; "
        f"{len(statements - missed)} of {len(statements)} MATLAB-only statements run"
    )
    print(*problems, summary, sep="\n")
    return 1 if problems or status else 0


if __name__ == "__main__":
    sys.exit(main())
