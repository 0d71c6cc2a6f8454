#!/usr/bin/env bash
# Runs a command on one OpenCL runtime, and on no other. `./dev test --runtimes` installs them.
# Usage: runtime.sh pocl|small-pocl|pocl-7|intel|rusticl|oclgrind|nvidia-card|amd-card COMMAND...
# The two cards are PoCL behind the test driver, tests/card/driver.cpp.
set -euo pipefail

runtime=$1
shift
build=$(cd "$(dirname "$0")/../.." && pwd)/build
prefixes=${CLSIGNAL_RUNTIMES_DIR:-$build/runtimes}
vendors=$(mktemp -d)
trap 'rm -rf "$vendors"' EXIT
export OCL_ICD_VENDORS=$vendors
unset CLSIGNAL_DEVICE

use() { cp "$1" "$vendors" || { echo "$runtime is not installed" >&2 && exit 1; }; }

case $runtime in
pocl) use /etc/OpenCL/vendors/pocl.icd ;;
small-pocl)
    use /etc/OpenCL/vendors/pocl.icd
    export POCL_MAX_WORK_GROUP_SIZE=64 POCL_MEMORY_LIMIT=1
    ;;
pocl-7)
    use "$prefixes/pocl-7/etc/OpenCL/vendors/pocl.icd"
    # Both runtimes from conda-forge need its C++ library, which is newer than Debian's.
    export LD_PRELOAD=$prefixes/pocl-7/lib/libstdc++.so.6
    ;;
intel)
    use "$prefixes/intel/etc/OpenCL/vendors/intel-ocl-cpu.icd"
    export LD_PRELOAD=$prefixes/intel/lib/libstdc++.so.6
    ;;
rusticl)
    use /etc/OpenCL/vendors/rusticl.icd
    export LP_CL=1 RUSTICL_ENABLE=llvmpipe
    ;;
nvidia-card | amd-card)
    export CLSIGNAL_TEST_CARD=${runtime%-card}
    export CLSIGNAL_CARD_DRIVER=${CLSIGNAL_CARD_DRIVER:-$build/tests/libclsignal_card_driver.so}
    echo "$CLSIGNAL_CARD_DRIVER" >"$vendors/card.icd"
    ;;
oclgrind)
    # It reports races and stray accesses only in its log.
    oclgrind --data-races --uniform-writes --check-api --log "$vendors/log" "$@"
    cat "$vendors/log"
    test ! -s "$vendors/log"
    exit
    ;;
*)
    echo "there is no runtime '$runtime'" >&2
    exit 2
    ;;
esac
"$@"
