package arm64

import "encoding/binary"

// VectorBytes is the size of a vector.
const VectorBytes = 16

// Load returns an even count of vectors from memory.
func Load(base R, offset, count int) []V {
	vs := make([]V, count)
	for i := 0; i < count; i += 2 {
		vs[i], vs[i+1] = NewV(), NewV()
		Do("FLDPQ", At(base, offset+i*VectorBytes), pair(vs[i:]))
	}
	return vs
}

// Store writes an even count of vectors to memory.
func Store(base R, offset int, vs ...V) {
	for i := 0; i < len(vs); i += 2 {
		Do("FSTPQ", pair(vs[i:]), At(base, offset+i*VectorBytes))
	}
}

func pair(vs []V) Operand { return Form("(F%v, F%v)", vs[0], vs[1]) }

// GetV returns a new vector that holds the result of a floating-point move.
func GetV(mnemonic string, source any) V {
	v := NewV()
	Do(mnemonic, source, v)
	return v
}

// Zeros returns vectors of zeros.
func Zeros(count int) []V {
	vs := make([]V, count)
	for i := range vs {
		vs[i] = Bytes(0)
	}
	return vs
}

// Bytes returns a vector with that value in every byte.
func Bytes(value int) V {
	v := NewV()
	Do("VMOVI", value, B.of(v))
	return v
}

// Constant returns a vector, given each of its bytes.
func Constant(byteAt func(i int) int) V {
	var data [VectorBytes]byte
	for i := range data {
		data[i] = byte(byteAt(i))
	}
	v := NewV()
	Do("VMOVQ", Form("$%#016x, $%#016x, V%v", binary.LittleEndian.Uint64(data[:]), binary.LittleEndian.Uint64(data[8:]), v))
	return v
}

// Broadcast copies a register to every lane of a vector.
func Broadcast(l Lane, r R) V {
	v := NewV()
	Do("VDUP", r, l.of(v))
	return v
}

// BroadcastNext copies the lane at an address to every lane of a vector, and moves the address past it.
func BroadcastNext(l Lane, address R) V {
	v := NewV()
	Do("VLD1R.P", At(address, 1<<l), Form("[%v]", l.of(v)))
	return v
}

// First returns the first lane of a vector.
func First(l Lane, v V) R { return Get("VMOV", Form("V%v.%c[0]", v, "BHSD"[l])) }

// Interleave returns the first lanes of all the vectors, then their second lanes, and so on.
// As many vectors as one has lanes are thus transposed. Their count is a power of two.
func Interleave(l Lane, vs []V) []V {
	for done := 1; done < len(vs); done *= 2 {
		var next []V
		for i, v := range vs[:len(vs)/2] {
			partner := vs[len(vs)/2+i]
			next = append(next, Zip1(l).Of(v, partner), Zip2(l).Of(v, partner))
		}
		vs = next
	}
	return vs
}
