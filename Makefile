export CGO_ENABLED ?= 0

.PHONY: build demo test lint realdata bench

# Without nodynamic the HEIC decoder looks for a system library, and the binary is not static.
build:
	go build -tags nodynamic -o reparto .

demo: build
	./reparto demo

# Runs on SQLite, and on Postgres too if its binaries are installed; with SeaweedFS on the PATH, on S3 too.
# STRICT=1 insists on Postgres and SeaweedFS, and adds the race detector, which needs a C compiler.
test:
	$(if $(STRICT),CGO_ENABLED=1) go run ./internal/testkit/suite $(if $(STRICT),-strict -- -race,--) ./...

lint:
	golangci-lint run

realdata:
	go run ./internal/realdata -data "$(DATA)"

# BENCH="soak -duration 5m" runs one benchmark in place of the usual set.
bench:
	go run ./internal/bench -data "$(DATA)" $(BENCH)
