package arm64

import "strings"

// sized puts a lane and a half in their fields of an encoding.
func sized(word uint32, l Lane, half int) uint32 {
	if word == 0 {
		return 0
	}
	return word | uint32(l)<<22 | uint32(half)<<30
}

func suffix(half int) string { return strings.Repeat("2", half) }

// alike is an instruction whose operands all have one shape.
func alike(name string, word uint32) func(Lane) Op {
	return func(l Lane) Op {
		return Op{name: name, word: sized(word, l, 1), shapes: []shape{l.whole(), l.whole(), l.whole()}}
	}
}

func shift(name string) func(l Lane, by int) Op {
	return func(l Lane, by int) Op { return Op{name, 0, []shape{l.whole(), l.whole()}, []any{by}} }
}

// pairwise is an instruction that adds neighbouring lanes into wider ones.
func pairwise(name string, word uint32) func(narrow Lane) Op {
	return func(l Lane) Op {
		return Op{name: name, word: sized(word, l, 1), shapes: []shape{(l + 1).whole(), l.whole()}}
	}
}

// addWide is an instruction that adds half of a vector to one of wider lanes.
func addWide(name string, word uint32) func(narrow Lane, half int) Op {
	return func(l Lane, half int) Op {
		return Op{name: name + suffix(half), word: sized(word, l, half), shapes: []shape{(l + 1).whole(), (l + 1).whole(), l.half(half)}}
	}
}

func single(name string, word uint32) Op {
	return Op{name: name, word: word, shapes: []shape{S.whole(), S.whole(), S.whole()}}
}

// These have their names in Arm's manual.
var (
	Add    = alike("add", 0)
	Addp   = alike("addp", 0)
	Sub    = alike("sub", 0)
	Cmtst  = alike("cmtst", 0)
	Umax   = alike("umax", 0)
	Uzp1   = alike("uzp1", 0)
	Uzp2   = alike("uzp2", 0)
	Zip1   = alike("zip1", 0)
	Zip2   = alike("zip2", 0)
	Abs    = alike("abs", 0x0e20b800)
	Cmhs   = alike("cmhs", 0x2e203c00)
	Mla    = alike("mla", 0x0e209400)
	Smax   = alike("smax", 0x0e206400)
	Sshl   = alike("sshl", 0x0e204400)
	Shl    = shift("shl")
	Ushr   = shift("ushr")
	Uadalp = pairwise("uadalp", 0x2e206800)
	Uaddlp = pairwise("uaddlp", 0x2e202800)
	Saddw  = addWide("saddw", 0x0e201000)
	Uaddw  = addWide("uaddw", 0)

	And = alike("and", 0)(B)
	Bif = alike("bif", 0)(B)
	Bit = alike("bit", 0)(B)
	Bsl = alike("bsl", 0)(B)
	Cnt = alike("cnt", 0)(B)
	Eor = alike("eor", 0)(B)
	Tbl = alike("tbl", 0)(B)

	Fadd = single("fadd", 0x4e20d400)
	Fmax = single("fmax", 0x4e20f400)
	Fmin = single("fmin", 0x4ea0f400)
	Fmul = single("fmul", 0x6e20dc00)
	Fsub = single("fsub", 0x4ea0d400)
	Fmla = alike("fmla", 0)
)

// Addv adds up all lanes, into the first.
func Addv(l Lane) Op { return Op{name: "addv", shapes: []shape{{l, 0}, l.whole()}} }

// CmltZero sets the lanes that are negative to all ones, and clears the others.
func CmltZero(l Lane) Op {
	return Op{"cmlt", sized(0x0e20a800, l, 1), []shape{l.whole(), l.whole()}, []any{"#0"}}
}

// Ushll widens half of a vector, and shifts it left.
func Ushll(narrow Lane, half, by int) Op {
	return Op{"ushll" + suffix(half), 0, []shape{(narrow + 1).whole(), narrow.half(half)}, []any{by}}
}

// Sqxtn narrows a vector into half of another, with saturation.
func Sqxtn(narrow Lane, half int) Op {
	return Op{name: "sqxtn" + suffix(half), word: sized(0x0e214800, narrow, half), shapes: []shape{narrow.half(half), (narrow + 1).whole()}}
}

// FmlaFirst is Fmla with the first lane of its last operand for every lane.
func FmlaFirst(l Lane) Op {
	return Op{name: "fmla", word: sized(0x0f001000, l, 1), shapes: []shape{l.whole(), l.whole(), {l, 0}}}
}
