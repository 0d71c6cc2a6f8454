#!/usr/bin/env bash
# Counts the `group` kernels' accesses to global memory under Oclgrind. Tables are the same whatever the input's type,
# so the bytes read differ between cf32 and ci8 by six for each sample that is read. Oclgrind turns the store of a
# pair into a store of the whole and one of each part, so a sample that is written counts sixteen bytes.
# Usage: traffic.sh TRAFFIC_PROGRAM
set -euo pipefail
program=$1

# Prints the samples, and the bytes read and written.
count() {
    env -u CLSIGNAL_DEVICE LC_ALL=C oclgrind --inst-counts --local-mem-size 49152 "$program" "$@" |
        awk '/^samples/ { samples = $2 }
             / - (load|store) global/ { gsub(/[(,]/, ""); bytes[$3] += $5 }
             END { print samples, bytes["load"], bytes["store"] }'
}

# check KERNEL SIZE MOST_READS MOST_WRITES, both for each sample.
check() {
    read -r samples wide written < <(count "$1" "$2" cf32)
    read -r _ narrow _ < <(count "$1" "$2" ci8)
    awk -v name="$1 $2" -v reads="$((wide - narrow))" -v writes="$written" -v n="$samples" -v r="$3" -v w="$4" 'BEGIN {
        reads /= 6 * n; writes /= 16 * n
        printf "%-18s %.3f reads and %.3f writes a sample\n", name, reads, writes
        exit !(reads >= 1 && reads <= r && writes >= 1 && writes <= w)
    }'
}

for size in 16 64 256 1024 4096; do
    check fft "$size" 1 1
done
# Segments of 2048 overlap by 128, and tiles of 896 by 31. The history is read and written once more.
check overlap-save 129 1.075 1.008
check direct 32 1.037 1.002
