// Package datafile moves rows between a database and CSV, JSON or Parquet files on the local disk.
package datafile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/seed"
	"runnel/runner/engine"
)

// File is a data file on the local disk.
type File struct {
	// Path is absolute.
	Path string
	// More are other files that are read with it, their columns matched by name.
	More []string
	// Format is "csv", "json" or "parquet". When empty, the path's extension decides. JSON is written a row to a line.
	Format string

	// The rest apply to CSV. What is empty is read as in a seed, and written as RFC 4180 has it, with LF.
	seed.Layout
	// Settings are those of a seed's config, such as column_types and decimal_mark.
	Settings data.Map
	// Into are the columns of the table that the rows are meant for, if it exists. They settle what a file leaves open.
	Into []engine.Column
	// Warn, if set, is told of values that may not be read as they were meant.
	Warn func(messages ...string)
	// Newline ends each line that is written.
	Newline string
	// KeepFormulas writes text as it is, even where a spreadsheet would run it.
	KeepFormulas bool
}

var formatsByExtension = map[string]string{
	".csv": "csv", ".tsv": "csv", ".txt": "csv", ".json": "json", ".jsonl": "json", ".ndjson": "json", ".parquet": "parquet",
}

// FormatOf gives the format that a file's extension stands for, or "".
func FormatOf(path string) string {
	return formatsByExtension[filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))]
}

func (f File) paths() []string { return append([]string{f.Path}, f.More...) }

// IsCompressed reports whether a file's name says that it is gzip.
func IsCompressed(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }

func (f File) format() (string, error) {
	switch format := cmp.Or(strings.ToLower(f.Format), FormatOf(f.Path)); format {
	case "csv", "json", "parquet":
		return format, nil
	}
	return "", fmt.Errorf("%s: the format must be csv, json or parquet", filepath.Base(f.Path))
}

// withScratch lends a session of a private DuckDB that spills to a temporary folder.
func withScratch(ctx context.Context, d *engine.Database, use func(*engine.Session) error) (err error) {
	dir, err := os.MkdirTemp("", "runnel-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	scratch, err := d.Options.Scratch(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	session, err := scratch.Session(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(session)
}
