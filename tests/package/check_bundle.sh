#!/usr/bin/env bash
# Uses the bundle as a GPU's owner would, outside the checkout and with an empty environment, but on PoCL.
# Usage: check_bundle.sh ARCHIVE
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
test "$(stat --format %s "$1")" -lt 50000000
mkdir "$work/a folder=1" "$work/no-drivers"
tar --extract --file "$1" --directory "$work/a folder=1"
cd "$work"
bundle="$work/a folder=1/clsignal-bundle"
# No .icd file names PoCL, so the script must find the driver itself.
# `env` would take the script's path for an assignment, so `sh` starts the script.
gpu_report=(env -i PATH=/usr/bin:/bin OCL_ICD_VENDORS="$work/no-drivers" sh "$bundle/gpu-report")

# refuses MESSAGE OPTIONS...
refuses() {
    if "${gpu_report[@]}" "${@:2}" 2>error; then
        exit 1
    fi
    grep --fixed-strings -- "$1" error
}

echo "The bundle holds every library that its commands load, and none of FFTW"
for command in "$bundle"/libexec/*; do
    "$bundle/lib/system/ld.so" --inhibit-cache --library-path "$bundle/lib:$bundle/lib/system" --list "$command" >loaded
    if grep ' => ' loaded | grep --invert-match --fixed-strings "$bundle" || grep fftw loaded; then
        exit 1
    fi
done

echo "A CPU is not passed off as a GPU"
refuses "is not a GPU" --device cpu
refuses "whole seconds" --budget 8m
test ! -e clsignal-report.txt

echo "A driver is listed once, with or without its .icd file"
test "$("${gpu_report[@]}" --run clsignal devices | grep --count Portable)" -eq 1
test "$("$bundle/gpu-report" --run clsignal devices | grep --count Portable)" -eq 1

echo "A run ends in time, and is no success if it has measured nothing"
SECONDS=0
refuses "no row was finished" --device cpu --allow-cpu --budget 3
test "$SECONDS" -le 8
head -n 1 clsignal-report.txt | grep "NOT A GPU"
grep "The self-test: not finished" clsignal-report.txt
refuses "exists" --device cpu --allow-cpu

echo "A run that is cut off keeps its rows"
"${gpu_report[@]}" --device cpu --allow-cpu --output cut.txt &
for ((tries = 0; tries < 600; ++tries)); do
    grep --quiet --no-messages "MS/s" cut.txt && break
    sleep 0.1
done
kill $!
if wait $!; then
    exit 1
fi
grep "MS/s" cut.txt | head -n 1
grep "cut off" cut.txt

echo "The records of a report can be used, also after a trip through mail"
export CLSIGNAL_DEVICE=cpu
CLSIGNAL_TUNING_DIR=made "$bundle/gpu-report" --run clsignal-bench tune fir:taps=5,block=1000 --budget 0.01
record=$(cd made && echo ./*/*.v1.json)
printf -- '--- record %s\n%s\n--- end\n' "${record#./}" "$(cat "made/$record")" | sed 's/$/\r/' >mailed.txt
"${gpu_report[@]}" --unpack mailed.txt unpacked
CLSIGNAL_TUNING_DIR=unpacked "$bundle/gpu-report" --run clsignal-bench show | grep "5 real taps"
