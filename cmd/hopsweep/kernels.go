package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/core/kernel"
)

func newKernels() *cobra.Command {
	return &cobra.Command{
		Use:     "kernels",
		Short:   "List the kernels that this CPU can run, best first",
		Example: "  hopsweep kernels",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(kernelNames(), "\n"))
			return err
		},
	}
}

func kernelNames() (names []string) {
	for _, k := range kernel.Available() {
		names = append(names, k.Name())
	}
	return names
}
