version: "2"
run:
  build-tags: [docs, faults]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, exhaustive, gocritic, misspell, modernize, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: kernelgen/ # dot imports let avo code read as assembly
        text: dot.imports
formatters:
  enable: [gofumpt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
