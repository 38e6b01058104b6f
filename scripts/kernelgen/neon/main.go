// Neon writes the arm64 assembly of core/kernel, core/dense and core/learn, given the path of core.
// Each routine has a twin in Go there, which defines what it computes.
package main

import (
	"log"
	"os"
	"path/filepath"

	. "github.com/hopsweep/hopsweep/scripts/kernelgen/arm64"
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the path of core")
	}
	for pkg, write := range map[string]func(*File){"kernel": writeKernel, "dense": writeDense, "learn": writeLearn} {
		file := NewFile(contract.Path)
		write(file)
		if err := file.Write(filepath.Join(os.Args[1], pkg, "neon_arm64"), pkg); err != nil {
			log.Fatal(err)
		}
	}
}

func writeKernel(file *File) {
	routine := func(name string, body func()) { file.Function(name+"NEON", contract.Kernel[name], body) }
	routine("transpose", transpose)
	routine("pack", pack)
	routine("overlaps", overlaps)
	routine("addColumns", addColumns)
	routine("digits", digits)
	routine("lookup", lookup)
	routine("decide", decide)
	routine("cascade", cascade)
	routine("addRows", addRows)
}

func writeDense(file *File) {
	routine := func(name string, f float, body func(float)) {
		name, signature := contract.Dense(name, 8<<f.lane)
		file.Function(name, signature, func() { body(f) })
	}
	single, double := float{S, "FMOVS"}, float{D, "FMOVD"}
	routine("transpose", single, float.transpose)
	for _, f := range []float{single, double} {
		routine("tile", f, float.tile)
		routine("addScaled", f, float.addScaled)
		routine("dot", f, float.dot)
	}
}

func writeLearn(file *File) { file.Function(contract.AdvanceName, contract.AdvanceSignature, advance) }
