export CGO_ENABLED ?= 0

.PHONY: build demo test lint realdata bench

build:
	go build -o reparto .

demo: build
	./reparto demo

# Runs on SQLite, and on Postgres too if its binaries are installed.
# STRICT=1 insists on Postgres and adds the race detector, which needs a C compiler.
test:
	$(if $(STRICT),CGO_ENABLED=1) go run ./internal/testkit/suite $(if $(STRICT),-require-postgres -- -race,--) ./...

lint:
	golangci-lint run

realdata:
	go run ./internal/realdata -data "$(DATA)"

# BENCH="soak -duration 5m" runs one benchmark in place of the usual set.
bench:
	go run ./internal/bench -data "$(DATA)" $(BENCH)
