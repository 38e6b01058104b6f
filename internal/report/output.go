package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// An Output is where results go, and in what format.
type Output struct {
	Format string // if empty, that of the path's extension, or else a table
	Path   string // if empty, standard output
}

func (o Output) format() string {
	if extension := strings.TrimPrefix(filepath.Ext(o.Path), "."); o.Format == "" && Formats[strings.ToLower(extension)] != nil {
		return strings.ToLower(extension)
	}
	return strings.ToLower(cmp.Or(o.Format, "table"))
}

// target follows links, and reports whether the path is a device or a pipe, which must not be replaced.
func (o Output) target() (path string, stream bool) {
	if info, err := os.Stat(o.Path); err == nil && !info.Mode().IsRegular() {
		return o.Path, true
	}
	resolved, _ := filepath.EvalSymlinks(o.Path)
	return cmp.Or(resolved, o.Path), false
}

// Check finds out, before any work is done, whether results could be written, and not over one of the inputs.
func (o Output) Check(inputs ...string) error {
	if Formats[o.format()] == nil {
		return fmt.Errorf("format cannot be %q: use table, csv, json", o.Format)
	}
	if slices.Contains([]string{".xlsx", ".xls", ".mat", ".npy", ".parquet", ".tsv", ".gz"}, strings.ToLower(filepath.Ext(o.Path))) {
		return fmt.Errorf("hopsweep cannot write %s files: use .csv or .json", filepath.Ext(o.Path))
	}
	existing, err := os.Stat(o.Path)
	if err == nil && existing.IsDir() {
		return fmt.Errorf("%s is a directory: name a file in it", o.Path)
	}
	for _, input := range inputs {
		if info, inputErr := os.Stat(input); err == nil && inputErr == nil && info.Mode().IsRegular() && os.SameFile(info, existing) {
			return fmt.Errorf("the results would replace the input %s: name another file", input)
		}
	}
	path, stream := o.target()
	if o.Path == "" || stream {
		return nil
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".hopsweep")
	if err != nil {
		return fmt.Errorf("cannot write %s in the directory %s: %w", o.Path, filepath.Dir(path), errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Write writes the rows. A file gets all of them or stays as it was; they then go to stdout, so as not to be lost.
func (o Output) Write(stdout io.Writer, rows Rows) error {
	return o.Save(stdout, func(w io.Writer) error { return Formats[o.format()](w, rows) })
}

// Save is Write, for any text.
func (o Output) Save(stdout io.Writer, write func(io.Writer) error) error {
	if o.Path == "" {
		return write(stdout)
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	var err error
	if path, stream := o.target(); stream {
		err = os.WriteFile(path, text.Bytes(), 0o666)
	} else {
		err = maybe.WriteFile(path, text.Bytes(), 0o666)
	}
	if err != nil {
		_, fallback := text.WriteTo(stdout)
		return errors.Join(fmt.Errorf("cannot write %s, so the results went to standard output: %w", o.Path, err), fallback)
	}
	return nil
}
