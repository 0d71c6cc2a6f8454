#!/bin/sh
# Checks, tunes and times clsignal on a GPU, and writes one report. `./dev bundle` packs this script as `gpu-report`.
# The script needs only a POSIX shell, awk and coreutils. See docs/gpus.md.
set -eu

usage="usage: gpu-report [--budget SECONDS] [--output FILE] [--device SELECTOR] [--allow-cpu] [--cufft LIBRARY]
       gpu-report --unpack REPORT FOLDER
       gpu-report --run clsignal|clsignal-bench|clsignal-compare ARGUMENTS...

Runs the self-test, tunes, compares with cuFFT and VkFFT, and writes a report that includes the tuning profile.
  --budget SECONDS   the time in all; 480 by default
  --output FILE      the report, which must not exist yet; clsignal-report.txt by default
  --device SELECTOR  an index, or part of a name; the first GPU by default
  --allow-cpu        accept a device that is not a GPU, and say so in the report
  --cufft LIBRARY    cuFFT's shared library, if the search does not find it
  --unpack           write the tuning records of a report into a tuning folder
  --run              run one of the bundle's commands, with the drivers and the libraries that a report would use"

bundle=$(dirname "$(readlink -f "$0")")
budget=480
report=clsignal-report.txt
selector=''
allow_cpu=''
cufft=''
running=''

stop() {
    printf 'gpu-report: %s\n' "$2" >&2
    exit "$1"
}

# A record is a line "--- record DEVICE/FILE.json", the file's lines, and a line "--- end".
unpack_records() {
    [ -f "$1" ] || stop 1 "there is no report $1"
    records=$(tr -d '\r' <"$1" | awk '/^--- record [a-z0-9][a-z0-9-]*\/[A-Za-z0-9][A-Za-z0-9._-]*\.json$/ { name = $3 }
                                      /^--- end$/ && name { print name; name = "" }')
    [ -n "$records" ] || stop 1 "$1 holds no tuning record"
    for record in $records; do
        mkdir -p "$2/$(dirname "$record")"
        tr -d '\r' <"$1" | awk -v start="--- record $record" '/^--- end$/ { inside = 0 } inside; $0 == start { inside = 1 }' >"$2/$record"
        printf '%s\n' "$2/$record"
    done
}

read_options() {
    while [ $# -gt 0 ]; do
        case $1 in
        --budget | --output | --device | --cufft) [ $# -ge 2 ] || stop 2 "$1 needs a value" ;;
        esac
        case $1 in
        --budget) budget=$2 && shift ;;
        --output) report=$2 && shift ;;
        --device) selector=$2 && shift ;;
        --cufft) cufft=$2 && shift ;;
        --allow-cpu) allow_cpu=yes ;;
        --unpack)
            [ $# -eq 3 ] || stop 2 "--unpack needs a report and a folder"
            unpack_records "$2" "$3"
            exit
            ;;
        -h | --help) echo "$usage" && exit ;;
        *) stop 2 "there is no option '$1'; see --help" ;;
        esac
        shift
    done
    case $budget in
    '' | 0* | *[!0-9]* | ???????*) stop 2 "--budget is '$budget', but must be whole seconds from 1 to 999999" ;;
    esac
    [ -z "$cufft" ] || [ -f "$cufft" ] || stop 2 "--cufft is '$cufft', but there is no such file"
    [ -z "$cufft" ] || cufft=$(readlink -f "$cufft")
    [ ! -e "$report" ] || stop 1 "$report exists; move it, or name another file with --output"
}

# Containers often have a driver's libraries but no .icd file. The loader passes over a library that is missing.
offer_drivers() {
    mkdir "$work/vendors"
    for listed in "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd; do
        [ ! -f "$listed" ] || cp "$listed" "$work/vendors"
    done
    for library in libnvidia-opencl.so.1 libamdocl64.so libigdrcl.so libRusticlOpenCL.so.1 libmali.so libpocl.so.2; do
        if ! grep -qs "${library%%.so*}" "$work"/vendors/*.icd; then
            echo "$library" >"$work/vendors/unlisted-$library.icd"
        fi
    done
    export OCL_ICD_VENDORS="$work/vendors"
    driver_folders=${LD_LIBRARY_PATH:-}
    for folder in /usr/local/nvidia/lib64 /usr/local/nvidia/lib /usr/lib/wsl/lib /opt/rocm*/lib /opt/rocm*/opencl/lib \
        /opt/amdgpu-pro/lib/*-linux-gnu /opt/amdgpu-pro/lib64 /usr/lib/*-linux-gnu/intel-opencl /usr/lib64/intel-opencl; do
        [ ! -d "$folder" ] || driver_folders=${driver_folders:+$driver_folders:}$folder
    done
}

# cuFFT comes with the CUDA toolkit, with conda, and with the wheels that PyTorch and CuPy install.
find_cufft() {
    for prefix in "${CUDA_HOME:-}" "${CONDA_PREFIX:-}" "${VIRTUAL_ENV:-}" /usr/local/cuda /usr/local/cuda-* /opt/* "${HOME:-}/.local" /usr/local /usr; do
        for file in "$prefix"/lib64/libcufft.so.* "$prefix"/lib/libcufft.so.* "$prefix"/lib/python3*/*-packages/nvidia/*/lib/libcufft.so.*; do
            [ -n "$cufft" ] || [ -z "$prefix" ] || [ ! -f "$file" ] || cufft=$file
        done
    done
}

# The driver may need the host's own system libraries, so those come first if they are new enough for the commands.
# An older host gets the bundle's C library, which only the bundle's dynamic linker can load.
choose_libraries() {
    case $bundle in *[:\;]*) stop 1 "the bundle's folder has a colon or a semicolon in its path, which the dynamic linker cannot take" ;; esac
    system=/usr/lib/$(uname -m)-linux-gnu:/lib/$(uname -m)-linux-gnu:/usr/lib64:/lib64:/usr/lib
    libraries=$bundle/lib:${driver_folders:+$driver_folders:}$system:$bundle/lib/system
    linker=''
    for command in clsignal clsignal-bench clsignal-compare; do
        if ! LD_BIND_NOW=1 LD_LIBRARY_PATH=$libraries "$bundle/libexec/$command" --version >/dev/null 2>&1; then
            libraries=$bundle/lib:$bundle/lib/system${driver_folders:+:$driver_folders}:$system
            linker=$bundle/lib/system/ld.so
            return
        fi
    done
}

# within SECONDS COMMAND ARGUMENTS... replaces the current shell with one of the bundle's commands.
# With 0 seconds, the command has no limit.
within() {
    seconds=$1
    program=$bundle/libexec/$2
    shift 2
    set -- "$program" "$@"
    if [ -n "$linker" ]; then
        set -- "$linker" --library-path "$libraries" "$@"
    else
        export LD_LIBRARY_PATH="$libraries"
    fi
    [ "$seconds" -eq 0 ] || set -- timeout -k 2 "$seconds" "$@"
    exec "$@"
}

choose_device() {
    export CLSIGNAL_DEVICE="$selector"
    (within 120 clsignal devices) >"$work/devices" || stop 1 "no device could be opened, so there is no report"
    CLSIGNAL_DEVICE=$(awk -F: '/ \(default\)$/ { print $1 }' "$work/devices")
    device=$(awk '/ \(default\)$/ { sub(/^[0-9]+: /, ""); sub(/ \(default\)$/, ""); print }' "$work/devices")
    kind=$(awk -F '[ ,]+' 'chosen { print $2; exit } / \(default\)$/ { chosen = 1 }' "$work/devices")
    [ -n "$device" ] || stop 2 "--device is '$selector', but must select an OpenCL device"
    if [ "$kind" != gpu ] && [ -z "$allow_cpu" ]; then
        cat "$work/devices" >&2
        stop 1 "$device is not a GPU. Install the GPU's OpenCL driver, or pass --allow-cpu to measure this device"
    fi
}

write_heading() {
    [ "$kind" = gpu ] || echo "NOT A GPU: every figure below is for a device of kind '$kind'."
    printf 'clsignal %s on %s\n' "$(cat "$bundle/VERSION")" "$device"
    printf '%s, %s, %s processors, a budget of %s s\n\n' "$(date -u +%Y-%m-%dT%H:%MZ)" "$(uname -sm)" "$(nproc)" "$budget"
    cat "$work/devices"
}

# Moves each new record into the report, so that a report that is cut off has the records made so far.
append_records() {
    for file in "$work"/tuning/*/*.v*.json; do
        if [ -f "$file" ] && [ ! -e "$file.reported" ]; then
            printf '\n--- record %s\n%s\n--- end\n' "${file#"$work/tuning/"}" "$(cat "$file")" >>"$report"
            : >"$file.reported"
        fi
    done
}

# step SHARE TITLE starts a step, which may take SHARE hundredths of the budget and whatever earlier steps have left.
step() {
    shares_used=$((shares_used + $1))
    step_end=$((started + budget * shares_used / 100))
    printf '%4d s  %s\n' "$(($(date +%s) - started))" "$2"
    printf '\n== %s\n' "$2" >>"$report"
}

seconds_left() { echo $((step_end - $(date +%s))); }

# Each command is a process of its own, so a driver's crash or hang loses only that command's remaining rows.
run() {
    left=$(seconds_left)
    if [ "$left" -le 0 ]; then
        printf '(no time was left for: %s)\n' "$*" >>"$report"
        unfinished=$((unfinished + 1))
        return
    fi
    printf '$ %s\n' "$*" >>"$report"
    status=0
    within "$left" "$@" >>"$report" 2>&1 &
    running=$!
    wait "$running" 2>/dev/null || status=$?
    running=''
    case $status in
    0) ;;
    124) printf '\n(stopped at the end of its time)\n' >>"$report" && unfinished=$((unfinished + 1)) ;;
    *) printf '\n(FAILED with status %s)\n' "$status" >>"$report" && failures=$((failures + 1)) ;;
    esac
}

compare() { run clsignal-compare --rounds 5 ${cufft:+--cufft "$cufft"} "$@"; }

# A search runs over its budget by one candidate, so the tuner gets less than the step's time.
tune() {
    run clsignal-bench tune --budget "$(($(seconds_left) * 3 / 4 + 1))" "$@"
    append_records
}

# The tuned problems have 2^24 samples, so that their records serve calls of 2^22 to 2^26 samples.
measure() {
    step 14 "The FFT, untuned"
    compare fft-short --sizes 1024,4096,8192,64,256,2048,512,128
    step 10 "Overlap-save, untuned"
    compare fir-long --sizes 256,1024,64
    step 26 "The self-test"
    run clsignal selftest
    step 20 "Tuning"
    tune fft:size=1024,batch=16384 fft:size=4096,batch=4096 fft:size=8192,batch=2048 fft:size=64,batch=262144 \
        fir:taps=256,tap-type=complex,block=16777216 welch:size=1024,block=16777216 channelize:channels=64,block=16777216
    step 8 "The FFT and overlap-save, tuned"
    compare fft-short --sizes 1024,4096,8192,64 --peers "cuFFT,limit: a copy"
    compare fir-long --sizes 256 --peers "limit: a copy"
    step 12 "Other classes of size"
    compare fft-real --sizes 8192
    compare fft-long --sizes 1048576
    compare fft-smooth --sizes 3000
    compare fft-prime --sizes 1009
    compare fft-2d --sizes 1024
    compare fir-short --sizes 32
    case $(cat "$work/devices") in *"double precision"*) compare fft-double --sizes 1024 ;; esac
    step 10 "Every operator"
    run clsignal-bench run --rounds 3
}

# shellcheck disable=SC2317 # A trap calls this.
cut_off() {
    [ -z "$running" ] || kill "$running" 2>/dev/null || true
    [ -z "$running" ] || wait "$running" 2>/dev/null || true
    printf '\n(the run was cut off here)\n' >>"$report"
    append_records
    stop 1 "cut off; $report holds what was measured so far"
}

# A driver that hangs makes every command run out of time, which must not look like success.
conclude() {
    rows=$(grep -c '^  clsignal  .* MS/s' "$report" || true)
    records=$(grep -c '^--- record ' "$report" || true)
    self_test=$(grep ' passed, .* failed and ' "$report" || echo 'not finished')
    summary="$rows rows compared, $records tuning records, $failures commands failed, $unfinished ran out of time
The self-test: $self_test"
    printf '\n== Finished after %s s\n%s\n' "$(($(date +%s) - started))" "$summary" >>"$report"
    printf '%s\n' "$summary"
    [ "$failures" -eq 0 ] || stop 1 "a command failed; $report says which"
    [ "$rows" -gt 0 ] || stop 1 "no row was finished in its time; the driver hangs, or --budget is too short"
    printf 'Done: %s\n' "$report"
}

prepare_host() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM
    export OMP_WAIT_POLICY=passive
    offer_drivers
    choose_libraries
}

if [ "${1:-}" = --run ]; then
    shift
    [ -f "$bundle/libexec/${1:-}" ] || stop 2 "--run needs clsignal, clsignal-bench or clsignal-compare"
    prepare_host
    (within 0 "$@")
    exit
fi

started=$(date +%s)
read_options "$@"
prepare_host
unset CLSIGNAL_KERNELS CLSIGNAL_TUNE
export CLSIGNAL_TUNING_DIR="$work/tuning" XDG_CACHE_HOME="$work/cache" CUDA_CACHE_PATH="$work/cuda"
find_cufft
choose_device

(write_heading >"$report") || stop 1 "cannot write $report"
trap cut_off HUP INT TERM
printf 'Measuring %s for up to %s s, into %s\n' "$device" "$budget" "$report"
shares_used=0
failures=0
unfinished=0
measure
conclude
