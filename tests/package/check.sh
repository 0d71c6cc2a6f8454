#!/usr/bin/env bash
# Uses the library as other projects do. The programs are the C and C++ examples in the README and docs/, the examples of
# earlier versions in tests/fixtures/released, and the programs in $CLSIGNAL_TEST_DATA/contract.
# Usage: check.sh installed|fetched SOURCE_DIR BUILD_DIR
set -euo pipefail

source_dir=$2
build_dir=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir examples
awk 'FNR == 1 { name = FILENAME; sub(/.*\//, "", name); sub(/\.md$/, "", name) }
     /^```/ { out = "" }
     out { print > out }
     /^```cpp$/ { out = "examples/" name "_" FNR ".cpp" }
     /^```c$/ { out = "examples/" name "_" FNR ".c" }' "$source_dir/README.md" "$source_dir"/docs/*.md

is_an_example() {
    local example
    for example in examples/*.cpp; do
        cmp --silent "$1" "$example" && return
    done
    return 1
}

for released in "$source_dir"/tests/fixtures/released/*/*.cpp; do
    version=$(basename "$(dirname "$released")")
    is_an_example "$released" || cp "$released" "examples/released_${version//./_}_${released##*/}"
done
if [[ -n ${CLSIGNAL_TEST_DATA:-} ]]; then
    cp "$CLSIGNAL_TEST_DATA"/contract/{expect.hpp,fir.cpp,fft.cpp,multirate.cpp,nr.cpp,bindings/fir.c} examples
else
    echo "CLSIGNAL_TEST_DATA is not set: skipping the contract's programs"
fi

# Every program is built. A run compiles kernels, so the seed chooses one program in four to run.
one_in=4
if [[ -n ${CLSIGNAL_TEST_ALL:-}${CLSIGNAL_TEST_ALL_EXAMPLES:-} ]]; then
    one_in=1
fi

build_and_run_examples() {
    local programs index
    cmake -S "$source_dir/tests/package" -B consumer -G Ninja -DEXAMPLES="$work/examples" "$@"
    cmake --build consumer
    programs=(consumer/examples/*)
    for ((index = 10#${CLSIGNAL_TEST_SEED:-0} % one_in; index < ${#programs[@]}; index += one_in)); do
        echo "running ${programs[index]}"
        "${programs[index]}"
    done
}

if [[ $1 == installed ]]; then
    cmake --install "$build_dir" --prefix staged
    mv staged prefix
    prefix/bin/clsignal devices
    prefix/bin/clsignal-bench --version
    ldd prefix/bin/clsignal | grep "libclsignal.* $work/prefix"
    test ! -e prefix/bin/clsignal-compare
    build_and_run_examples -DCMAKE_PREFIX_PATH="$work/prefix"

    library_dir=$(dirname "$(find "$work/prefix" -name libclsignal.so)")
    read -ra flags < <(PKG_CONFIG_PATH="$library_dir/pkgconfig" pkg-config --cflags --libs clsignal)
    c++ -std=c++20 -Wall -Wextra -Werror examples/README_*.cpp "${flags[@]}" -o by_pkg_config
    LD_LIBRARY_PATH=$library_dir ./by_pkg_config

    read -ra c_flags < <(PKG_CONFIG_PATH="$library_dir/pkgconfig" pkg-config --cflags --libs clsignal-c)
    for program in examples/*.c; do
        cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$program" "${c_flags[@]}" -lm -o in_c
        LD_LIBRARY_PATH=$library_dir ./in_c
    done

    # The headers, the library, the commands and pkg-config agree on the version.
    c++ -std=c++20 -Wall -Wextra -Werror "$source_dir/tests/package/version.cpp" "${flags[@]}" -o print_version
    version=$(PKG_CONFIG_PATH="$library_dir/pkgconfig" pkg-config --modversion clsignal)
    printed=$(LD_LIBRARY_PATH=$library_dir ./print_version)
    test "$printed" = "$version"
    test "$(prefix/bin/clsignal --version)" = "$version"
    # The soname is one whose layouts are recorded.
    soname=$(objdump -p "$library_dir/libclsignal.so" | awk '$1 == "SONAME" { print $2 }')
    test -s "$source_dir/tests/fixtures/layouts/$soname.txt"

    # Nothing of OpenCL or of the private dependencies shows in the headers or among the symbols.
    if c++ -std=c++20 -E -dM -Iprefix/include prefix/include/clsignal/clsignal.hpp | grep -E '^#define (CL|FMT)_' ||
        nm -DC --defined-only "$library_dir/libclsignal.so" | grep -v ' clsignal::' ||
        nm -D --defined-only "$library_dir/libclsignal-c.so" | grep -v ' clsignal_'; then
        exit 1
    fi
else
    mkdir origin
    cp -r "$source_dir"/{CMakeLists.txt,LICENSE,cl,cmake,host,include,profiles} origin
    git -C origin init --quiet --initial-branch=main
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet --message=Snapshot
    build_and_run_examples -DGIT_URL="file://$work/origin" \
        -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON -DCMAKE_DISABLE_FIND_PACKAGE_doctest=ON
fi
