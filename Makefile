export CGO_ENABLED ?= 0
.DEFAULT_GOAL := build

.PHONY: build dist vendor demo test lint realdata bench

VENDOR := web/assets/vendor
MAPLIBRE := web/node_modules/maplibre-gl
ZXING := web/node_modules/zxing-wasm
LIBRARIES := $(VENDOR)/maplibre-gl.mjs $(VENDOR)/zxing/reader/index.js

web/node_modules/.package-lock.json: web/package-lock.json
	cd web && npm ci --loglevel=error

$(VENDOR)/maplibre-gl.mjs: web/node_modules/.package-lock.json
	mkdir -p $(VENDOR)
	cp $(MAPLIBRE)/LICENSE.txt $(VENDOR)/maplibre-gl-licence.txt
	cp $(addprefix $(MAPLIBRE)/dist/maplibre-gl,.css -worker.mjs .mjs) $(VENDOR)

$(VENDOR)/zxing/reader/index.js: web/node_modules/.package-lock.json
	mkdir -p $(@D)
	cp $(ZXING)/LICENSE $(VENDOR)/zxing-wasm-licence.txt
	cp $(ZXING)/dist/es/share.js $(VENDOR)/zxing
	cp $(ZXING)/dist/reader/zxing_reader.wasm $(ZXING)/dist/es/reader/index.js $(@D)

# The pages work without the libraries, with a line in place of each map and of the scanner's camera.
vendor:
	@$(MAKE) -s $(LIBRARIES) || echo "Building without maps and camera scanning: they need npm, to fetch MapLibre and ZXing."

# A binary to ship, which must have them.
dist: $(LIBRARIES)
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
