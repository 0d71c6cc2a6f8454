#!/usr/bin/env bash
# Compiles the programs that a GPU's facts select, with Clang, libclc and ptxas. Those in the folder `lean` must use
# no spills and no scratch memory. The others are sampled with CLSIGNAL_TEST_SEED, unless CLSIGNAL_TEST_ALL is set.
# This shows that they compile and fit, not how a vendor's driver runs them.
# Usage: gpu_compilers.sh sm_90|gfx906 PROGRAMS_PROGRAM
# shellcheck disable=SC2317 # The compilers are called by name.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$2" "$work"

compile() {
    clang-15 -x cl -cl-std=CL1.2 -cl-denorms-are-zero -O3 -S -w -Xclang -finclude-default-header \
        -Xclang -mlink-builtin-bitcode -Xclang "$@"
}

# Each prints the registers, and the bytes of spills and scratch.
sm_90() {
    compile /usr/lib/clc/nvptx64--nvidiacl.bc -target nvptx64--nvidiacl -march=sm_80 "$1" -o "$1.ptx"
    ptxas -v -arch=sm_90 "$1.ptx" -o "$1.cubin" 2>"$1.log" || cat "$1.log" >&2
    awk '/bytes stack frame/ { bytes += $1 + $5 + $9 } /Used [0-9]+ registers/ { used = $5 } END { print used, bytes }' "$1.log"
}

gfx906() {
    compile /usr/lib/clc/gfx906-amdgcn-mesa-mesa3d.bc -target amdgcn-mesa-mesa3d -mcpu=gfx906 -nogpulib "$1" -o "$1.s"
    awk '/; ScratchSize:/ { bytes += $3 } /; NumVgprs:/ { used = $3 } END { print used, bytes }' "$1.s"
}

vendor=$([[ $1 == sm_90 ]] && echo NVIDIA || echo AMD)
programs=("$work/$vendor"/lean/*.cl)
others=("$work/$vendor"/others/*.cl)
one_in=$([[ -n ${CLSIGNAL_TEST_ALL:-} ]] && echo 1 || echo 8)
for ((i = 10#${CLSIGNAL_TEST_SEED:-0} % one_in; i < ${#others[@]}; i += one_in)); do
    programs+=("${others[i]}")
done
failed=0
for program in "${programs[@]}"; do
    read -r registers bytes < <("$1" "$program") || true
    echo "${program#"$work/$vendor/"}: ${registers:-no} registers, ${bytes:-unknown} bytes of spills and scratch"
    if [[ -z ${bytes:-} || ($program == */lean/* && $bytes != 0) ]]; then
        echo "  FAILED"
        failed=1
    fi
done
exit "$failed"
