//go:build !amd64

package walsh

func best() *Engine { return portable }
