// Package datafile moves rows between a database and CSV, JSON or Parquet files on the local disk.
package datafile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/types"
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
	// The rest apply to CSV. Empty ones are detected when reading, and as RFC 4180 has them, with LF, when writing.
	Delimiter, Quote, Escape, Newline string
	NoHeader                          bool
}

var formatsByExtension = map[string]string{
	".csv": "csv", ".tsv": "csv", ".txt": "csv", ".json": "json", ".jsonl": "json", ".ndjson": "json", ".parquet": "parquet",
}

// FormatOf gives the format that a file's extension stands for, or "".
func FormatOf(path string) string {
	return formatsByExtension[filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))]
}

func (f File) format() (string, error) {
	switch format := cmp.Or(strings.ToLower(f.Format), FormatOf(f.Path)); format {
	case "csv", "json", "parquet":
		return format, nil
	}
	return "", fmt.Errorf("%s: the format must be csv, json or parquet", filepath.Base(f.Path))
}

// csvOptions writes the options that are set, each after a comma, with a separator between name and value.
func (f File) csvOptions(separator string) string {
	options := fmt.Sprintf(", header%s%t", separator, !f.NoHeader)
	for _, option := range [][2]string{{"delim", f.Delimiter}, {"quote", f.Quote}, {"escape", f.Escape}, {"new_line", f.Newline}} {
		if option[1] != "" {
			options += ", " + option[0] + separator + duckdb.Dialect.QuoteString(option[1])
		}
	}
	return options
}

// reader is DuckDB's query for a file's rows. It takes more options, each after a comma.
type reader func(options string) string

func (f File) reader() (reader, error) {
	format, err := f.format()
	if err != nil {
		return nil, err
	}
	start, err := firstBytes(f.Path)
	if err != nil {
		return nil, err
	}
	// Types come from every row, because a sample would round or refuse a later value.
	options := map[string]string{
		"csv":  ", sample_size = -1" + f.csvOptions(" = "),
		"json": ", sample_size = -1, dateformat = 'iso', timestampformat = 'iso'",
	}[format]
	if format == "csv" && bytes.HasPrefix(start, []byte("\xff\xfe")) {
		options += ", encoding = 'utf-16'"
	}
	var paths []string
	for _, path := range append([]string{f.Path}, f.More...) {
		paths = append(paths, duckdb.Dialect.QuoteString(globEscapes.Replace(path)))
	}
	return func(more string) string {
		return fmt.Sprintf("select * from read_%s([%s], hive_partitioning = false, union_by_name = %t%s%s)",
			format, strings.Join(paths, ", "), len(f.More) > 0, options, more)
	}, nil
}

var globEscapes = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

func firstBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 2))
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

// Import creates a table with a file's columns and rows, and returns how many.
func Import(ctx context.Context, s *engine.Session, file File, table project.Relation) (imported int64, err error) {
	load := func(duck *engine.Session, into project.Relation) (int64, error) {
		query, err := file.query(ctx, duck, s.Options.Warn)
		if err != nil {
			return 0, err
		}
		return duck.CreateTableAs(ctx, into, query)
	}
	if s.ReadsFiles {
		return load(s, table)
	}
	err = withScratch(ctx, s.Database, func(scratch *engine.Session) error {
		if _, err := load(scratch, project.Relation{Identifier: "imported"}); err != nil {
			return err
		}
		columns, err := scratch.Describe(ctx, "from imported")
		if err != nil {
			return err
		}
		for i, column := range columns {
			columns[i] = engine.Column{Name: s.Dialect.Stored(column.Name, s.Dialect.Spell(column.Name) != column.Name), Type: s.Translate(scratch.TypeOf(column.Type))}
		}
		if err := s.CreateTable(ctx, table, columns); err != nil {
			return err
		}
		imported, err = s.Load(ctx, table, columns, pages(ctx, scratch, "imported"))
		return err
	})
	return imported, err
}

// pages streams a fresh DuckDB table a part at a time, because its driver holds a whole result in memory.
func pages(ctx context.Context, s *engine.Session, table string) engine.RowSource {
	const pageRows = 100_000
	return func(yield func([]any, error) bool) {
		for start, read := 0, 0; read == start; start += pageRows {
			rows, err := s.Query(ctx, fmt.Sprintf("from %s limit %d offset %d", table, pageRows, start))
			if err != nil {
				yield(nil, err)
				return
			}
			for row, err := range rows.All() {
				if read++; !yield(row, err) || err != nil {
					return
				}
			}
		}
	}
}

// Export writes a query's rows to a file, in order, and returns how many. A failure may leave a part of the file.
func Export(ctx context.Context, s *engine.Session, query string, file File) (exported int64, err error) {
	format, err := file.format()
	if err != nil {
		return 0, err
	}
	if s.Options.ReadOnly {
		return 0, engine.ErrReadOnly
	}
	if s.ReadsFiles {
		options := "format " + format + ", use_tmp_file false"
		if format == "csv" {
			options += file.csvOptions(" ")
		}
		return s.Exec(ctx, fmt.Sprintf("copy %s to %s (%s)", engine.Subquery(s.Dialect, query), s.Literal(file.Path), options))
	}
	rows, err := s.Query(ctx, query)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	if format == "csv" {
		return writeCSV(rows, file) // It needs no types, so it need not see all the rows first.
	}
	err = withScratch(ctx, s.Database, func(scratch *engine.Session) error {
		copied, err := receive(ctx, scratch, rows, &s.Traits)
		if err == nil {
			exported, err = Export(ctx, scratch, copied, file)
		}
		return err
	})
	return exported, err
}

// receive copies another engine's rows into the scratch database as text, and returns a query for them with types.
func receive(ctx context.Context, s *engine.Session, rows *engine.Rows, from *engine.Traits) (string, error) {
	table, texts := project.Relation{Identifier: "received"}, make([]engine.Column, len(rows.Columns))
	for i := range texts {
		texts[i] = engine.Column{Name: fmt.Sprint("c", i), Type: s.TypeName(types.Text)}
	}
	if err := s.CreateTable(ctx, table, texts); err != nil {
		return "", err
	}
	// The least that the database can work in, which grows with the rows' width but not with their number.
	const base, perColumn, rowsInMemory = 48 << 20, 2 << 20, 4 * 122_880
	limit := func(bytes int64) error { return s.ExecAll(ctx, fmt.Sprintf("set memory_limit = '%dB'", base+bytes)) }
	if err := limit(int64(len(texts)) * perColumn); err != nil {
		return "", err
	}
	seen := observe(from, rows.Columns)
	count, err := s.Load(ctx, table, texts, seen.asText(rows.All()))
	if err = cmp.Or(err, limit(int64(len(texts))*perColumn+seen.bytes()/max(count, 1)*rowsInMemory)); err != nil {
		return "", err
	}
	items := make([]string, len(texts))
	for i, column := range rows.Columns {
		items[i] = seen[i].convert(&s.Traits, texts[i].Name) + " as " + s.Dialect.QuoteIdent(column.Name)
	}
	return "select " + strings.Join(items, ", ") + " from " + s.Name(table), nil
}
