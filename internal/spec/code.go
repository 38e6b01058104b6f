package spec

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hopsweep/hopsweep/core/pattern"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// LiftCodeFile turns a code that names a file into the code "file", with that file as the patterns.
func LiftCodeFile(s *pb.Spec, dir string) error {
	codes := strings.Split(s.GetCode(), ",")
	for i, code := range codes {
		code = strings.TrimSpace(code)
		if _, notCode := pattern.ParseCode(strings.ToLower(code)); notCode == nil {
			continue
		}
		path := within(dir, code)
		if info, err := os.Stat(path); err != nil && strings.ContainsAny(code, "./") && !strings.Contains(code, ":") {
			return fmt.Errorf("cannot read the generator matrix: %w", err)
		} else if err != nil || info.IsDir() {
			continue // the grid says what a code can be
		}
		if s.GetPatterns() != "" {
			return errors.New("a sweep takes one file, of patterns or of a generator matrix")
		}
		s.Patterns, codes[i] = path, pattern.FileCode
	}
	s.Code = strings.Join(codes, ",")
	return nil
}
