package seed

import (
	"strconv"
	"strings"
	"unicode"

	"runnel/analysis/text"
)

// reading is a set of ways to read a value. A column keeps those that fit all of its values.
type reading uint8

const (
	decimalPoint reading = 1 << iota
	decimalComma
	boolean
	// These three are the dates and times that dbt infers.
	isoDate
	spacedTime
	isoTime
	// These two take any spelling, and differ only for such as 01/02/2024.
	dayFirst
	monthFirst

	anyNumber    = decimalPoint | decimalComma
	anyDate      = dayFirst | monthFirst
	dbtTimes     = isoDate | spacedTime | isoTime
	everyReading = anyNumber | boolean | dbtTimes | anyDate
)

// readings returns those of some that fit a trimmed value.
func readings(value string, some reading) (fit reading) {
	if some&boolean != 0 && (strings.EqualFold(value, "true") || strings.EqualFold(value, "false")) {
		return boolean
	}
	if len(value) > maxTypedLength || !strings.ContainsFunc(value, unicode.IsDigit) {
		return 0
	}
	if some&anyNumber != 0 && !startsLikeISO(value) {
		if allDigits(value) {
			return some & anyNumber
		}
		for _, as := range [...]reading{decimalPoint, decimalComma} {
			if some&as != 0 {
				if _, valid := unformat(value, as.mark()); valid {
					fit |= as
				}
			}
		}
		if fit != 0 {
			return fit
		}
	}
	for _, as := range [...]reading{isoDate, spacedTime, isoTime, dayFirst, monthFirst} {
		if some&as == 0 || as&dbtTimes != 0 && !startsLikeISO(value) {
			continue
		}
		if _, valid := parseTime(value, as); valid && as&dbtTimes != 0 {
			return as | some&anyDate
		} else if valid {
			fit |= as
		}
	}
	return fit
}

// maxTypedLength is past any number or date, and spares long text the patterns.
const maxTypedLength = 100

func (r reading) mark() byte {
	if r == decimalComma {
		return ','
	}
	return '.'
}

func isNull(cell string) bool {
	cell = strings.TrimSpace(cell)
	return cell == "" || len(cell) == len("null") && strings.EqualFold(cell, "null")
}

// isPlaceholder reports whether a value is one that people and spreadsheets write for a missing one.
func isPlaceholder(value string) bool {
	switch strings.ToLower(value) {
	case "n/a", "na", "#n/a", "nan", "none", "-", `\n`, "#value!", "#div/0!", "#ref!":
		return true
	}
	return false
}

// example is a value that a message can point at.
type example struct {
	value string
	line  int
	span  text.Span
}

func (e *example) seen() bool { return e.line > 0 }

func (e *example) keepFirst(value string, in *records) {
	if !e.seen() {
		*e = example{strings.Clone(value), in.line, in.span(value)}
	}
}

// survey is what a column's values have shown so far.
type survey struct {
	possible      reading
	values, nulls int
	// sizes are kept for a decimal point and for a decimal comma.
	sizes [2]size
	units map[string]bool
	// Examples of: a zero that a number would lose; a value for "missing"; a comma or point that may be either mark;
	// a number that dbt takes for text; one with a percent sign; a date that is not ISO; one that has two readings.
	leadingZero, placeholder, marked, unusual, percent, spelledDate, twoDates example
	// serial is the first value, and notSerial says that some value is no spreadsheet's count of days.
	serial    example
	notSerial bool
	// notDotted says that some number has a comma or a unit, and notAddress that some is no IPv4 address.
	notDotted, notAddress bool
	// misfit is the first value that had none of the possible readings. A second one leaves none possible.
	misfit example
}

// size is the narrowest kind that holds a column's numbers.
type size struct {
	fraction, over32Bits, over64Bits bool
	digits, places                   int
}

func (s *survey) add(cell string, in *records) {
	if s.possible == 0 {
		s.values++
		return
	}
	value := strings.TrimSpace(cell)
	fit := readings(value, s.possible)
	if fit == 0 && isPlaceholder(value) {
		s.placeholder.keepFirst(value, in)
		return
	}
	s.values++
	if fit == 0 && !s.misfit.seen() {
		s.misfit.keepFirst(value, in)
		return
	}
	s.possible = fit
	switch {
	case fit&anyNumber != 0:
		s.addNumber(value, in)
	case fit&anyDate != 0 && !startsLikeISO(value):
		s.spelledDate.keepFirst(value, in)
		if fit == anyDate && !s.twoDates.seen() {
			one, _ := parseTime(value, dayFirst)
			if other, _ := parseTime(value, monthFirst); !one.Equal(other) {
				s.twoDates.keepFirst(value, in)
			}
		}
	}
}

// hasDotsAlone reports whether the values are numbers only if their dots part thousands, and none shows that they do.
func (s *survey) hasDotsAlone() bool { return s.possible == decimalComma && !s.notDotted }

func (s *survey) addNumber(value string, in *records) {
	var number formatted
	isDigits := allDigits(value)
	for i, as := range [...]reading{decimalPoint, decimalComma} {
		if s.possible&as != 0 {
			if number.plain = value; !isDigits {
				number, _ = unformat(value, as.mark())
			}
			s.sizes[i].add(number.plain)
		}
	}
	if s.notSerial = s.notSerial || !isSerialDate(value); !s.notSerial {
		s.serial.keepFirst(value, in)
	}
	s.notDotted = s.notDotted || number.unit != "" || strings.Contains(value, ",")
	s.notAddress = s.notAddress || strings.Count(value, ".") < 3 || !ipv4Address.MatchString(value)
	if hasLeadingZero(number.plain) {
		s.leadingZero.keepFirst(value, in)
	}
	if !s.marked.seen() && strings.ContainsAny(value, ".,") {
		s.marked.keepFirst(value, in)
	}
	if number.unit != "" && !s.units[number.unit] {
		if s.units == nil {
			s.units = map[string]bool{}
		}
		s.units[strings.Clone(number.unit)] = true
	}
	if number.unit == "%" {
		s.percent.keepFirst(value, in)
	}
	if number.unusual || len(s.units) > 1 {
		s.unusual.keepFirst(value, in)
	}
}

func (s *size) add(number string) {
	whole, isWhole := wholePart(number)
	s.fraction = s.fraction || !isWhole
	if !isWhole {
		s.places = max(s.places, placesOf(number))
	}
	if digits := len(trimSign(whole)); isWhole && digits > 9 {
		value, err := strconv.ParseInt(whole, 10, 64)
		s.over32Bits = s.over32Bits || err != nil || value != int64(int32(value))
		s.over64Bits = s.over64Bits || err != nil
		s.digits = max(s.digits, digits)
	}
}
