#!/usr/bin/env bash
# Runs clsignal-compare as on a discrete card with cuFFT, and checks that like is compared with like.
# Usage: runtime.sh nvidia-card bash compare.sh COMPARE_PROGRAM MOCK_CUDA_LIBRARY
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$2" "$work/libcuda.so.1"
export LD_LIBRARY_PATH=$work MOCK_CUDA_PTX=$work/pipeline.ptx
briefly=(--sizes 64 --samples 4096 --rounds 1)

"$1" fft-real --cufft "$work/absent" --peers none "${briefly[@]}" | grep "No cuFFT: .*absent"
"$1" fft-short fft-real fir-long --cufft "$2" --json "${briefly[@]}" >"$work/report.json"
ptxas -arch=sm_90 "$MOCK_CUDA_PTX" -o "$work/pipeline.cubin"

python3 - "$work/report.json" <<'PYTHON'
import json, math, sys

report = json.load(open(sys.argv[1]))
assert report["kind"] == "gpu" and report["cufft"] == "cuFFT 12.3.4", report
assert len(report["rows"]) == 3
for row in report["rows"]:
    seconds = {rival["name"]: rival["seconds"] for rival in row["rivals"]}
    cufft = "cuFFT, unfused" if "taps" in row["label"] else "cuFFT"
    for rival, own in [
        (cufft, "clsignal"),
        ("limit: a copy", "clsignal"),
        (cufft + ", host spans", "clsignal, host spans"),
        ("limit: the bus", "clsignal, host spans"),
    ]:
        assert math.isclose(row["ratios"][rival], seconds[rival] / seconds[own]), (row["label"], rival)
PYTHON
