#!/usr/bin/env bash
# Compiles every `group` kernel as a GPU's facts select it, with Clang, libclc and ptxas.
# No kernel may spill registers or use scratch memory.
# Each kernel in the folder `resident` must leave room for two work-groups on a multiprocessor.
# This shows that the kernels compile and fit, not how a vendor's driver runs them.
# Usage: gpu_compilers.sh sm_90|gfx906 PROGRAMS_PROGRAM
# shellcheck disable=SC2317 # The compilers are called by name.
set -euo pipefail

kernels=$(cd "$(dirname "$0")/../../cl" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$2" "$work"

compile() {
    clang-15 -x cl -cl-std=CL1.2 -cl-denorms-are-zero -O3 -S -w -Xclang -finclude-default-header \
        -Xclang -mlink-builtin-bitcode -Xclang "$@"
}

# Each compiler takes a program and the work-items in a group.
# Each prints the most registers, the bytes of spills and scratch, and the groups that fit a multiprocessor.

# A multiprocessor has four files of 512 registers for each thread of a warp, which are allotted in eights.
# It has 228 KiB of local memory, of which each group loses 1 KiB.
sm_90() {
    compile /usr/lib/clc/nvptx64--nvidiacl.bc -target nvptx64--nvidiacl -march=sm_80 "$1" -o "$1.ptx"
    ptxas -v -arch=sm_90 "$1.ptx" -o "$1.cubin" 2>"$1.log" || cat "$1.log" >&2
    awk -v items="$2" '
        /bytes stack frame/ { spilled += $1 + $5 + $9 }
        /Used [0-9]+ registers/ && $5 > used { used = $5 }
        match($0, /[0-9]+ bytes smem/) && substr($0, RSTART) + 0 > shared { shared = substr($0, RSTART) + 0 }
        END {
            if (!used) exit
            by_registers = int(4 * int(512 / (int((used + 7) / 8) * 8)) / int((items + 31) / 32))
            by_memory = int(228 * 1024 / (shared + 1024))
            print used, spilled, (by_registers < by_memory ? by_registers : by_memory)
        }' "$1.log"
}

# A compute unit has four SIMD units and 64 KiB of local memory. A SIMD unit has 256 registers for each of 64 lanes.
gfx906() {
    compile /usr/lib/clc/gfx906-amdgcn-mesa-mesa3d.bc -target amdgcn-mesa-mesa3d -mcpu=gfx906 -nogpulib "$1" -o "$1.s"
    awk -v items="$2" '
        /; ScratchSize:/ { spilled += $3 }
        /; NumVgprs:/ && $3 > used { used = $3 }
        /; LDSByteSize:/ && $3 > shared { shared = $3 }
        END {
            if (!used) exit
            by_registers = int(4 * int(256 / (int((used + 3) / 4) * 4)) / int((items + 63) / 64))
            by_memory = shared ? int(65536 / shared) : by_registers
            print used, spilled, (by_registers < by_memory ? by_registers : by_memory)
        }' "$1.s"
}

folder=$work/$([[ $1 == sm_90 ]] && echo NVIDIA || echo AMD)
failed=0
while read -r file; do
    if ! grep --quiet --recursive --fixed-strings "#line 1 \"${file#"$kernels/"}\"" "$folder"; then
        echo "FAILED: no program includes $file; add a problem to programs.cpp"
        failed=1
    fi
done < <(find "$kernels" -name 'group_*.cl')

for program in "$folder"/{resident,others}/*.cl; do
    # programs.cpp starts each program with a comment that gives the group's size and the problem.
    read -r _ items problem <"$program"
    read -r registers spilled groups < <("$1" "$program" "$items") || true
    echo "${program#"$folder/"}, $problem: ${registers:-no} registers, ${spilled:-unknown} bytes spilled," \
        "${groups:-no} groups of $items resident"
    if [[ ${spilled:-} != 0 || ($program == */resident/* && $groups -lt 2) ]]; then
        echo "  FAILED"
        failed=1
    fi
done
exit "$failed"
