// Package signature names the types of core/kernel that routines take, so that
// the generator runs even when that package does not compile.
package signature

// Flip has the size of kernel.Flip.
type Flip uint32

// Status has the size of kernel.Status.
type Status uint32

// Table has the size of kernel.Table.
type Table [8][16]byte
