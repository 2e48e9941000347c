package jinja

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// spec is how to write one value, from either of Python's format languages.
type spec struct {
	fill, align, sign, group string
	width, precision         int
	verb                     string
}

var (
	percentField = regexp.MustCompile(`(?s)%(?:\(([^)]*)\))?([-+ #0]*)(\d*)(?:\.(\d+))?(.?)`)
	braceField   = regexp.MustCompile(`\{\{|\}\}|\{([^{}!:]*)(?:!(.))?(?::([^{}]*))?\}`)
	braceSpec    = regexp.MustCompile(`^(?:(.)?([<>^=]))?([-+ ])?#?(0)?(\d*)([,_])?(?:\.(\d+))?([a-zA-Z%])?$`)
)

func atoi(digits string, fallback int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return min(n, MaxOutput+1)
	}
	return fallback
}

// substitute replaces each match of fields in pattern.
func (s *State) substitute(fields *regexp.Regexp, pattern string, replacement func(groups []string) string) string {
	size := 0
	return fields.ReplaceAllStringFunc(pattern, func(field string) string {
		if size > MaxOutput {
			s.Afford(size)
			return ""
		}
		written := replacement(fields.FindStringSubmatch(field))
		size += len(written)
		s.Spend(1 + len(written)/(8*bulk))
		return written
	})
}

// percent is pattern % operand.
func (s *State) percent(pattern string, operand Value) Value {
	args := []Value{operand}
	list, isList := operand.(*List)
	isTuple := isList && list.Kind == KindTuple
	if isTuple {
		args = list.Items
	}
	used := 0
	result := s.substitute(percentField, pattern, func(groups []string) string {
		key, flags, verb := groups[1], groups[2], groups[5]
		var v Value
		switch {
		case verb == "%":
			return "%"
		case key != "":
			v = s.Item(operand, key)
		case used < len(args):
			v = args[used]
			used++
		default:
			s.dependOn(s.UnknownIn(operand))
			v = s.Fail("The format has more fields than values")
		}
		return s.formatValue(s.percentValue(v, verb), percentSpec(flags, groups[3], groups[4], verb))
	})
	if isTuple && used < len(args) {
		return s.Fail("The format has fewer fields than values")
	}
	return result
}

func (s *State) percentValue(v Value, verb string) Value {
	switch f, isFloat := v.(float64); {
	case verb == "s":
		return s.Str(v)
	case verb == "r" || verb == "a":
		return s.Repr(v)
	case isFloat && (verb == "d" || verb == "i"):
		return int64(f)
	case is[*Decimal](v) && (verb == "d" || verb == "i"):
		return narrow(v.(*Decimal).value.BigInt())
	}
	return v
}

func percentSpec(flags, width, precision, verb string) spec {
	f := spec{align: ">", width: atoi(width, 0), precision: atoi(precision, -1), verb: verb}
	if strings.Contains(flags, "-") {
		f.align = "<"
	} else if strings.Contains(flags, "0") && verb != "s" {
		f.fill, f.align = "0", "="
	}
	if at := strings.IndexAny(flags, "+ "); at >= 0 {
		f.sign = flags[at : at+1]
	}
	return f
}

// Formatter is an Object with a language of its own for str.format, as a date has.
type Formatter interface{ Format(spec string) string }

// formatMethod is str.format.
func formatMethod(c *Call, pattern string) Value {
	next := 0
	return c.substitute(braceField, pattern, func(groups []string) string {
		if groups[0] == "{{" || groups[0] == "}}" {
			return groups[0][:1]
		}
		name, path, _ := strings.Cut(strings.NewReplacer("[", ".", "]", "").Replace(groups[1]), ".")
		position := atoi(name, -1)
		if name == "" {
			position = next
			next++
		}
		v := c.Need(position, cmp.Or(name, strconv.Itoa(position)))
		if path != "" {
			v = c.path(v, path)
		}
		if formatter, hasFormats := v.(Formatter); hasFormats && groups[2] == "" && groups[3] != "" {
			return formatter.Format(groups[3])
		}
		parts := braceSpec.FindStringSubmatch(groups[3])
		if parts == nil {
			return c.Str(c.dependOn(&Unknown{Reason: "the format '" + groups[3] + "' is not supported"}))
		}
		f := spec{parts[1], parts[2], strings.Trim(parts[3], "-"), parts[6], atoi(parts[5], 0), atoi(parts[7], -1), parts[8]}
		if parts[4] != "" && f.align == "" {
			f.fill, f.align = "0", "="
		}
		return c.formatValue(c.percentValue(v, groups[2]), f)
	})
}

func (s *State) formatValue(v Value, f spec) string {
	if !s.Afford(max(f.width, f.precision)) {
		return ""
	}
	_, isNumber := AsFloat(v)
	if _, isBool := v.(bool); !isNumber || isBool && f.verb == "" {
		if strings.Trim(f.verb, "sra") != "" && s.UnknownIn(v) == nil {
			s.Fail("The format '%s' needs a number, not %s", f.verb, TypeName(v))
		}
		written := s.Str(v)
		if f.precision >= 0 && utf8.RuneCountInString(written) > f.precision {
			written = string([]rune(written)[:f.precision])
		}
		return s.pad(written, f.fill, cmp.Or(f.align, "<"), f.width)
	}
	digits, negative := strings.CutPrefix(formatNumber(v, f), "-")
	if negative {
		f.sign = "-"
	}
	if f.group != "" {
		for at := len(digits) - len(strings.TrimLeft(digits, "0123456789")) - 3; at > 0; at -= 3 {
			digits = digits[:at] + f.group + digits[at:]
		}
	}
	if f.align == "=" {
		return f.sign + s.pad(digits, f.fill, ">", f.width-len(f.sign))
	}
	return s.pad(f.sign+digits, f.fill, cmp.Or(f.align, ">"), f.width)
}

func formatNumber(v Value, f spec) string {
	number, _ := AsFloat(v)
	precision := f.precision
	if precision < 0 {
		precision = 6
	}
	if d, isDecimal := v.(*Decimal); isDecimal && f.verb == "f" {
		return d.value.StringFixedBank(int32(precision))
	} else if isDecimal && f.verb == "" && f.precision < 0 {
		return d.Text(nil)
	}
	switch whole, isWhole := asBig(v); {
	case f.verb == "%":
		return strconv.FormatFloat(number*100, 'f', precision, 64) + "%"
	case strings.ContainsAny(f.verb, "eEfgG"):
		return strconv.FormatFloat(number, f.verb[0], precision, 64)
	case isWhole && f.verb == "c":
		return string(rune(whole.Int64()))
	case isWhole && f.verb == "X":
		return strings.ToUpper(whole.Text(16))
	case isWhole:
		return whole.Text(cmp.Or(map[string]int{"x": 16, "o": 8, "b": 2}[f.verb], 10))
	case f.precision >= 0:
		return strconv.FormatFloat(number, 'g', precision, 64)
	}
	return FormatFloat(number)
}

func (s *State) pad(v, fill, align string, width int) string {
	missing, fill := width-utf8.RuneCountInString(v), cmp.Or(fill, " ")
	before := missing
	switch align {
	case "<":
		before = 0
	case "^":
		before = missing / 2
	case "center":
		// str.center rounds the other way when the width is odd.
		before = missing/2 + missing&width&1
	}
	return s.repeat(fill, before) + v + s.repeat(fill, missing-before)
}
