package seed

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
)

// Layout is what the user has said of how a data file is written. What is empty is as in a seed.
type Layout struct {
	// Delimiter may be several characters. Escape goes before a quote inside a value.
	Delimiter, Quote, Escape string
	// NoHeader says that the first row is data. The columns are then called by Names, and past those column0 and so on.
	NoHeader bool
	Names    []string
}

func (l Layout) header(width int) []string {
	names := slices.Clone(l.Names)
	for field := len(names); field < width; field++ {
		names = append(names, fmt.Sprintf("column%0*d", len(strconv.Itoa(width-1)), field))
	}
	return names
}

// ScanData is Scan for a file that an import or a job reads. settings has the keys of a seed's config.
// Since dbt never loads such a file, times with a fraction of a second or an offset are timestamps, not text.
func ScanData(file io.Reader, layout Layout, settings data.Map, d *dialect.Dialect) (*Table, []diag.Diagnostic) {
	s := newScanner(&project.Resource{}, project.Config{Map: settings}, d)
	s.layout, s.readsAnyISOTime = layout, true
	s.scan(file, math.MaxInt64)
	return s.Table, s.problems
}

// Unite gives the columns of files that are read as one, matched by name. Where the files differ, a column gets the
// type that holds all of its values, and each table then gives its rows for that type.
func Unite(tables []*Table, d *dialect.Dialect) (united []Column) {
	positions := map[string]int{}
	for _, table := range tables {
		for _, column := range table.Columns {
			at, known := positions[strings.ToLower(column.Name)]
			if !known {
				positions[strings.ToLower(column.Name)], united = len(united), append(united, column)
				continue
			}
			united[at].widenFor(column, d)
		}
	}
	for _, table := range tables {
		for i := range table.Columns {
			if column := &table.Columns[i]; united[positions[strings.ToLower(column.Name)]].Kind == Text {
				column.Kind, column.reading = Text, 0
			}
		}
	}
	return united
}

func (c *Column) widenFor(other Column, d *dialect.Dialect) {
	switch {
	case other.Empty, c.Kind == Declared:
		return
	case c.Empty:
		c.Kind, c.Empty = other.Kind, false
	case c.Kind == other.Kind, c.Kind.isNumber() && other.Kind.isNumber(), c.Kind.isTime() && other.Kind.isTime():
		c.Kind = max(c.Kind, other.Kind)
	default:
		c.Kind = Text
	}
	c.Type, c.Places = c.Kind.sqlType(d), max(c.Places, other.Places)
}

func (k Kind) isNumber() bool { return Integer <= k && k <= Float }
func (k Kind) isTime() bool   { return k == Date || k == Timestamp }

// Fixture reads the CSV rows of a unit test. types has those of the table's columns that are not text, by name.
// As in dbt, text stays as it is written, the word null included, and a short row ends in nulls.
func Fixture(content string, types data.Map, d *dialect.Dialect) (rows []data.Map, err error) {
	s := newScanner(&project.Resource{}, project.Config{Map: data.Map{{Key: "column_types", Value: types}}}, d)
	s.refusal, s.keepsText = diag.Warning, true
	s.scan(strings.NewReader(content), math.MaxInt64)
	if err := Refusal(s.problems); err != nil {
		return nil, err
	}
	s.keepsEmptyRows = true
	for i := range s.Columns {
		if column := &s.Columns[i]; column.Kind != Declared {
			column.Kind, column.reading = Text, 0
		}
	}
	err = s.Rows(strings.NewReader(content), func(cells []Cell) error {
		row := make(data.Map, len(cells))
		for i, cell := range cells {
			row[i].Key = s.Columns[i].Name
			if !cell.Null {
				row[i].Value = cell.Text
			}
		}
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

// Refusal is the first error that a scan found, with its fix, or nil.
func Refusal(problems []diag.Diagnostic) error {
	for _, problem := range problems {
		if problem.Severity == diag.Error {
			return errors.New(strings.TrimSpace(problem.Message + ". " + problem.Help))
		}
	}
	return nil
}
