#!/usr/bin/env bash
# Counts the `group` kernels' accesses to global memory under Oclgrind. Tables are the same whatever the input's type,
# so the bytes read differ by six between cf32 and ci8, and by two between f32 and i16, for each sample that is read.
# Oclgrind turns the store of a pair into a store of the whole and one of each part, so a complex sample that is
# written counts sixteen bytes.
# Usage: traffic.sh TRAFFIC_PROGRAM
set -euo pipefail
program=$1

# Prints the samples, and the bytes read and written.
count() {
    env -u CLSIGNAL_DEVICE LC_ALL=C oclgrind --inst-counts --local-mem-size 49152 "$program" "$@" |
        awk '/^samples/ { samples = $2 }
             samples && / - (load|store) global/ { gsub(/[(,]/, ""); bytes[$3] += $5 }
             END { print samples, bytes["load"], bytes["store"] }'
}

# check complex|real KERNEL SIZE MOST_READS LEAST_WRITES MOST_WRITES, all for each input sample.
check() {
    local types=(cf32 ci8) saved=6
    [[ $1 == complex ]] || types=(f32 i16) saved=2
    read -r samples wide written < <(count "$2" "$3" "${types[0]}")
    read -r _ narrow _ < <(count "$2" "$3" "${types[1]}")
    awk -v name="$1 $2 $3" -v reads="$((wide - narrow))" -v saved="$saved" -v writes="$written" -v n="$samples" \
        -v most_reads="$4" -v least_writes="$5" -v most_writes="$6" 'BEGIN {
        reads /= saved * n; writes /= 16 * n
        printf "%-26s %.3f reads and %.3f writes a sample\n", name, reads, writes
        exit !(reads >= 1 && reads <= most_reads && writes >= least_writes && writes <= most_writes)
    }'
}

for size in 16 64 256 1024 4096 8192; do
    check complex fft "$size" 1 1 1
done
# A real FFT writes one bin more than half of its samples.
for size in 64 1024 8192; do
    check real fft "$size" 1 0.5 0.516
done
# Segments of 2048 overlap by 128, and tiles of 896 by 31. The history is read and written once more.
check complex overlap-save 129 1.075 1 1.008
check complex direct 32 1.037 1 1.002
# Welch writes only a few rows of sums.
check complex welch 256 1 0 0.05
check real welch 256 1 0 0.05
# Each of eight strips of 32 frames starts with three more rows of its window, and the history is read once more.
check complex channelize 64 1.11 1 1.02
