package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// heat is for AVX2 alone. It first leaves in out where each neuron's noise is in the table.
func (s isa) heat() {
	s.begin("heat")
	s.placeNoise()
	s.takeNoise()
	end()
}

func (s isa) qwords(value uint64) Mem {
	return s.constant(func(i int) int { return int(value >> (8 * (i % 8))) })
}

// times multiplies 64-bit lanes by a constant, from the products of their halves.
func (s isa) times(x vec, by uint64) vec {
	crossed := s.op(VPMULLD, s.qwords(by>>32|by<<32), x)
	return s.op(VPADDQ, s.op(VPMULUDQ, s.qwords(by), x), s.op(VPSLLQ, U8(32), s.op(VPADDD, crossed, s.op(VPSRLQ, U8(32), crossed))))
}

// splitMix hashes the neurons that are in the low halves of 64-bit lanes, as random.Thermal.At does.
func (s isa) splitMix(neurons, thermal vec) vec {
	const golden = 0x9e3779b97f4a7c15
	mixed := func(x vec, shift uint8) vec { return s.op(s.xor, x, s.op(VPSRLQ, U8(shift), x)) }
	high := s.op(VPSLLQ, U8(32), s.op(VPMULUDQ, s.qwords(golden>>32), neurons))
	x := s.op(VPADDQ, high, s.op(VPADDQ, thermal, s.op(VPMULUDQ, s.qwords(golden), neurons)))
	return mixed(s.times(mixed(s.times(mixed(x, 30), 0xbf58476d1ce4e5b9), 27), 0x94d049bb133111eb), 31)
}

func (s isa) placeNoise() {
	out, neurons, seed := base("out"), base("neurons"), XMM()
	VMOVQ(param64("thermal"), seed)
	thermal, places, lastOctave, exponent := s.op(VPBROADCASTQ, seed), s.dwords(1023), s.dwords(31), s.dwords(127+30)
	countDown("place", length("out"), 8, func() {
		eight := s.op(s.move, at(neurons, 0))
		even, odd := s.splitMix(eight, thermal), s.splitMix(s.op(VPSRLQ, U8(32), eight), thermal)
		low := s.op(four(VPBLENDD), U8(0xaa), s.op(VPSLLQ, U8(32), odd), even)
		high := s.op(VPSRLD, U8(1), s.op(four(VPBLENDD), U8(0xaa), odd, s.op(VPSRLQ, U8(32), even)))
		// A float's exponent counts the leading zeros, once no run of ones can round it up.
		asFloat := s.op(VCVTDQ2PS, s.op(three(VPANDN), high, s.op(VPSRLD, U8(1), high)))
		octave := s.op(VPMINSD, lastOctave, s.op(VPSUBD, s.op(VPSRLD, U8(23), asFloat), exponent))
		s.move(s.op(three(VPOR), s.op(VPSLLD, U8(10), octave), s.op(s.and, places, low)), at(out, 0))
		ADDQ(U8(32), out)
		ADDQ(U8(32), neurons)
	})
}

func (s isa) takeNoise() {
	out, fields, state, quantiles, bars := base("out"), base("fields"), base("state"), param64("quantiles"), param64("bars")
	var bar [5]vec // as kernel.Heat has them
	for i := range bar {
		bar[i] = s.op(VBROADCASTSD, at(bars, 8*i))
	}
	most, least := s.op(s.move, s.qwords(math.Float64bits(1<<30))), s.op(s.move, s.qwords(math.Float64bits(-1<<30)))
	countDown("take", length("out"), 8, func() {
		bits := s.op(VPBROADCASTB, at(state, 0))
		for half := range 2 {
			firing := s.op(VPSLLVQ, s.constant(func(b int) int { return (63 - 4*half - b/8) >> (8 * (b % 8)) }), bits)
			either := func(off, on vec) vec { return s.op(four(VBLENDVPD), firing, on, off) }
			noise := s.op(VMULPD, bar[4], s.op(VCVTPS2PD, gather(quantiles, at(out, 16*half))))
			limit := s.op(VADDPD, either(bar[0], bar[1]), s.op(three(VROUNDPD), U8(9), s.op(VADDPD, either(bar[2], bar[3]), noise)))
			margin, narrow := s.op(VSUBPD, limit, s.op(VCVTDQ2PD, at(fields, 16*half))), XMM()
			VCVTTPD2DQY(s.op(VMAXPD, least, s.op(VMINPD, most, margin)), narrow)
			VMOVDQU(narrow, at(out, 16*half))
		}
		ADDQ(U8(32), out)
		ADDQ(U8(32), fields)
		INCQ(state)
	})
}

// gather loads four floats one by one, since the instruction for it is slow on many CPUs.
func gather(table reg.Register, indices Mem) reg.VecVirtual {
	floats := XMM()
	for i := range 4 {
		index := GP64()
		MOVL(indices.Offset(4*i), index.As32())
		if entry := (Mem{Base: table, Index: index, Scale: 4}); i == 0 {
			VMOVSS(entry, floats)
		} else {
			VINSERTPS(U8(i<<4), entry, floats, floats)
		}
	}
	return floats
}

func four(f func(a, b, c, d Op)) func(...Op) { return func(o ...Op) { f(o[0], o[1], o[2], o[3]) } }
