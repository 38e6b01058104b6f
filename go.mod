module github.com/hopsweep/hopsweep

go 1.26.0

require (
	github.com/shopspring/decimal v1.6.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)
