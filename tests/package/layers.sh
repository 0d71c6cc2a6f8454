#!/usr/bin/env bash
# Checks the rules of docs/architecture.md on which folder may include which.
# Usage: layers.sh SOURCE_DIR
set -euo pipefail
cd "$1"
status=0

# forbid MESSAGE PATTERN FOLDER...
forbid() {
    local message=$1 pattern=$2
    shift 2
    if grep -rnE "$pattern" "$@"; then
        echo "^ $message" >&2
        status=1
    fi
}

for folder in host/*/ cl/*/; do
    own=$(basename "$folder")
    for family in fir iir multirate spectrum derived zero_phase peaks nr; do
        # The NR classes and Peaks have operands of their own, so their handles in api/ call the cores.
        if [[ $own != "$family" && $own/$family != api/nr && $own/$family != api/peaks ]]; then
            forbid "$folder must reach $family/ through families/" "^#include \"$family/" "$folder"
        fi
    done
done
forbid "a shared layer includes a layer above it" '^#include "(api|pipeline|fft)/' \
    host/{common,math,runtime,dispatch,call,stream} cl/{common,stream}
forbid "the command includes a private header" '^#include "(api|call|common|dispatch|runtime|stream)/' host/tool
forbid "only call/caller.cpp lends a caller's input to the device" '(\.|->)borrow_input\(' --exclude=caller.cpp host
exit $status
