#!/usr/bin/env bash
# Uses the .deb, the tarball and the wheel outside the checkout, as their users do. Installs nothing on the system.
# Usage: check_packages.sh PACKAGES_DIR
set -euo pipefail

packages=$(cd "$1" && pwd)
manual=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# first_example LANGUAGE PAGE
first_example() { awk -v fence="\`\`\`$1" 'found && /^```/ { exit } found { print } $0 == fence { found = 1 }' "$manual/$2"; }

check_prefix() {
    local prefix=$1 library_dir
    library_dir=$(dirname "$(find "$prefix" -name libclsignal-c.so)")
    "$prefix/bin/clsignal" demo >/dev/null
    "$prefix/bin/clsignal-bench" --version
    for example in 'cc -std=c99 example.c clsignal-c' 'c++ -std=c++20 example.cpp clsignal'; do
        read -r compiler standard program library <<<"$example"
        read -ra flags < <(PKG_CONFIG_PATH="$library_dir/pkgconfig" pkg-config --cflags --libs "$library")
        "$compiler" "$standard" "$program" "${flags[@]}" -lm -o example
        LD_LIBRARY_PATH=$library_dir ./example
    done
}

first_example c docs/c.md >example.c
first_example cpp README.md >example.cpp

echo "The .deb"
dpkg-deb --field "$packages"/*.deb Depends | grep libhwy
dpkg-deb --extract "$packages"/*.deb deb
check_prefix "$work/deb/usr"

echo "The tarball"
mkdir tarball
tar --extract --strip-components=1 --file "$packages"/*.tar.gz --directory tarball
check_prefix "$work/tarball"

echo "The wheel"
python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check "$packages"/*.whl
package=$(venv/bin/python -c 'import clsignal; print(clsignal.__path__[0])')
test -f "$package/py.typed" -a -f "$package/_core.pyi" -a -f "$package/strided_copy.cl"
# The extension needs only its own files, and the C and C++ runtimes.
if ldd "$package"/_core.*.so | grep -Ev "$package|linux-vdso|ld-linux|/lib(c|m|dl|pthread|stdc\+\+|gcc_s)\.so"; then
    exit 1
fi

cat >device.py <<'PYTHON'
import numpy, clsignal
fir = clsignal.Fir([1, 1], dtype=numpy.float32)
assert fir.process(numpy.ones(1 << 22))[-1] == 2
print(fir.device.platform)
PYTHON
test "$(venv/bin/python device.py)" != clsignal
# A file that cannot be loaded hides the system's ICD loader.
mkdir hidden
touch hidden/libOpenCL.so.1
test "$(LD_LIBRARY_PATH=$work/hidden venv/bin/python device.py 2>warning)" = clsignal
grep --count NoOpenCLWarning warning | grep --line-regexp 1
if [[ $(uname -m) == x86_64 ]]; then
    venv/bin/pip install --quiet --disable-pip-version-check --no-deps pocl-binary-distribution
    export LD_LIBRARY_PATH=$work/hidden
    test "$(venv/bin/python -c 'import clsignal; print(clsignal.devices()[0].platform)')" = "Portable Computing Language"
    # This PoCL has LLVM 14, which builds no kernel at all for a CPU that it does not know. The error must then say so.
    if venv/bin/python device.py >platform 2>error; then
        grep --line-regexp "Portable Computing Language" platform
    else
        grep "unknown target CPU" error || { cat error >&2 && exit 1; }
    fi
fi
