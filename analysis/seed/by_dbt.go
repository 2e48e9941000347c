package seed

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

// InspectAsDbt is Inspect for a warehouse on which dbt loads the seeds. dbt takes a file as it stands: the first line is
// the header, the delimiter is the configured one, a short row is filled with nulls, and 007 is a number.
func InspectAsDbt(
	file io.Reader, resource *project.Resource, config project.Config, d *dialect.Dialect,
) (columns []project.Column, closed bool, problems []diag.Diagnostic) {
	s := &dbtScanner{scanner: newScanner(resource, config, d)}
	whole := s.read(file)
	for i := range s.Columns {
		column := &s.Columns[i]
		kind, known := s.values[i].kind(whole)
		if column.Kind != Declared && known {
			column.Type = kind.sqlType(d)
			s.reportLostZero(column, kind, &s.values[i])
		}
	}
	return s.inspected()
}

type dbtScanner struct {
	*scanner
	// values is parallel to Columns.
	values []dbtValues
}

// read reports whether it reached the end of the file.
func (s *dbtScanner) read(file io.Reader) (whole bool) {
	decoded, sample := decode(file)
	given := s.givenDelimiter()
	s.shape = shape{delimiter: ','}
	if given != 0 {
		s.shape.delimiter = given
	}
	s.in = newRecords(decoded, s.shape.delimiter, false)
	for s.in.start <= MaxInspected {
		cells, err := s.in.next()
		switch {
		case errors.Is(err, io.EOF) && s.Columns == nil:
			s.reportEmpty()
			return true
		case errors.Is(err, io.EOF):
			return true
		case errors.Is(err, csv.ErrQuote) && s.Columns != nil:
			s.report(diag.Warning, diag.SeedFormat, s.in.span(""), fmt.Sprintf("Line %d has a quote out of place, which dbt may misread", s.in.line),
				"End the value with a quote, and write each quote inside it twice.")
			return false
		case !s.isSound(err):
			return false
		case s.Columns == nil:
			if !s.readHeader(cells, findShape(sample, given, true)) {
				return false
			}
		case !s.readRow(cells):
			return false
		}
	}
	return false
}

// readHeader warns if the file seems laid out otherwise than dbt takes it to be.
func (s *dbtScanner) readHeader(cells []string, meant shape) bool {
	if !s.isWithinLimit(cells) {
		return false
	}
	if meant.delimiter != s.shape.delimiter {
		s.report(diag.Warning, diag.SeedFormat, s.in.span(""), fmt.Sprintf("The values seem separated by %q, which dbt does not notice", meant.delimiter),
			"Set the seed's delimiter config.")
	}
	declared := s.config.Map.Map("column_types")
	var passed int32
	for field, name := range cells {
		column := s.headerColumn(field, name, &passed)
		// Unlike Runnel, dbt matches a declared column by its exact name.
		if written := declared.Get(name); written != nil {
			column.Kind, column.Type = Declared, data.String(written)
		}
		s.Columns = append(s.Columns, column)
	}
	s.values = make([]dbtValues, len(cells))
	s.nameUniquely()
	return true
}

func (s *dbtScanner) readRow(cells []string) bool {
	width := len(s.Columns)
	if len(cells) > width {
		s.refuseLongRow(cells, width)
		return false
	}
	if len(cells) < width && !isBlank(cells) && !s.shortRow.seen() {
		s.shortRow.keepFirst(strings.TrimSpace(string(s.in.raw)), s.in)
		s.reportAt(diag.Warning, s.shortRow, fmt.Sprintf("has fewer values than the header's %d, so dbt fills it with nulls", width),
			"Add a delimiter for each missing value, or delete the line if it is no row.")
	}
	for i, cell := range cells {
		if !isNull(cell) {
			s.values[i].add(strings.TrimSpace(cell), s.in)
		}
	}
	return true
}

func (s *dbtScanner) reportLostZero(column *Column, kind Kind, values *dbtValues) {
	if (kind == Integer || kind == Float) && values.leadingZero.seen() {
		s.reportAt(diag.Warning, values.leadingZero, fmt.Sprintf("loses its leading zero, as dbt makes the column '%s' a number", column.Name),
			"Declare the column's type in column_types.")
	}
}

// dbtValues is what the values of a column have shown, by the rules of dbt's CSV library.
type dbtValues struct {
	// excluded are the readings that some value does not have.
	excluded    reading
	fraction    bool
	leadingZero example
}

const (
	dbtReadings     = decimalPoint | boolean | dbtTimes
	currencySymbols = "؋$ƒ៛¥₡₱£€¢﷼₪₩₭₮₦฿₤₫"
)

func (v *dbtValues) add(value string, in *records) {
	if v.excluded == dbtReadings {
		return
	}
	fits := readings(value, (boolean|dbtTimes)&^v.excluded)
	if v.excluded&decimalPoint == 0 && v.addNumber(value, in) {
		fits |= decimalPoint
	}
	v.excluded |= dbtReadings &^ fits
}

// addNumber reports whether a value is a number once its percent sign, its currency and its commas are gone.
func (v *dbtValues) addNumber(value string, in *records) bool {
	bare := strings.Trim(strings.TrimPrefix(strings.Trim(value, "%"), "-"), currencySymbols)
	bare = trimSign(strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(bare, ",", ""), "_", "")))
	mantissa, exponent, hasExponent := cutExponent(bare)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if !isMantissa(whole, fraction) {
		return types.HasWord("inf infinity nan snan", bare) // Python's Decimal reads these too.
	}
	if hasExponent && !isExponent(exponent) {
		return false
	}
	v.fraction = v.fraction || placesOf(bare) > 0
	if len(whole) > 1 && whole[0] == '0' {
		v.leadingZero.keepFirst(value, in)
	}
	return true
}

// kind is the first that fits every value. Of a file that was not read to its end, only text is sure to stay so.
func (v *dbtValues) kind(whole bool) (kind Kind, known bool) {
	switch fitting := dbtReadings &^ v.excluded; {
	case fitting == 0:
		return Text, true
	case fitting&decimalPoint != 0 && v.fraction:
		return Float, whole
	case fitting&decimalPoint != 0:
		return Integer, whole
	case fitting&isoDate != 0:
		return Date, whole
	case fitting&dbtTimes != 0:
		return Timestamp, whole
	}
	return Boolean, whole
}
