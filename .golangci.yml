version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - testifylint
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    exhaustive:
      default-signifies-exhaustive: true
    testifylint:
      disable:
        - require-error # a goroutine other than the test's may only assert
        - expected-actual # it takes every literal for the expected value
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way: app > web > dispatch > photos, geo > queue > internal.
    depguard:
      rules:
        web:
          files: ["${base-path}/web/**", "!$test"]
          deny:
            - { pkg: reparto/app }
        dispatch:
          files: ["${base-path}/dispatch/**", "!$test"]
          deny:
            - { pkg: reparto/app }
            - { pkg: reparto/web }
        photos:
          files: ["${base-path}/photos/**", "!$test"]
          deny:
            - { pkg: reparto/app }
            - { pkg: reparto/web }
            - { pkg: reparto/dispatch }
            - { pkg: reparto/geo }
        geo:
          files: ["${base-path}/geo/**", "!$test"]
          deny:
            - { pkg: reparto/app }
            - { pkg: reparto/web }
            - { pkg: reparto/dispatch }
            - { pkg: reparto/photos }
        below-the-features:
          files:
            - "${base-path}/queue/**"
            - "${base-path}/internal/**"
            - "!${base-path}/internal/testkit/**"
            - "!${base-path}/internal/bench/**"
            - "!${base-path}/internal/realdata/**"
            - "!$test"
          deny:
            - { pkg: reparto/app }
            - { pkg: reparto/web }
            - { pkg: reparto/dispatch }
            - { pkg: reparto/photos }
            - { pkg: reparto/geo }
        internal:
          files:
            - "${base-path}/internal/**"
            - "!${base-path}/internal/testkit/**"
            - "!${base-path}/internal/bench/**"
            - "!${base-path}/internal/realdata/**"
            - "!$test"
          deny:
            - { pkg: reparto/queue }
        pure:
          files: ["${base-path}/dispatch/match/**", "${base-path}/dispatch/rounds/solve/**", "${base-path}/geo/*.go", "!$test"]
          deny:
            - { pkg: reparto/internal/db }
            - { pkg: net }
            - { pkg: os }
  exclusions:
    rules:
      # Closing what was only read cannot lose anything.
      - linters: [errcheck]
        source: "^\\s*defer .*\\.Close\\(\\)"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
