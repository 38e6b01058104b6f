package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/hopsweep/hopsweep/core/trial"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func TestHelpAndDocsNameEveryChoice(t *testing.T) {
	t.Parallel()
	documents := func(page string, choices []string) {
		text, err := os.ReadFile("../../docs/" + page)
		must(t, err)
		for _, choice := range choices {
			if !strings.Contains(string(text), "`"+choice+"`") {
				t.Errorf("docs/%s lacks `%s`", page, choice)
			}
		}
	}
	documents("cli.md", kernelNames())

	var flags pflag.FlagSet
	spec.AddFlags(&flags, &pb.Spec{}, spec.Names()...)
	for name, choices := range trial.Choices {
		switch name {
		case "winners": // true or false
			continue
		case "family":
			documents("families.md", choices)
		default:
			documents("model.md", choices)
		}
		help := regexp.MustCompile(`[\w-]+`).FindAllString(flags.Lookup(spec.FlagName(name)).Usage, -1)
		for _, choice := range choices {
			if !slices.Contains(help, choice) {
				t.Errorf("the comment of Spec.%s in sweep.proto lacks %s: add it, and run scripts/generate", name, choice)
			}
		}
	}
}
