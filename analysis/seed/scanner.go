package seed

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/text"
)

// scanner makes the first pass.
type scanner struct {
	*Table
	path    string
	config  project.Config
	dialect *dialect.Dialect
	in      *records
	// allowed are the readings that the config leaves, and marks the decimal marks that the file's numbers prove.
	allowed, marks reading
	// refusal is the severity of what we would not load.
	refusal diag.Severity
	// readsAnyISOTime takes for timestamps the spellings of ISO 8601 that dbt leaves as text.
	readsAnyISOTime bool

	header   []string
	surveys  []survey
	problems []diag.Diagnostic
	// The first row of delimiters alone, and the first that lacks cells.
	emptyRow, shortRow example
	// totalRow is set while the latest row is labelled as a total.
	totalRow     example
	totalHasGaps bool
}

func newScanner(resource *project.Resource, config project.Config, d *dialect.Dialect) *scanner {
	excluded := map[string]reading{".": decimalComma, ",": decimalPoint, "dmy": monthFirst, "mdy": dayFirst}
	return &scanner{
		Table: &Table{nulls: data.Strings(config.Own("null_values"))}, path: resource.Location.File, config: config, dialect: d, refusal: diag.Error,
		allowed: everyReading &^ excluded[data.String(config.Own("decimal_mark"))] &^ excluded[strings.ToLower(data.String(config.Own("date_order")))],
	}
}

func (s *scanner) report(severity diag.Severity, code diag.Code, span text.Span, message, help string) {
	s.problems = append(s.problems, diag.Errorf(code, text.Location{File: s.path, Span: span}, "%s", message).WithSeverity(severity).WithHelp(help))
}

func (s *scanner) reportAt(severity diag.Severity, at example, message, help string) {
	s.report(severity, diag.SeedFormat, at.span, fmt.Sprintf("Line %d: '%.60s' %s", at.line, at.value, message), help)
}

// refuse reports the current row.
func (s *scanner) refuse(code diag.Code, message, help string) {
	s.report(diag.Error, code, s.in.span(""), fmt.Sprintf("Line %d %s", s.in.line, message), help)
}

func (s *scanner) scan(file io.Reader, limit int64) {
	decoded, sample := decode(file)
	s.shape = findShape(sample, s.givenDelimiter(), !s.layout.NoHeader)
	if s.layout.needsRequoting() {
		decoded, sample = sampled(newRequoter(decoded, s.layout, s.shape.delimiter))
		s.shape = findShape(sample, s.shape.delimiter, !s.layout.NoHeader)
	}
	s.in = newRecords(decoded, s.shape.delimiter, s.shape.spaced)
	for n := 0; s.in.start <= limit; n++ {
		cells, err := s.in.next()
		if errors.Is(err, io.EOF) {
			s.finish()
			// dbt-duckdb loads with COPY, which takes the apostrophe for the quote of a file that has no other.
			if s.dialect.Dbt.CopiesSeeds && s.config.Bool("fast", true) && !bytes.ContainsRune(sample, '"') {
				s.nulls = append(s.nulls, "''")
			}
			return
		}
		if !s.isSound(err) || !s.readRecord(n, cells) {
			break
		}
	}
	s.finishEarly()
}

// readRecord reports whether the scan may go on. In a file with no header, the first record gives the width and is a row too.
func (s *scanner) readRecord(n int, cells []string) bool {
	if n == s.shape.header && !s.readHeader(cells) {
		return false
	}
	return n < s.firstRow() || s.readRow(cells)
}

func (s *scanner) givenDelimiter() rune {
	if s.layout.Delimiter != "" && !isDelimiter(s.layout.Delimiter) {
		return plainDelimiter
	}
	written := cmp.Or(s.layout.Delimiter, strings.Replace(s.config.String("delimiter"), `\t`, "\t", 1))
	if isDelimiter(written) {
		return []rune(written)[0]
	} else if written != "" {
		s.report(diag.Error, diag.BadValue, text.Span{}, fmt.Sprintf("The delimiter '%s' is not one character, other than a quote", written), "")
	}
	return 0
}

func (s *scanner) isSound(err error) bool {
	switch {
	case bytes.IndexByte(s.in.raw, 0) >= 0:
		s.report(diag.Error, diag.UnreadableFile, text.Span{}, "The file is binary, or UTF-16 with no byte order mark", "In a spreadsheet, save as CSV UTF-8.")
	case errors.Is(err, errRowTooLong):
		s.refuse(diag.LimitExceeded, "or the next "+err.Error(), "")
	case !utf8.Valid(s.in.raw):
		s.refuse(diag.UnreadableFile, "is not UTF-8", "Save the file as UTF-8; in a spreadsheet, as CSV UTF-8.")
	case errors.Is(err, csv.ErrQuote):
		s.refuse(diag.SeedFormat, "has a quoted value that is not closed where it should be", `End the value with a quote, and write each quote inside it twice: "a ""b"" c".`)
	case err != nil:
		s.report(diag.Error, diag.UnreadableFile, text.Span{}, "The file can't be read: "+err.Error(), "")
	default:
		return true
	}
	return false
}

func (s *scanner) readHeader(cells []string) bool {
	if !s.isWithinLimit(cells) {
		return false
	}
	if s.layout.NoHeader {
		cells = s.layout.header(len(cells))
	}
	s.header = slices.Clone(cells)
	if s.shape.title != "" {
		s.report(diag.Info, diag.SeedFormat, s.in.span(""), fmt.Sprintf("Line %d is the header, and '%.60s' above it is taken for a title", s.in.line, s.shape.title), "dbt needs the header on the first line.")
	}
	if s.shape.delimiter != ',' && s.config.String("delimiter") == "" {
		s.report(diag.Info, diag.SeedFormat, s.in.span(""), fmt.Sprintf("The values are separated by %q", s.shape.delimiter), "dbt needs that as the seed's delimiter config.")
	}
	if isTyped(cells[0]) {
		s.report(diag.Warning, diag.SeedFormat, s.in.span(""), fmt.Sprintf("Line %d is the header, but '%s' looks like a value", s.in.line, cells[0]), "Add a first line that names the columns.")
	}
	types := s.config.Map.Map("column_types")
	s.surveys = make([]survey, len(cells))
	var passed int32
	for field, cell := range cells {
		name := strings.TrimSpace(cell)
		column := s.headerColumn(field, name, &passed)
		if declared, found := declaredType(types, name); found {
			column.Kind, column.Type = Declared, declared
		}
		if column.Kind != Declared || column.Type != "" {
			s.surveys[field].possible = s.candidates(column.Type)
		}
		s.Columns = append(s.Columns, column)
	}
	return true
}

func (s *scanner) isWithinLimit(header []string) bool {
	if len(header) > MaxColumns {
		s.refuse(diag.LimitExceeded, fmt.Sprintf("has more than the limit of %d columns", MaxColumns), "")
	}
	return len(header) <= MaxColumns
}

// headerColumn finds a name in the header after the offset passed, and moves that on.
func (s *scanner) headerColumn(field int, name string, passed *int32) Column {
	span := s.in.spanAfter(*passed, name)
	if name != "" && span.Len() == len(name) {
		*passed = span.End
	}
	return Column{Name: name, field: field, Location: text.Location{File: s.path, Span: span}}
}

func (s *scanner) refuseLongRow(cells []string, width int) {
	s.refuse(diag.SeedFormat, fmt.Sprintf("has %d values, and the header has %d: '%.60s' is one too many", len(cells), width, cells[width]),
		fmt.Sprintf("Put quotes around a value that holds %q, and keep the header on the first line.", s.shape.delimiter))
}

func (s *scanner) reportEmpty() {
	s.report(diag.Warning, diag.EmptySeed, text.Span{}, "The seed is empty, so its columns are unknown", "Add a line that names the columns.")
}

// declaredType is "" for a type that can't be known offline.
func declaredType(types data.Map, name string) (string, bool) {
	if declared, found := types.Lookup(name); found {
		return data.String(declared), declared != nil
	}
	for _, entry := range types {
		if strings.EqualFold(entry.Key, name) {
			return data.String(entry.Value), entry.Value != nil
		}
	}
	return "", false
}

func (s *scanner) readRow(cells []string) bool {
	width := len(s.header)
	switch {
	case isBlank(cells):
		if len(cells) >= width {
			s.emptyRow.keepFirst(string(bytes.TrimSpace(s.in.raw)), s.in)
		}
		return true
	case len(cells) > width && !isBlank(cells[width:]):
		s.refuseLongRow(cells, width)
		return false
	case width > 1 && slices.Equal(cells, s.header):
		s.reportAt(s.refusal, example{cells[0], s.in.line, s.in.span("")}, "starts a second copy of the header", "Delete the line.")
		return false
	case len(cells) < width && !isBlank(s.header[len(cells):]):
		s.shortRow.keepFirst(string(bytes.TrimSpace(s.in.raw)), s.in)
	}
	if s.totalRow = (example{}); isTotalLabel(cells[0]) {
		s.totalRow.keepFirst(cells[0], s.in)
		s.totalHasGaps = filled(cells) < width
	}
	for field := range s.surveys {
		if s.isNull(cells, field) {
			s.surveys[field].nulls++
		} else {
			s.surveys[field].add(cells[field], s.in)
		}
	}
	return true
}

func isTotalLabel(cell string) bool {
	label := strings.TrimRight(cell, ": ")
	return strings.EqualFold(label, "total") || strings.EqualFold(label, "totals") || strings.EqualFold(label, "grand total")
}

func (s *scanner) finish() {
	if s.header == nil {
		s.reportEmpty()
		return
	}
	s.nameColumns()
	s.reportRows()
	for i := range s.surveys {
		if seen := &s.surveys[i]; seen.marked.seen() && seen.possible != anyNumber && !seen.hasDotsAlone() {
			s.marks |= seen.possible & anyNumber
		}
	}
	for i := range s.Columns {
		column := &s.Columns[i]
		if s.settle(column, &s.surveys[column.field]); column.Kind != Declared {
			column.Type = column.Kind.sqlType(s.dialect)
		}
	}
	if diag.HasErrors(s.problems) {
		// A line that is no row also spoils the types, which is no second finding.
		s.problems = slices.DeleteFunc(s.problems, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	}
}

// finishEarly gives the types that no later row could change.
func (s *scanner) finishEarly() {
	s.nameColumns()
	for i := range s.Columns {
		column := &s.Columns[i]
		if seen := &s.surveys[column.field]; column.Kind != Declared && (seen.possible == 0 || seen.misfit.seen() || seen.leadingZero.seen()) {
			s.settle(column, seen)
			column.Type = Text.sqlType(s.dialect)
		}
	}
}

// nameColumns drops the empty columns that spreadsheets add, and names the rest as dbt does where the header doesn't.
func (s *scanner) nameColumns() {
	s.Columns = slices.DeleteFunc(s.Columns, func(c Column) bool {
		return c.Name == "" && s.surveys[c.field].values == 0 && !s.surveys[c.field].placeholder.seen()
	})
	s.nameUniquely()
}

func (s *scanner) nameUniquely() {
	uses := map[string]int{}
	for i := range s.Columns {
		column := &s.Columns[i]
		written := column.Name
		if written == "" {
			column.Name = strings.Repeat(string(rune('a'+column.field%26)), column.field/26+1)
		}
		stem, key := column.Name, strings.ToLower(column.Name)
		for uses[strings.ToLower(column.Name)] > 0 {
			uses[key]++
			column.Name = fmt.Sprintf("%s_%d", stem, uses[key])
		}
		uses[strings.ToLower(column.Name)] = 1
		if column.Name != written {
			s.report(diag.Warning, diag.SeedFormat, column.Location.Span, fmt.Sprintf("Column %d has no name of its own, so it is called '%s'", column.field+1, column.Name), "Name it in the header.")
		}
	}
}

func (s *scanner) reportRows() {
	if s.shortRow.seen() {
		s.reportAt(s.refusal, s.shortRow, fmt.Sprintf("has fewer values than the header's %d", len(s.header)), "Add a delimiter for each missing value, or delete the line if it is no row.")
	}
	if s.totalRow.seen() && s.totalHasGaps {
		severity := diag.Warning
		if first := &s.surveys[0]; first.possible != 0 && first.values > 1 {
			severity = s.refusal // The label does not belong in a column of numbers or dates.
		}
		s.reportAt(severity, s.totalRow, "starts a row of totals, which would be loaded as data", "Delete the line. If it is data, write null in its empty cells.")
	}
	// A row of delimiters alone is data to dbt and padding to a spreadsheet. It is padding if the first column is a key.
	s.keepsEmptyRows = s.surveys[0].nulls > 0
	if s.emptyRow.seen() && s.keepsEmptyRows {
		s.reportAt(diag.Info, s.emptyRow, "is loaded as a row of nulls", "Delete the line if it is no row.")
	} else if s.emptyRow.seen() {
		s.reportAt(diag.Info, s.emptyRow, "is an empty row, and is left out", "Write null in a cell to load a row of nulls, as dbt would.")
	}
}
