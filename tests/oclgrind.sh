#!/usr/bin/env bash
# Runs the small cases under Oclgrind, which reports races and stray accesses only on standard error.
# Usage: oclgrind.sh TEST_PROGRAM
set -euo pipefail

log=$(mktemp)
trap 'cat "$log"; rm -f "$log"' EXIT
env -u CLSIGNAL_DEVICE oclgrind --data-races --uniform-writes --check-api "$1" --test-case='simulated:*' 2>"$log" |
    tee /dev/stderr | grep -E 'test cases: +[1-9]' >/dev/null
test ! -s "$log"
