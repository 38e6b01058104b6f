version: "2"
run:
  build-tags: [docs, faults]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, exhaustive, gocritic, misspell, modernize, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    depguard: # imports point one way
      rules:
        core:
          files: ["**/core/**"]
          deny: [{pkg: github.com/hopsweep/hopsweep/internal}, {pkg: github.com/hopsweep/hopsweep/proto}, {pkg: google.golang.org}]
        shared:
          files: ["**/core/**", "**/internal/**"]
          deny: [{pkg: github.com/hopsweep/hopsweep/coordinator}, {pkg: github.com/hopsweep/hopsweep/worker}]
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
