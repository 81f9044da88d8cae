export CGO_ENABLED ?= 0
.DEFAULT_GOAL := build

.PHONY: build dist vendor demo test lint realdata bench

VENDOR := web/assets/vendor
MAPLIBRE := web/node_modules/maplibre-gl

web/node_modules/.package-lock.json: web/package-lock.json
	cd web && npm ci --loglevel=error

$(VENDOR)/maplibre-gl.mjs: web/node_modules/.package-lock.json
	mkdir -p $(VENDOR)
	cp $(MAPLIBRE)/LICENSE.txt $(VENDOR)/maplibre-gl-licence.txt
	cp $(addprefix $(MAPLIBRE)/dist/maplibre-gl,.css -worker.mjs .mjs) $(VENDOR)

# The pages work without MapLibre, with a line in place of each map.
vendor:
	@$(MAKE) -s $(VENDOR)/maplibre-gl.mjs || echo "Building without maps: they need npm, to fetch MapLibre."

# A binary to ship, which must have its maps.
dist: $(VENDOR)/maplibre-gl.mjs
	go build -tags nodynamic -trimpath -ldflags=-s -o reparto .

# Without nodynamic the HEIC decoder looks for a system library, and the binary is not static.
build: vendor
	go build -tags nodynamic -o reparto .

demo: build
	./reparto demo

# Runs on SQLite, and on Postgres too if its binaries are installed; with SeaweedFS on the PATH, on S3 too;
# with Chromium and npm, in a browser too. STRICT=1 insists on them all, and adds the race detector on Postgres, which needs a C compiler.
test: vendor
	go run ./internal/testkit/suite $(if $(STRICT),-strict) -- ./web ./app ./... # the two slowest first

lint: web/node_modules/.package-lock.json
	golangci-lint run
	cd web && npm run --silent lint

realdata:
	go run ./internal/realdata -data "$(DATA)"

# BENCH="soak -duration 5m" runs one benchmark in place of the usual set.
bench:
	go run ./internal/bench -data "$(DATA)" $(BENCH)
