// Package signature names the types of core/kernel that routines take, so that
// the generator runs even when that package does not compile.
package signature

// These have the sizes of the types of the same names in core/kernel.
type (
	Flip   uint32
	Status uint32
	Table  [8][16]byte
)
