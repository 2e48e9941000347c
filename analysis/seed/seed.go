// Package seed reads CSV files as dbt types them, as a stream: seeds, imports, the files of jobs and the rows of unit
// tests. It gives the values that their author meant, or a message that names the line, the value and the fix.
package seed

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/text"
)

const (
	// MaxInspected is how many bytes of a seed analysis reads. A build reads them all.
	MaxInspected = 1 << 20
	// MaxColumns is the most columns that a seed may have.
	MaxColumns = 10_000
)

// Table is what one pass over a file found, and what a second needs to give its rows.
type Table struct {
	// Columns are empty for an empty file.
	Columns []Column
	layout  Layout
	shape   shape
	// nulls are more spellings of a missing value.
	nulls []string
	// keepsEmptyRows says that a row of delimiters alone is a row of nulls.
	keepsEmptyRows bool
	// keepsText says that in a column of text only an empty cell is null.
	keepsText bool
}

// Column is a column of a seed.
type Column struct {
	Name string
	// Type is in the dialect's spelling.
	Type     string
	Kind     Kind
	Location text.Location
	// Empty says that no row has a value, so the type is a mere default.
	Empty bool
	// Places are the most digits that a Float has after its decimal mark.
	Places int
	// field is its position in a row, and reading how its values are converted, if they are.
	field   int
	reading reading
}

// Cell is a value as every engine reads it: a plain number, true or false, 2024-12-31, 2024-12-31 23:59:59.5, or text.
type Cell struct {
	Text string
	Null bool
}

// Scan reads a whole file in constant memory to find its columns. If it reports an error, the rows must not be loaded.
func Scan(file io.Reader, resource *project.Resource, config project.Config, d *dialect.Dialect) (*Table, []diag.Diagnostic) {
	s := newScanner(resource, config, d)
	s.scan(file, math.MaxInt64)
	return s.Table, s.problems
}

// Inspect finds a file's columns from its start. If there is more, a type that later rows could change is left "".
func Inspect(file io.Reader, resource *project.Resource, config project.Config, d *dialect.Dialect) (columns []project.Column, closed bool, problems []diag.Diagnostic) {
	s := newScanner(resource, config, d)
	s.scan(file, MaxInspected)
	return s.inspected()
}

// inspected is what the scan found, as analysis wants it.
func (s *scanner) inspected() (columns []project.Column, closed bool, problems []diag.Diagnostic) {
	for _, column := range s.Columns {
		columns = append(columns, project.Column{Name: column.Name, Type: column.Type, Location: column.Location})
	}
	return columns, len(columns) > 0 && !diag.HasErrors(s.problems), s.problems
}

// Rows reads the file that Scan read again, and gives each row to use. The cells are valid until use returns.
func (t *Table) Rows(file io.Reader, use func(cells []Cell) error) error {
	decoded, _ := decode(file)
	if t.layout.needsRequoting() {
		decoded = newRequoter(decoded, t.layout, t.shape.delimiter)
	}
	in := newRecords(decoded, t.shape.delimiter, t.shape.spaced)
	row := make([]Cell, len(t.Columns))
	for n := 0; ; n++ {
		cells, err := in.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d: %w", in.line, err)
		}
		if n < t.firstRow() || isBlank(cells) && (!t.keepsEmptyRows || len(cells) < len(t.Columns)) {
			continue
		}
		for i := range t.Columns {
			column, fits := &t.Columns[i], true
			if row[i] = (Cell{Null: true}); !t.isNull(cells, column.field) || t.isLiteral(cells, column) {
				row[i].Null = false
				row[i].Text, fits = column.canonical(cells[column.field])
			}
			if !fits {
				return fmt.Errorf("line %d: the file changed while it was being read", in.line)
			}
		}
		if err := use(row); err != nil {
			return err
		}
	}
}

// firstRow is the number of rows above the first that may be data.
func (t *Table) firstRow() int {
	if t.layout.NoHeader {
		return t.shape.header
	}
	return t.shape.header + 1
}

// isLiteral reports whether a cell is text even if it is a spelling of null.
func (t *Table) isLiteral(cells []string, column *Column) bool {
	return t.keepsText && column.Kind == Text && column.field < len(cells) && cells[column.field] != ""
}

func (t *Table) isNull(cells []string, field int) bool {
	return field >= len(cells) || isNull(cells[field]) || slices.Contains(t.nulls, cells[field])
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}
