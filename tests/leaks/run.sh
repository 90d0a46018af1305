#!/usr/bin/env bash
# tests/leaks/run.sh BUILD: runs work on big integers under valgrind, failures included.
set -euo pipefail
build=$(cd "$1" && pwd)
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect STATUS PROGRAM [ARGUMENT]...
expect() {
    local status=0
    valgrind --quiet --error-exitcode=99 --leak-check=full --show-leak-kinds=all \
        --errors-for-leak-kinds=all "$build/$2" "${@:3}" >/dev/null 2>"$scratch/log" || status=$?
    if ((status != $1)); then
        echo "exit status $status, not $1: ${*:2}"
        cat "$scratch/log"
        failed=$((failed + 1))
    else
        passed=$((passed + 1))
    fi
}

passed=0 failed=0
printf 'x + 2y + 3z <= 13\nx >= 0\ny >= 0\nz >= 0\n' >"$scratch/simplex.txt"
expect 0 chengxiang reproduce big.cx --jobs 2
expect 0 chengxiang reproduce sanguosha --format json
expect 0 chengxiang gen big.cx -o "$scratch"
expect 0 chengxiang eval -f big.cx 'successes()'
expect 0 chengxiang eval -f big.cx 'walk(n) * big' --for n=1..3 --format json
expect 0 chengxiang formula -f big.cx 'big * n + odds^n' --for n=0..20
expect 0 chengxiang polytope count "$scratch/simplex.txt" --dilate 100000000000000000000000
expect 0 chengxiang polytope ehrhart "$scratch/simplex.txt" --verify
expect 2 chengxiang eval -f big.cx '[big, big / walk(2)]'
expect 3 chengxiang eval -f big.cx 'E(sum(big * uniform(1..99) for i in 1..99))' --max-steps 100000
for inputs in ../fuzz/inputs/*/; do
    expect 0 "tests/fuzz/fuzz_$(basename "$inputs")" "$inputs"*
done
echo "valgrind: $passed passed, $failed failed"
((failed == 0))
