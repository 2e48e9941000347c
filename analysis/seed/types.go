package seed

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/sql/dialect"
)

// Kind is what a column's cells are.
type Kind uint8

// The kinds. A column with a declared type is Declared: its cells are for the engine to cast.
const (
	Text Kind = iota
	Integer
	BigInteger
	// HugeInteger has up to 38 digits.
	HugeInteger
	Float
	Boolean
	Date
	Timestamp
	Declared
)

type typeNames [Declared]string

var standardTypes = typeNames{"text", "integer", "bigint", "decimal(38,0)", "float8", "boolean", "date", "timestamp"}

func (k Kind) sqlType(d *dialect.Dialect) string {
	own := d.Dbt.SeedTypes
	names := typeNames{own.Text, own.Integer, own.BigInteger, own.HugeInteger, own.Float, own.Boolean, own.Date, own.Timestamp}
	return cmp.Or(names[k], standardTypes[k])
}

var (
	// specialNumber is what only some engines take for a number.
	specialNumber = regexp.MustCompile(`(?i)^([-+]?inf(inity)?|nan|0x\w+|true|false|[\d.]+e[-+]?\d+)$`)
	dateName      = regexp.MustCompile(`(?i)(^|[_ ])(date|at|on)$`)
)

// candidates are the readings worth trying for a column with a declared type, or with none.
func (s *scanner) candidates(declared string) reading {
	switch parsed := s.dialect.Types.Parse(declared); {
	case declared == "":
		return s.allowed
	case parsed.IsNumber():
		return s.allowed & anyNumber
	case parsed.HasDate():
		return s.allowed & (dbtTimes | anyDate)
	}
	return 0
}

// settle gives a column the type that dbt would, and the reading that its author meant, or says why that is unclear.
func (s *scanner) settle(column *Column, seen *survey) {
	switch {
	case column.Kind == Declared:
		s.settleDeclared(column, seen)
	case seen.values == 0 && !seen.placeholder.seen():
		column.Kind, column.Empty = Integer, true // As in dbt, where it is the first type tried.
	case seen.possible == 0 || seen.values == 0 || seen.misfit.seen() && seen.values < minToStandOut:
	case seen.hasDotsAlone() && (!seen.notAddress || !s.hasDecimalCommas()):
		// Such as 192.168.100.200 and 1.200.300 are numbers only where something else shows that dots part thousands.
		if seen.notAddress && s.shape.delimiter != ',' {
			s.keepText(column, seen.marked, "may be a number with thousands separators", sayDecimalMark)
		}
	case seen.misfit.seen():
		s.keepText(column, seen.misfit, "is the only value of its kind", "Correct it, or declare the column as text in column_types.")
	case seen.placeholder.seen():
		s.keepText(column, seen.placeholder, "stands among values of another type", "Leave the cell empty if it means no value, or declare the column as text in column_types.")
	case seen.possible&anyNumber != 0:
		s.settleNumber(column, seen)
	case seen.possible == boolean:
		column.Kind, column.reading = Boolean, boolean
	case seen.possible&isoDate != 0:
		column.Kind, column.reading = Date, isoDate
	case seen.possible&dbtTimes != 0:
		column.Kind, column.reading = Timestamp, seen.possible&dbtTimes
	case seen.spelledDate.seen():
		s.keepText(column, seen.spelledDate, "is a date that is not written as 2024-12-31", "Declare the column as a date or timestamp in column_types to have it converted, or as text to keep it.")
	case s.readsAnyISOTime:
		column.Kind, column.reading = Timestamp, dayFirst // The year comes first, so either order reads it.
	}
}

// hasDecimalCommas reports whether the config, or a number of the file, says that the comma is the decimal mark.
func (s *scanner) hasDecimalCommas() bool {
	return s.marks == decimalComma || s.allowed&anyNumber == decimalComma
}

// minToStandOut is how many values a column needs for a single one of another type to look like a slip.
const minToStandOut = 4

func (s *scanner) keepText(column *Column, at example, why, help string) {
	s.reportAt(diag.Warning, at, fmt.Sprintf("%s, so the column '%s' is text", why, column.Name), help)
}

func (s *scanner) settleNumber(column *Column, seen *survey) {
	if seen.leadingZero.seen() {
		s.keepText(column, seen.leadingZero, "would lose its leading zero as a number", "Declare the column's type in column_types; dbt would read it as a number.")
		return
	}
	if seen.unusual.seen() {
		s.keepText(column, seen.unusual, "is not a plain number", "Declare the column as a number in column_types to have it converted, or as text to keep it.")
		return
	}
	if !seen.notSerial && dateName.MatchString(column.Name) {
		s.reportAt(diag.Warning, seen.serial, fmt.Sprintf("looks like a spreadsheet's count of days, and the column '%s' is a number", column.Name),
			"Format the cells as dates such as 2024-12-31, or declare the column as a number in column_types.")
	}
	column.reading = s.decimalMark(column, seen)
	size := seen.sizes[column.reading/decimalComma]
	switch {
	case size.fraction:
		column.Kind, column.Places = Float, size.places
	case size.digits > maxDigits:
		column.reading = 0
	case size.over64Bits:
		column.Kind = HugeInteger
	case size.over32Bits:
		column.Kind = BigInteger
	default:
		column.Kind = Integer
	}
}

const maxDigits = 38

const sayDecimalMark = "Set decimal_mark to '.' or ',' (for a dbt seed, under meta), or declare the column as text in column_types."

// decimalMark decides between 1,234.5 and 1.234,5.
func (s *scanner) decimalMark(column *Column, seen *survey) reading {
	if seen.percent.seen() {
		s.reportAt(diag.Warning, seen.percent, "is read without its percent sign, and is not divided by 100", "Write plain numbers, or declare the column as text in column_types.")
	}
	mark, told := seen.possible&anyNumber, s.allowed&anyNumber != anyNumber
	switch hasComma := strings.Contains(seen.marked.value, ","); {
	case told || mark == decimalPoint:
		return mark
	case mark == decimalComma && s.shape.delimiter == ',':
		s.reportAt(diag.Warning, seen.marked, "is read with a decimal comma, which dbt would drop", sayDecimalMark)
		return mark
	case mark == decimalComma:
		return mark
	case !seen.marked.seen():
	case s.marks == decimalPoint || s.marks == decimalComma:
		return s.marks
	case hasComma && s.shape.delimiter == ',':
		s.reportAt(diag.Warning, seen.marked, "is read with a thousands separator, as dbt reads it", sayDecimalMark)
	case hasComma || s.shape.delimiter == ';':
		s.reportAt(s.refusal, seen.marked, fmt.Sprintf("in the column '%s' may have a decimal mark or a thousands separator", column.Name), sayDecimalMark)
	}
	return decimalPoint
}

func (s *scanner) settleDeclared(column *Column, seen *survey) {
	if s.dialect.Types.Parse(column.Type).IsNumber() {
		if stray := cmp.Or(seen.misfit, seen.placeholder); stray.seen() && !specialNumber.MatchString(stray.value) {
			s.reportAt(diag.Warning, stray, fmt.Sprintf("is not a number, and the column '%s' is declared as %s", column.Name, column.Type), "Correct the value, or leave the cell empty.")
		}
		if seen.possible != 0 {
			column.reading = s.decimalMark(column, seen)
		}
		return
	}
	switch stray := seen.misfit.value; {
	case !startsLikeISO(stray) && (datePattern.MatchString(stray) || isSerialDate(stray)):
		// An engine would guess, row by row.
		s.reportAt(s.refusal, seen.misfit, fmt.Sprintf("in the column '%s' can't be read as a date with certainty", column.Name), "Write dates as 2024-12-31, with the whole year.")
	case seen.possible == anyDate && seen.twoDates.seen():
		s.reportAt(s.refusal, seen.twoDates, fmt.Sprintf("in the column '%s' may have the day or the month first", column.Name),
			"Set date_order to dmy or mdy (for a dbt seed, under meta), or write dates as 2024-12-31.")
	case seen.spelledDate.seen() && seen.possible&dayFirst != 0:
		column.reading = dayFirst
	case seen.spelledDate.seen() && seen.possible&monthFirst != 0:
		column.reading = monthFirst
	}
}

// canonical writes a value that is not null as every engine reads it. It reports false if the value doesn't fit.
func (c *Column) canonical(cell string) (string, bool) {
	if c.reading == 0 {
		return cell, true
	}
	value := strings.TrimSpace(cell)
	switch {
	case c.reading == boolean:
		return strings.ToLower(value), readings(value, boolean) != 0
	case c.reading&anyNumber != 0:
		number, valid := unformat(value, c.reading.mark())
		if !valid {
			return cell, c.Kind == Declared
		}
		if c.Kind == Float || c.Kind == Declared {
			return number.plain, true
		}
		return wholePart(number.plain)
	}
	moment, valid := parseTime(value, c.reading)
	switch {
	case valid && c.reading == spacedTime && len(value) == len(time.DateTime) && !strings.Contains(value, "  "):
		return value, true // It is canonical already, and formatting is slow.
	case c.Kind == Declared && (!valid || startsLikeISO(value)):
		return cell, true
	case c.Kind == Date, strings.EqualFold(c.Type, "date"):
		return moment.Format(time.DateOnly), valid
	}
	return moment.Format("2006-01-02 15:04:05.999999"), valid
}
