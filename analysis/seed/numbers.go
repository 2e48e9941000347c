package seed

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// isPlainNumber reports whether s is a number as SQL writes it.
func isPlainNumber(s string) bool {
	mantissa, exponent, hasExponent := cutExponent(trimSign(s))
	whole, fraction, _ := strings.Cut(mantissa, ".")
	return isMantissa(whole, fraction) && (!hasExponent || isExponent(exponent) && len(trimSign(exponent)) <= 2)
}

func isMantissa(whole, fraction string) bool {
	return len(whole)+len(fraction) > 0 && allDigits(whole) && allDigits(fraction)
}

func isExponent(s string) bool { return trimSign(s) != "" && allDigits(trimSign(s)) }

func cutExponent(s string) (mantissa, exponent string, found bool) {
	for i := range len(s) {
		if s[i]|0x20 == 'e' {
			return s[:i], s[i+1:], true
		}
	}
	return s, "", false
}

func trimSign(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

// hasLeadingZero reports whether reading a plain number would lose a zero, as of 007.
func hasLeadingZero(number string) bool {
	digits := trimSign(number)
	return len(digits) > 1 && digits[0] == '0' && allDigits(digits[1:2])
}

// wholePart is a plain number without a fraction of zeros, and whether that is all of it.
func wholePart(number string) (string, bool) {
	whole, fraction, _ := strings.Cut(number, ".")
	if trimSign(whole) == "" {
		whole = "0"
	}
	return strings.TrimPrefix(whole, "+"), strings.Trim(fraction, "0") == "" && allDigits(trimSign(whole))
}

// placesOf counts the digits that a plain number has after its point once it is written with no exponent.
func placesOf(number string) int {
	mantissa, exponent, hasExponent := cutExponent(number)
	_, fraction, _ := strings.Cut(mantissa, ".")
	places := len(strings.TrimRight(fraction, "0"))
	if hasExponent {
		shift, _ := strconv.Atoi(exponent) // It is plain.
		places -= shift
	}
	return places
}

// formatted is a number as spreadsheets show it.
type formatted struct {
	// plain is the number as SQL writes it.
	plain string
	// unit is a currency sign or a percent sign.
	unit string
	// unusual marks a spelling that dbt takes for text: brackets for minus, spaces between thousands, wide digits.
	unusual bool
}

var (
	// formattedPattern has these groups: an opening bracket, a sign, a currency, a minus, the digits with their marks,
	// an exponent, a currency or a percent sign, a minus, and a closing bracket.
	formattedPattern = regexp.MustCompile(`^(\()?([-+\x{2212}])?(\p{Sc})?[ \x{a0}]?(-)?([\d.,'\x{2019} \x{a0}\x{202f}]*\d)([eE][-+]?\d\d?)?[ \x{a0}\x{202f}]?(\p{Sc}|%)?(-)?(\))?$`)
	// thousandsPattern has Indian grouping too.
	thousandsPattern = regexp.MustCompile(`^[1-9](\d{0,2}(_\d{3})+|\d?(_\d\d)+_\d{3})$`)
	ipv4Address      = regexp.MustCompile(`^((25[0-5]|2[0-4]\d|1?\d?\d)(\.|$)){4}$`)
)

// unformat reads a number whose decimal mark is given.
func unformat(s string, mark byte) (number formatted, valid bool) {
	if isPlainNumber(s) && (mark == '.' || !strings.Contains(s, ".")) {
		return formatted{plain: s}, true
	}
	if isPlainNumber(s) && !strings.ContainsAny(s, "eE") && len(s)-strings.IndexByte(s, '.') != len(".000") {
		return number, false // Its point could only part thousands, and three digits would follow.
	}
	narrow := width.Fold.String(s)
	parts := formattedPattern.FindStringSubmatch(narrow)
	if parts == nil || (parts[1] == "") != (parts[9] == "") {
		return number, false
	}
	whole, fraction, hasFraction := strings.Cut(parts[5], string(mark))
	var separator rune
	grouped := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || separator != 0 && r != separator {
			return r
		}
		separator = r
		return '_'
	}, whole)
	minuses := parts[1] + strings.Trim(parts[2], "+") + parts[4] + parts[8]
	if !allDigits(fraction) || separator != 0 && !thousandsPattern.MatchString(grouped) || len([]rune(minuses)) > 1 {
		return number, false
	}
	if number.plain = strings.ReplaceAll(grouped, "_", ""); hasFraction {
		number.plain += "." + fraction
	}
	if number.plain += parts[6]; minuses != "" {
		number.plain = "-" + number.plain
	}
	number.unit = parts[3] + parts[7]
	hasOddMinus := parts[1]+parts[8] != "" || parts[2] == "\u2212"
	hasOddSeparator := separator != 0 && separator != '.' && separator != ','
	number.unusual = narrow != s || hasOddMinus || hasOddSeparator
	return number, true
}

// isSerialDate reports whether a value could be a spreadsheet's count of days.
func isSerialDate(s string) bool {
	const digits = 5
	if len(s) < digits || !allDigits(s[:digits]) {
		return false
	}
	fraction := s[digits:]
	return fraction == "" || len(fraction) > 1 && (fraction[0] == '.' || fraction[0] == ',') && allDigits(fraction[1:])
}
