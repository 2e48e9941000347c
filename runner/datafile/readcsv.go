package datafile

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/seed"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
	"runnel/runner/write"
)

// importCSV reads each file twice, so that every row has a say in the types and none is held in memory.
func importCSV(ctx context.Context, s *engine.Session, file File, table project.Relation) (imported int64, err error) {
	var paths []string
	var scans []*seed.Table
	for _, path := range file.paths() {
		scanned, err := file.scan(ctx, s, path)
		if err != nil {
			return 0, err
		}
		if len(scanned.Columns) > 0 {
			paths, scans = append(paths, path), append(scans, scanned)
		}
	}
	if scans == nil {
		return 0, file.emptyError()
	}
	var columns []engine.Column
	for _, column := range seed.Unite(scans, s.Dialect) {
		columns = append(columns, engine.Column{Name: storedName(s, column.Name), Type: file.typeOf(s, column)})
	}
	if err := s.CreateTable(ctx, table, columns); err != nil {
		return 0, err
	}
	for i, scanned := range scans {
		own := make([]engine.Column, len(scanned.Columns))
		for at, column := range scanned.Columns {
			own[at], _ = write.Find(columns, column.Name)
		}
		loaded, err := s.Load(ctx, table, own, Rows(scanned, func() (io.ReadCloser, error) { return open(ctx, paths[i]) }))
		if imported += loaded; err != nil {
			return 0, fmt.Errorf("%s: %w", filepath.Base(paths[i]), err)
		}
	}
	return imported, nil
}

func (f File) scan(ctx context.Context, s *engine.Session, path string) (*seed.Table, error) {
	content, err := open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	scanned, problems := seed.ScanData(content, f.Layout, f.settings(s), s.Dialect)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err := seed.Refusal(problems); err != nil {
		return nil, engine.Refusal(filepath.Base(path) + ": " + err.Error())
	}
	for _, problem := range problems {
		if f.Warn != nil && problem.Severity == diag.Warning && problem.Code != diag.EmptySeed {
			f.Warn(filepath.Base(path) + ": " + problem.Message)
		}
	}
	return scanned, nil
}

// settings declares the columns whose type in the destination is one that inference does not give.
// Text thus stays as it is written, where a file of numbers alone would turn 1.50 into 1.5.
func (f File) settings(s *engine.Session) data.Map {
	declared := slices.Clone(f.Settings.Map("column_types"))
	for _, column := range f.Into {
		isDeclared := slices.ContainsFunc(declared, func(entry data.Entry) bool { return strings.EqualFold(entry.Key, column.Name) })
		switch kind := s.KindOf(column.Type); {
		case isDeclared, column.Type == "":
		case kind == types.Text:
			declared = declared.With(column.Name, s.TypeName(types.Text))
		case kind == types.Time, kind == types.TimestampTZ, kind == types.Other:
			declared = declared.With(column.Name, column.Type)
		}
	}
	return f.Settings.With("column_types", declared)
}

// typeOf follows the destination for a column with no values, and keeps the digits of numbers that go into a decimal.
func (f File) typeOf(s *engine.Session, column seed.Column) string {
	into, exists := write.Find(f.Into, column.Name)
	switch {
	case exists && column.Empty && into.Type != "":
		return into.Type
	case exists && column.Kind == seed.Float && s.KindOf(into.Type) == types.Decimal && column.Places < maxDecimalDigits:
		return fmt.Sprintf("decimal(%d,%d)", maxDecimalDigits, column.Places)
	}
	return column.Type
}

// open gives a file's bytes, unpacked if need be, until the context ends.
func open(ctx context.Context, path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	content := &closingReader{Reader: file, file: file, stop: context.AfterFunc(ctx, func() { _ = file.Close() })}
	if IsCompressed(path) {
		if content.Reader, err = gzip.NewReader(file); err != nil {
			return nil, errors.Join(fmt.Errorf("%s is no gzip file: %w", filepath.Base(path), err), content.Close())
		}
	}
	return content, nil
}

type closingReader struct {
	io.Reader
	file *os.File
	stop func() bool
}

func (r *closingReader) Close() error {
	r.stop()
	return r.file.Close()
}

var errEnoughRows = errors.New("no more rows are wanted")

// Rows streams the rows of a CSV file that was scanned.
func Rows(scanned *seed.Table, open func() (io.ReadCloser, error)) engine.RowSource {
	return func(yield func([]any, error) bool) {
		file, err := open()
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		row := make([]any, len(scanned.Columns))
		err = scanned.Rows(file, func(cells []seed.Cell) error {
			for i, cell := range cells {
				row[i] = valueOf(cell, scanned.Columns[i].Kind)
			}
			if !yield(row, nil) {
				return errEnoughRows
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnoughRows) {
			yield(nil, err)
		}
	}
}

// valueOf leaves most cells as text for the engine to cast. SQLite would keep 'true' as it is.
func valueOf(cell seed.Cell, kind seed.Kind) any {
	if cell.Null {
		return nil
	}
	if kind == seed.Boolean {
		return cell.Text == "true"
	}
	return cell.Text
}
