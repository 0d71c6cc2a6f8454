#!/usr/bin/env bash
# Packs the commands, every library that they load, and gpu-report.sh into one archive. `./dev bundle` calls this.
# Usage: pack.sh BUILD_DIR ARCHIVE
set -euo pipefail

source_dir=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle=$work/clsignal-bundle
mkdir -p "$bundle"/{libexec,lib/system,licenses}

# Copies the licence of the Debian package that owns a file. dpkg knows the file with /usr or without.
add_license() {
    local file package
    file=$(readlink -f "$1")
    package=$({ dpkg-query --search "$file" "${file#/usr}" 2>/dev/null || true; } | sed -n '1s/:.*//p')
    [[ -z $package ]] || cp "/usr/share/doc/$package/copyright" "$bundle/licenses/$package"
}

# The library and the ICD loader are always the bundle's own. A host's newer copy of any other library comes first.
add_library() {
    case $(basename "$1") in
    libclsignal.* | libOpenCL.*) install -m 644 "$1" "$bundle/lib" ;;
    ld-*) install "$1" "$bundle/lib/system/ld.so" ;;
    *) install -m 644 "$1" "$bundle/lib/system" ;;
    esac
    add_license "$1"
}

install --strip "$1"/bin/clsignal{,-bench,-compare} "$bundle/libexec"
mapfile -t libraries < <(ldd "$1"/bin/clsignal{,-bench,-compare} | grep -o '/[^ ]* (0x' | cut -d ' ' -f 1 | sort -u)
for library in "${libraries[@]}"; do
    add_library "$library"
    # A driver may load these parts of the C library, which must match the rest.
    if [[ $library == */libc.so.6 ]]; then
        install -m 644 "${library%/*}"/lib{dl.so.2,pthread.so.0,rt.so.1,util.so.1} "$bundle/lib/system"
    fi
done
strip "$bundle"/lib/libclsignal.*
# The commands must not look for libraries in the build folder.
patchelf --remove-rpath "$bundle"/libexec/* "$bundle"/lib/libclsignal.*
[[ ! -f /usr/include/vkFFT.h ]] || add_license /usr/include/vkFFT.h

install "$source_dir/bench/bundle/gpu-report.sh" "$bundle/gpu-report"
cp "$source_dir/LICENSE" "$bundle"
# The other pages of the manual are not in the bundle, so links become plain text.
sed -E 's/\[([^]]*)\]\([^)]*\)/\1/g' "$source_dir/docs/gpus.md" >"$bundle/README.md"
commit=$(git -C "$source_dir" describe --always --dirty 2>/dev/null || true)
echo "$("$1/bin/clsignal" --version)${commit:+ ($commit)}" >"$bundle/VERSION"
tar --create --gzip --owner=0 --group=0 --file "$2" --directory "$work" clsignal-bundle
