// Kernelgen writes the assembly of core/kernel for one x86 instruction set.
// core/kernel/portable.go defines what each routine computes.
package main

import (
	"flag"
	"log"

	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
	. "github.com/mmcloughlin/avo/build"
)

func main() {
	name := flag.String("isa", "", "AVX2 or AVX512")
	flag.Parse()
	width, ok := map[string]int{"AVX2": 32, "AVX512": 64}[*name]
	if !ok {
		log.Fatalf("-isa is %q: give AVX2 or AVX512", *name)
	}
	s := isa{*name, width}
	Package(contract.Path)
	s.transpose()
	s.pack()
	s.overlaps()
	s.addColumns()
	if !s.wide() {
		s.digits()
		s.heat()
	}
	s.lookup()
	s.decide()
	s.cascade()
	s.addRows()
	Generate()
}
