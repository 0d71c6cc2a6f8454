"""Runs the installed SciPy's own tests against clsignal, and sorts the failures by cause.

Fails if a case fails for a cause that docs/scipy.md does not list, or if under 95% of all the cases pass.
"""

import argparse
import collections
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import scipy

FILES = [
    *(
        f"signal/tests/test_{name}.py"
        for name in ("signaltools", "spectral", "upfirdn", "czt", "savitzky_golay", "result_type")
    ),
    *(f"fft/tests/test_{name}.py" for name in ("basic", "real_transforms", "multithreading")),
    *(f"fft/_pocketfft/tests/test_{name}.py" for name in ("basic", "real_transforms")),
]

# Each cause has a pattern for a case's name, followed by its error.
CAUSES = {
    "extended precision is refused": r"NotImplementedError.*(float128|complex256)",
    "Gustafsson's method is refused": r"NotImplementedError.*gust",
    "a window that breaks NOLA is refused": r"TestSTFT::test_(roundtrip_not_nola|input_validation).*DID NOT WARN",
    "lfilter takes integers, which SciPy refuses": r"(LinearFilter\w+::test_invalid_p|lfilter_notimpl).*DID NOT RAISE",
    "an error has another type or wording": r"test_lfilter_bad_object|test_0_rank_input",
}
ROUNDING = "rounding differs, where the test allows little or none"
# Arrays that differ by at most this share of their largest value differ by rounding.
MOST_ROUNDING = {"single": 1e-5, "double": 1e-13}


def cause_of(name, outcome):
    text = f"{name} {' '.join(outcome['error'].split())}"
    for cause, pattern in CAUSES.items():
        if re.search(pattern, text):
            return cause
    precision, difference = outcome["mismatch"] or (None, None)
    return ROUNDING if precision and difference <= MOST_ROUNDING[precision] else None


def run_suite(options):
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "outcomes.json")
        command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-rN", "-p", "no:cacheprovider", "-p", "stand_in"]
        command += [f"--clsignal-{name}={value}" for name, value in vars(options).items()]
        command += [f"--clsignal-report={report}", *(Path(scipy.__file__).parent / file for file in FILES)]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
        finished = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        if finished.returncode not in (0, 1):
            sys.exit(finished.stdout + finished.stderr)
        return json.loads(report.read_text(encoding="utf-8"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", default="native", help="native, or a kernel family of the default device")
    parser.add_argument("--sample", type=int, default=0, help="the most cases of each test function; 0 means all")
    parser.add_argument("--seconds", type=float, default=0, help="runs cases in a seeded order for this long")
    parser.add_argument("--seed", type=int, default=int(os.environ.get("CLSIGNAL_TEST_SEED", "0")))
    options = parser.parse_args()

    outcomes = run_suite(options)
    causes = {name: cause_of(name, outcome) for name, outcome in outcomes.items() if not outcome["passed"]}
    for file in FILES:
        passes = [each["passed"] for name, each in outcomes.items() if name.startswith("/".join(file.split("/")[-3:]))]
        print(f"{sum(passes):6} of {len(passes):6} in {file}")
    share = 1 - len(causes) / max(len(outcomes), 1)
    print(f"{len(outcomes) - len(causes)} of {len(outcomes)} cases of SciPy {scipy.__version__} pass: {share:.1%}")
    for cause, count in collections.Counter(filter(None, causes.values())).most_common():
        print(f"{count:6} fail because {cause}")
    unexplained = [name for name, cause in causes.items() if cause is None]
    for name in unexplained:
        print(f"UNEXPLAINED {name}\n{outcomes[name]['error']}")
    is_whole_suite = options.sample == 0 and options.seconds == 0
    sys.exit(bool(unexplained) or (is_whole_suite and share < 0.95))


if __name__ == "__main__":
    main()
