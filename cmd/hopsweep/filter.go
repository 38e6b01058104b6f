package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hopsweep/hopsweep/internal/spec"
)

// A filterFlag holds a list for each key, as the API takes them.
type filterFlag map[string]string

func addFilterFlag(cmd *cobra.Command) filterFlag {
	f := filterFlag{}
	cmd.Flags().Var(f, "filter", "keep the rows whose parameter is in a list, such as load=0.1,0.2; done=true also works")
	return f
}

func (f filterFlag) String() string { return "" }
func (f filterFlag) Type() string   { return "KEY=LIST" }

func (f filterFlag) Set(text string) error {
	key, list, ok := strings.Cut(text, "=")
	if key = spec.FieldName(key); !ok || f[key] != "" {
		return errors.New("it takes KEY=LIST, once for each key, such as load=0.1,0.2")
	}
	f[key] = list
	return nil
}
