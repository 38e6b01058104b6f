package spec

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const maxFileBytes = 16 << 20

// Load reads a spec from YAML or JSON. A relative path to patterns is taken from the file's directory.
func Load(path string) (*pb.Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the spec: %w; if that is a value, join a list with commas and no spaces, and write --winners=false with its =", err)
	}
	defer file.Close()
	s, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if s.GetPatterns() != "" {
		s.Patterns = within(filepath.Dir(path), s.GetPatterns())
	}
	return s, LiftCodeFile(s, filepath.Dir(path))
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func read(r io.Reader) (*pb.Spec, error) {
	// Nodes keep numbers as they were typed.
	var document, next yaml.Node
	limited := &io.LimitedReader{R: r, N: maxFileBytes}
	decoder := yaml.NewDecoder(limited)
	err := decoder.Decode(&document)
	switch {
	case limited.N == 0:
		return nil, errors.New("a spec must be under 16 MiB; a file of patterns goes after --patterns")
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%w; a spec holds only lines such as \"n: 1000\", with plain spaces, and comments that start with #", err)
	case err != nil || document.Content[0].Kind != yaml.MappingNode:
		return nil, errors.New(`a spec is YAML or JSON with lines such as "n: 1000"; a file of patterns goes after --patterns`)
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || next.Content[0].Tag != "!!null") {
		return nil, errors.New("more follows the spec: a file holds one sweep")
	}

	s := &pb.Spec{}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		if err := setKey(s, unalias(pair[0]).Value, unalias(pair[1])); err != nil {
			return nil, fmt.Errorf("line %d: %w", pair[0].Line, err)
		}
	}
	return s, nil
}

// unalias is not for the items of a list, where a few bytes could stand for many again and again.
func unalias(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

func setKey(s *pb.Spec, key string, value *yaml.Node) error {
	name := FieldName(strings.TrimLeft(key, "-"))
	if !slices.Contains(Names(), name) {
		return fmt.Errorf("a spec has no key %.50q: %s", key, Suggest(name, Names()))
	}
	items := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		items = value.Content
	}
	var texts []string
	for _, item := range items {
		if item.Kind != yaml.ScalarNode {
			return fmt.Errorf("%s must be a value, a list of values, or a range such as 0.1:0.2:0.01 with no spaces", key)
		}
		texts = append(texts, item.Value)
	}
	return set(s, name, strings.Join(texts, ","))
}
