package report

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// destination follows links, and reports whether a path is a device or a pipe, which must not be replaced.
func destination(path string) (resolved string, stream bool) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return path, true
	}
	resolved, _ = filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path), false
}

// CheckFile finds out, before any work is done, whether a file could be written, and not over one of the inputs.
func CheckFile(path string, inputs ...string) error {
	existing, err := os.Stat(path)
	if err == nil && existing.IsDir() {
		return fmt.Errorf("%s is a directory: name a file in it", path)
	}
	for _, input := range inputs {
		if info, inputErr := os.Stat(input); err == nil && inputErr == nil && info.Mode().IsRegular() && os.SameFile(info, existing) {
			return fmt.Errorf("the results would replace the input %s: name another file", input)
		}
	}
	resolved, stream := destination(path)
	if stream {
		return nil
	}
	probe, err := os.CreateTemp(filepath.Dir(resolved), ".hopsweep")
	if err != nil {
		return fmt.Errorf("cannot write %s in the directory %s: %w", path, filepath.Dir(resolved), errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// WriteFile gives a file all of the data, or leaves it as it was.
func WriteFile(path string, data []byte) error {
	resolved, stream := destination(path)
	if stream {
		return os.WriteFile(resolved, data, 0o666)
	}
	return maybe.WriteFile(resolved, data, 0o666)
}
