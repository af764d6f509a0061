#!/bin/sh
# Builds the given test files against the sources that compile, and runs them. Prints TAP.
set -eu
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
cc="gcc -std=c11 -D_POSIX_C_SOURCE=200809L -pipe -Wall -Wextra -iquote include ${CFLAGS:-}"

# Sources that all compile are kept until they, the headers or the flags change.
kept=build/tested-$({ echo "$cc" && find -L include src -type f -exec cksum {} + | sort; } | cksum | tr ' ' -).a
if ! cp "$kept" "$out/engine.a" 2>/dev/null; then
  count=0
  find src -name '*.c' | sort | while IFS= read -r source; do
    count=$((count + 1))
    $cc -iquote src -c "$source" -o "$out/$count.o" ||
      echo "# $source does not compile, and is left out" | tee "$out/.failed"
  done

  # From an archive, the linker takes only the sources that these tests reach.
  (cd "$out" && ar qc engine.a $(ls))
  # Other runs may be looking for it, so it gets its name only once it is whole.
  [ -f "$out/.failed" ] || { mkdir -p build && cp "$out/engine.a" "$kept.$$" && mv "$kept.$$" "$kept"; } || :
fi

# The tests and the harness are one translation unit, which is the quickest to compile.
for file in "$@" test/harness/memfile.c test/harness/main.c; do
  printf '#include "%s"\n' "$file"
done | $cc -iquote . -x c -c - -o "$out/tests.o"

link() { LC_ALL=C $cc "$out/tests.o" "$@" "$out/engine.a" -lm -o "$out/tests"; }

if ! link 2>"$out/errors"; then
  # Each missing function gets a stand-in that fails the test that calls it.
  sed -n "s/.*undefined reference to .\([A-Za-z0-9_]*\)'.*/\1/p" "$out/errors" | sort -u |
    sed 's/.*/void check_missing(const char *); void &(void) { check_missing("&"); }/' >"$out/missing.c"
  link -w "$out/missing.c"
fi
"$out/tests"
