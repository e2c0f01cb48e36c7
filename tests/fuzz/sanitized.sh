#!/bin/sh
# Runs the fuzz tests at length, on a kernel built under AddressSanitizer and UBSan. Needs GCC.
# Usage: sanitized.sh PYTHON FOLDER [PYTEST OPTIONS]. The tree is copied to FOLDER and built there.
set -eu
python=$(realpath --no-symlinks "$1")
mkdir -p "$2"
copy=$(realpath "$2")
shift 2
cd "$(dirname "$0")/../.."
tar --create --exclude='*.so' --exclude=__pycache__ \
    src tests models/en.likelier.xz models/licenses setup.py pyproject.toml README.md LICENSE NOTICE |
    tar --extract --directory "$copy"
cd "$copy"

checks="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
# Python's own flags include -fwrapv, which would hide signed overflow.
CFLAGS="$checks -O1 -fno-wrapv -fno-omit-frame-pointer" LDFLAGS="$checks" \
    "$python" setup.py --quiet build_ext --inplace --parallel 2

# With Python's allocator out of the way, every array and string has guarded ends.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
    ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1 \
    PYTHONMALLOC=malloc PYTHONPATH="$copy/src" \
    FUZZ_EFFORT="${FUZZ_EFFORT:-30}" FUZZ_SEED="${FUZZ_SEED:-$(date +%s)}" \
    "$python" -m pytest tests/fuzz --capture=sys "$@"
