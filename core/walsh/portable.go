package walsh

// portable is the engine for any CPU, and the definition of the others.
var portable = &Engine{leavesGo, combineGo, gatherGo, weighGo}

// leavesGo transforms each leaf of x by itself.
func leavesGo(x []int32) {
	for ; len(x) > 0; x = x[leaf:] {
		for at := 0; at < leaf; at += maxWays {
			combineGo(x[at:], maxWays, 1, 1)
		}
		combineGo(x, maxWays, maxWays, maxWays)
	}
}

// combineGo transforms, for each i below count, the 2, 4 or 8 numbers x[i], x[i+stride], and so on.
func combineGo(x []int32, ways, stride, count int) {
	for i := range count {
		a, b := butterfly(x[i], x[i+stride])
		if ways > 2 {
			c, d := butterfly(x[i+2*stride], x[i+3*stride])
			a, b, c, d = a+c, b+d, a-c, b-d
			if ways > 4 {
				e, f := butterfly(x[i+4*stride], x[i+5*stride])
				g, h := butterfly(x[i+6*stride], x[i+7*stride])
				e, f, g, h = e+g, f+h, e-g, f-h
				a, x[i+4*stride] = butterfly(a, e)
				b, x[i+5*stride] = butterfly(b, f)
				c, x[i+6*stride] = butterfly(c, g)
				d, x[i+7*stride] = butterfly(d, h)
			}
			x[i+2*stride], x[i+3*stride] = c, d
		}
		x[i], x[i+stride] = a, b
	}
}

func butterfly(a, b int32) (sum, difference int32) { return a + b, a - b }

func gatherGo(to, from []int32, labels []Label, by Label) {
	for i, label := range labels[:len(to)] {
		label ^= by
		to[i] = from[int(label)&(len(from)-1)] * (label>>31 | 1)
	}
}

func weighGo(x []int32, signs []int8) (norm int64) {
	for i, sign := range signs[:len(x)] {
		x[i] *= int32(sign)
		norm += max(int64(x[i]), -int64(x[i]))
	}
	return norm
}
