#!/usr/bin/env bash
# Compares the memory layouts of the types in include/clsignal with the layouts recorded for the present soname.
# A new type passes. A changed or removed type needs a new soname, since programs have its layout compiled in.
# Usage: layouts.sh check|record
set -euo pipefail
cd "$(dirname "$0")/../.."
export LC_ALL=C

soname=libclsignal.so.$(sed -n 's/^set(soversion \([0-9]*\))$/\1/p' CMakeLists.txt)
readonly soname recorded=tests/fixtures/layouts/$soname.txt
# A class template has a layout only when it is instantiated. Bases and members are instantiated with it.
readonly instances=('Buffer<float>' 'Chain<float>' 'Channelizer<float>' 'Convolution<float>' 'Correlation<float>'
    'DownConverter<float>' 'Fft<clsignal::cf32>' 'Fir<float>' 'OverlapSave<float>' 'Pipeline<float, float>'
    'RealFft<float>' 'Resampler<float>' 'Ring<float, float>' 'SpectralFilter<float>' 'Stft<float>' 'Welch<float>'
    'ChirpZ<float>' 'CrossSpectra<float>' 'Dct<float>' 'Dst<float>' 'FiltFilt<float>' 'Hilbert<float>' 'Iir<float>'
    'Istft<float>' 'Join<float, float>' 'MatrixFir<float>' 'Peaks<float>')

includes() { find include/clsignal -name '*.hpp' | sort | sed 's|^include/\(.*\)|#include <\1>|'; }

parse() { clang++ -x c++ -std=c++20 -Iinclude -fsyntax-only -fno-access-control -fno-color-diagnostics "$@" -; }

# The qualified name of every class that the headers define outside a template or a function.
class_names() {
    includes | parse -Xclang -ast-dump -Xclang -ast-dump-filter=clsignal | awk '
        !match($0, /[A-Za-z]/) { next }
        { depth = (RSTART - 1) / 2; $0 = substr($0, RSTART); outer = scope[depth - 1]; scope[depth] = "" }
        $1 == "NamespaceDecl" && (depth == 0 || outer) { scope[depth] = outer "::" $NF }
        $1 == "CXXRecordDecl" && $NF == "definition" && outer && $(NF - 2) ~ /^(class|struct|union)$/ {
            print scope[depth] = outer "::" $(NF - 1)
        }'
}

# A line for each type: its size and alignment, and the offset, type and name of each base and member.
# Clang 14 crashes with -fdump-record-layouts-complete, so sizeof asks for each layout.
layouts() {
    {
        includes
        { class_names && printf 'clsignal::%s\n' "${instances[@]}"; } | sed 's/.*/static_assert(sizeof(&) > 0);/'
    } | parse -Xclang -fdump-record-layouts -Xclang -fdump-record-layouts-canonical |
        sed -E 's/\b(class|struct|union|enum) //g; s/__cxx11:://g; s/> >/>>/g; s/> >/>>/g; s/ \(empty\)//' | awk '
            /Dumping AST Record Layout/ { getline; sub(/^[^|]*\| /, ""); type = $0; members = ""; next }
            /^ *[0-9:-]+ \|   [^ ]/ { offset = $1; sub(/^[^|]*\| +/, ""); members = members "; " offset ": " $0 }
            /\[sizeof=/ && type ~ /^clsignal::/ {
                gsub(/[^0-9]+/, " ")
                print type "\tsize " $1 ", align " $3 members
            }' | sed 's/clsignal:://g' | sort -u
}

case ${1:-} in
record)
    present=$(layouts)
    mkdir -p "$(dirname "$recorded")"
    echo "$present" >"$recorded"
    echo "Recorded $(wc -l <"$recorded") types in $recorded"
    ;;
check)
    if [[ ! -s $recorded ]]; then
        echo "No layouts are recorded for $soname. Run ./dev record-layouts" >&2
        exit 1
    fi
    present=$(layouts)
    changed=$(comm -23 "$recorded" - <<<"$present" | cut -f 1)
    if [[ -n $changed ]]; then
        while read -r type; do
            awk -F '\t' -v type="$type" '$1 == type { print type "\n  was: " $2 }' "$recorded"
            awk -F '\t' -v type="$type" '$1 == type { now = $2 } END { print "  now: " (now ? now : "removed") }' \
                <<<"$present"
        done <<<"$changed" >&2
        echo "These types have changed, which breaks programs that are linked with $soname." >&2
        echo "Raise soversion in CMakeLists.txt, and then run ./dev record-layouts" >&2
        echo "If only names have changed, recording is enough." >&2
        exit 1
    fi
    added=$(comm -13 "$recorded" - <<<"$present" | cut -f 1 | paste -sd ' ')
    [[ -z $added ]] || echo "New types, which are checked once ./dev record-layouts has run: $added"
    ;;
*)
    echo "usage: layouts.sh check|record" >&2
    exit 2
    ;;
esac
