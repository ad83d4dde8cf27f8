export CGO_ENABLED := "0"
export GOLANGCI_LINT_CACHE := justfile_directory() / ".tools/lint-cache"

# List the recipes
default:
    @just --list

# Build bin/icode
build:
    go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/icode

# Look around without a key: the real binary, a throwaway repository and a scripted model
demo: build
    go run ./test/demo bin/icode

# Run the tests; takes the arguments of go test
[positional-arguments]
test *args='./...':
    go test "$@"

# Test the concurrent packages under the race detector
race:
    .ci/race

# Soak icode with faults, cancels and kills
soak time='5m' seed='1':
    ICODE_SOAK={{ quote(time) }} ICODE_SOAK_SEED={{ quote(seed) }} go test -count=1 -timeout 0 -parallel 8 -v ./cmd/icode -run Soak

# Fuzz each target for that long, or those whose path or name matches: just fuzz 3m Notebook
fuzz time='30s' only='':
    #!/usr/bin/env bash
    set -euo pipefail
    targets=$(git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | grep -e {{ quote(only) }})
    status=0
    while read -r file target; do
        echo "== ${file%/*} $target"
        go test "./${file%/*}" -run '^$' -fuzz "^$target\$" -fuzztime {{ quote(time) }} -fuzzminimizetime 20x -parallel 1 || status=1
    done <<<"$targets"
    exit $status

# Vet and lint everything, tagged tests and the workflows' Python included
lint:
    go vet -tags interop ./...
    golangci-lint run --build-tags interop ./...
    .ci/python

# Format the code
fmt:
    golangci-lint fmt ./...

# Everything to pass before a commit
check: build lint test

# Test against ACP clients from npm, and a real server: the one at ICODE_INTEROP_URL, or llama-server from PATH; then under Wine
interop:
    go test -tags interop -count=1 ./test/interop ./test/eval
    .ci/wine

# Build the release archives into dist/, for every system or for some: just dist linux/amd64 darwin
[positional-arguments]
dist *targets:
    go run ./cmd/dist "$@"

# Rewrite the built-in windows and prices from the newest release of pi's model data
catalog:
    dir=$(mktemp -d) && trap 'rm -r "$dir"' EXIT && \
        go run ./cmd/catalog "$dir/$(npm pack --silent --pack-destination "$dir" @earendil-works/pi-ai@latest)" domain/models/catalog.tsv

# Give small coding tasks to a real model, and score it: just eval ollama/qwen3:8b -tasks 'go-*'
[positional-arguments]
eval model *flags: build
    go run ./test/eval -m "$@"

# Measure the tables of docs/dev/performance.md, or some: just bench -peers race grep
[positional-arguments]
bench *args: build
    go run ./test/bench "$@"
