package types

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Strings is how an engine reads a string literal as a value of another type.
type Strings struct {
	// Bad is what becomes of a string that is no such value.
	Bad BadStrings
	// TypedAreChecked says that DATE 'x' is an error even where a cast of the string is only doubted.
	TypedAreChecked bool
	// CastsFailOnRows says that a cast is an exception to RefusedAtOnce.
	CastsFailOnRows bool
	// OnlyInCasts says that a string beside another value may be compared as text.
	OnlyInCasts bool
	// WholeIntegers refuses '1.5' for an integer, and YearFirst '31/12/2024' for a date.
	WholeIntegers, YearFirst bool
	// LooseDates takes a month or a day that is out of range, and EmptyIsZero the empty string.
	LooseDates, EmptyIsZero bool
}

// BadStrings is what an engine does with a string that it can't convert.
type BadStrings uint8

// The ways. Doubted is for an engine that may give NULL, or whose manual does not say.
const (
	Ignored BadStrings = iota
	Doubted
	FailsOnRows
	RefusedAtOnce
)

// Misreads reports whether a string is certainly no value of a type. It knows only what is plainly wrong,
// since each engine reads many forms of its own.
func (s *System) Misreads(written string, to Type) bool {
	text := strings.ToLower(strings.TrimSpace(written))
	if s.Strings.Bad == Ignored || text == "" && s.Strings.EmptyIsZero || strings.Contains(text, `\`) {
		return false
	}
	switch kind := to.Kind(); {
	case to.Family() == Numeric:
		return !isNumber(text, kind.IsInteger() && s.Strings.WholeIntegers)
	case kind == Bool:
		return !isNumber(text, false) && !isTruthWord(text)
	case kind == Interval:
		return s.DateParts.lacksUnit(text)
	case kind == Time || kind == TimeTZ:
		return !hasDigit(text) && !isMomentWord(text)
	case to.Family() == Temporal:
		return s.Strings.misreadsDate(text)
	case kind == UUID:
		const hexDigits = 32
		return len(text) < hexDigits && !strings.Contains(text, "-")
	}
	return false
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func isNumber(text string, whole bool) bool {
	text = strings.TrimLeft(strings.NewReplacer("_", "", " ", "").Replace(text), "+-")
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0b") || strings.HasPrefix(text, "0o") {
		return true
	}
	if whole {
		return text != "" && strings.Trim(text, "0123456789") == ""
	}
	if hasDigit(text) {
		text = strings.TrimRight(text, "df") // Java's suffixes
	}
	_, err := strconv.ParseFloat(text, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}

func isTruthWord(text string) bool {
	words := []string{"true", "false", "yes", "no", "on", "off", "enabled", "disabled"}
	return text != "" && slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, text) })
}

func isMomentWord(text string) bool {
	words := []string{"epoch", "inf", "now", "today", "tomorrow", "yesterday", "allballs", "current"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

var (
	isoDate  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9]\d{3}-\d\d-\d\d\b`) })
	yearLast = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d{4}\b`) })
)

func (r *Strings) misreadsDate(text string) bool {
	if !hasDigit(text) {
		return !isMomentWord(text)
	}
	_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	if err == nil {
		return false
	}
	// Before Christ, other years are leap years.
	isOutOfRange := !r.LooseDates && isoDate().MatchString(text) && !strings.Contains(text, "bc")
	return isOutOfRange || r.YearFirst && yearLast().MatchString(text)
}
