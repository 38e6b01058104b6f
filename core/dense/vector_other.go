//go:build !amd64 && !arm64

package dense

const hasVectors = false

func transposeVector[T Float](_, _ Matrix[T]) (rows, cols int) { return 0, 0 }

func tileVector[T Float](c, a *Matrix[T], b []T)     { tileGo(c, a, b) }
func addScaledVector[T Float](y []T, scale T, x []T) { addScaledGo(y, scale, x) }
func dotVector[T Float](sums *lanes[T], x, y []T)    { dotGo(sums, x, y) }
