package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// An Output is where results go, and in what format.
type Output struct {
	Format string // if empty, that of the path's extension, or else a table
	Path   string // if empty, standard output
	Plot   Plot   // if not nil, it gets the rows too
}

// A Plot is a file that rows are drawn in.
type Plot interface {
	Check(inputs ...string) error
	Draw(Rows) error
}

// Extension returns a path's, in lower case and without the dot.
func Extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// CheckFormat refuses a format that is not one of the choices.
func CheckFormat(format string, choices ...string) error {
	if !slices.Contains(choices, format) {
		return fmt.Errorf("format cannot be %q: use %s", format, strings.Join(choices, ", "))
	}
	return nil
}

func (o Output) format() string {
	if o.Format == "" && Formats[Extension(o.Path)] != nil {
		return Extension(o.Path)
	}
	return strings.ToLower(cmp.Or(o.Format, "table"))
}

// Check finds out, before any work is done, whether results could be written, and not over one of the inputs.
func (o Output) Check(inputs ...string) error {
	err := CheckFormat(o.format(), FormatNames...)
	switch Extension(o.Path) {
	case "xlsx", "xls", "mat", "npy", "parquet", "tsv", "gz":
		return fmt.Errorf("results cannot be written as %s: use .csv or .json", filepath.Ext(o.Path))
	case "svg", "pdf", "png":
		return fmt.Errorf("results are text, and %s would be a picture: use --plot for that", o.Path)
	}
	if err == nil && o.Path != "" {
		err = CheckFile(o.Path, inputs...)
	}
	if err == nil && o.Plot != nil {
		err = o.Plot.Check(inputs...)
	}
	return err
}

// Write writes the rows. A file gets all of them or stays as it was; they then go to stdout, so as not to be lost.
// They are drawn last, so that no fault of a figure costs them.
func (o Output) Write(stdout io.Writer, rows Rows) error {
	err := o.Save(stdout, func(w io.Writer) error { return Formats[o.format()](w, rows) })
	if o.Plot != nil {
		err = errors.Join(err, o.Plot.Draw(rows))
	}
	return err
}

// Save sends any text where Write sends rows. It draws nothing.
func (o Output) Save(stdout io.Writer, write func(io.Writer) error) error {
	if o.Path == "" {
		return write(stdout)
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	if err := WriteFile(o.Path, text.Bytes()); err != nil {
		_, fallback := text.WriteTo(stdout)
		return errors.Join(fmt.Errorf("cannot write %s, so the results went to standard output: %w", o.Path, err), fallback)
	}
	return nil
}
