package jinja

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func mapping(change func(string) string) *method {
	return on(func(_ *Call, v string) Value { return change(v) })
}

func allRunes(test func(rune) bool) *method {
	return on(func(_ *Call, v string) Value {
		return v != "" && !strings.ContainsFunc(v, func(r rune) bool { return !test(r) })
	})
}

func padding(align string) *method {
	return on(func(c *Call, v string) Value {
		return c.pad(v, c.Text(1, "fillchar", " "), align, c.Int(0, "width", 0))
	})
}

func stripping(trim func(string, func(rune) bool) string) *method {
	return on(func(c *Call, v string) Value {
		if chars, given := c.Arg(0, "chars", nil).(string); given {
			return trim(v, func(r rune) bool { return strings.ContainsRune(chars, r) })
		}
		return trim(v, unicode.IsSpace)
	})
}

// pattern is the first argument of a method that searches for it. With a hole in it, the answer is not known.
func (c *Call) pattern() string {
	wanted := c.Str(c.Need(0, "sub"))
	c.dependOn(c.holeIn(wanted))
	return wanted
}

// window applies the optional start and end that follow a search method's first argument.
func (c *Call) window(v string) (part string, offset int) {
	if len(c.Args) < 2 {
		return v, 0
	}
	offset, _ = c.bounds(utf8.RuneCountInString(v), c.Args[1], nil, 1)
	part, _ = c.Slice(v, c.Args[1], c.Arg(2, "", nil), nil).(string)
	return part, offset
}

func affix(has func(string, string) bool) *method {
	return on(func(c *Call, v string) Value {
		part, _ := c.window(v)
		if options, isList := c.Need(0, "prefix").(*List); isList {
			return slices.ContainsFunc(options.Items, func(option Value) bool { return has(part, c.Str(option)) })
		}
		return has(part, c.pattern())
	})
}

func finding(index func(string, string) int, must bool) *method {
	return on(func(c *Call, v string) Value {
		part, offset := c.window(v)
		if at := index(part, c.pattern()); at >= 0 {
			return int64(offset + utf8.RuneCountInString(part[:at]))
		} else if must {
			return c.Fail("%s is not in the string", Quote(c.pattern()))
		}
		return int64(-1)
	})
}

func makeStringMethods() methods {
	return methods{
		"lower": mapping(strings.ToLower), "casefold": mapping(strings.ToLower), "upper": mapping(strings.ToUpper),
		"capitalize": mapping(capitalize), "swapcase": mapping(swapCase), "title": mapping(titleAfterNonLetters),
		"encode": mapping(strings.Clone), "decode": mapping(strings.Clone),
		"strip": stripping(strings.TrimFunc), "lstrip": stripping(strings.TrimLeftFunc), "rstrip": stripping(strings.TrimRightFunc),
		"ljust": padding("<"), "rjust": padding(">"), "center": padding("center"),
		"startswith": affix(strings.HasPrefix), "endswith": affix(strings.HasSuffix),
		"find": finding(strings.Index, false), "rfind": finding(strings.LastIndex, false),
		"index": finding(strings.Index, true), "rindex": finding(strings.LastIndex, true),
		"isdigit": allRunes(unicode.IsDigit), "isdecimal": allRunes(unicode.IsDigit), "isnumeric": allRunes(unicode.IsNumber),
		"isalpha": allRunes(unicode.IsLetter), "isspace": allRunes(unicode.IsSpace), "isalnum": allRunes(isAlphanumeric),
		"islower":      on(func(_ *Call, v string) Value { return isLower(v) }),
		"isupper":      on(func(_ *Call, v string) Value { return isLower(swapCase(v)) }),
		"istitle":      on(func(_ *Call, v string) Value { return v == titleAfterNonLetters(v) && v != strings.ToLower(v) }),
		"isascii":      on(func(_ *Call, v string) Value { return isASCII(v) }),
		"isidentifier": on(func(_ *Call, v string) Value { return v != "" && nameLength(v) == len(v) }),
		"removeprefix": on(func(c *Call, v string) Value { return strings.TrimPrefix(v, c.pattern()) }),
		"removesuffix": on(func(c *Call, v string) Value { return strings.TrimSuffix(v, c.pattern()) }),
		"expandtabs":   on(expandTabs),
		"replace":      on(replace),
		"format":       lenient(on(formatMethod)),
		"join":         on(func(c *Call, v string) Value { return c.join(c.Items(c.Need(0, "iterable")), v) }),
		"split":        on(func(c *Call, v string) Value { return ListOf(c.split(v, c.Text(0, "sep", ""))) }),
		"rsplit":       on(splitFromRight),
		"splitlines":   on(splitLines),
		"count": on(func(c *Call, v string) Value {
			part, _ := c.window(v)
			return int64(strings.Count(part, c.pattern()))
		}),
		"zfill": on(func(c *Call, v string) Value {
			digits := strings.TrimLeft(v, "+-")
			return v[:len(v)-len(digits)] + c.pad(digits, "0", ">", c.Int(0, "width", 0)-len(v)+len(digits))
		}),
		"partition": on(func(c *Call, v string) Value {
			before, after, _ := strings.Cut(v, c.pattern())
			return NewTuple(before, v[len(before):len(v)-len(after)], after)
		}),
		"rpartition": on(func(c *Call, v string) Value {
			if at := strings.LastIndex(v, c.pattern()); at >= 0 {
				return NewTuple(v[:at], c.pattern(), v[at+len(c.pattern()):])
			}
			return NewTuple("", "", v)
		}),
	}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func isLower(v string) bool { return v == strings.ToLower(v) && v != strings.ToUpper(v) }

func swapCase(v string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, v)
}

// title writes the first rune, and each after a boundary, in upper case, and the rest in lower.
func title(v string, isBoundary func(rune) bool) string {
	starts := true
	return strings.Map(func(r rune) rune {
		changed := unicode.ToLower(r)
		if starts {
			changed = unicode.ToUpper(r)
		}
		starts = isBoundary(r)
		return changed
	}, v)
}

func capitalize(v string) string { return title(v, func(rune) bool { return false }) }

func titleAfterNonLetters(v string) string {
	return title(v, func(r rune) bool { return !unicode.IsLetter(r) })
}

func replace(c *Call, v string) Value {
	old, replacement := c.Str(c.Need(0, "old")), c.Str(c.Need(1, "new"))
	if c.dependOn(c.holeIn(old)); !c.Afford(len(v) + strings.Count(v, old)*len(replacement)) {
		return skipped
	}
	return strings.Replace(v, old, replacement, c.Int(2, "count", -1))
}

func expandTabs(c *Call, v string) Value {
	size, column := max(c.Int(0, "tabsize", 8), 1), 0
	pieces := c.cut(v, "\t")
	return c.joinEach(len(pieces), "", func(i int) string {
		if at := strings.LastIndexByte(pieces[i], '\n'); at >= 0 {
			column = -utf8.RuneCountInString(pieces[i][:at+1])
		}
		if column += utf8.RuneCountInString(pieces[i]); i == len(pieces)-1 {
			return pieces[i]
		}
		gap := size - column%size
		column += gap
		return pieces[i] + c.repeat(" ", gap)
	})
}

// cut is strings.Split within the limit on steps.
func (s *State) cut(v, separator string) []string {
	if !s.Spend(bulk * strings.Count(v, separator)) {
		return nil
	}
	return strings.Split(v, separator)
}

func (c *Call) split(v, separator string) (parts []string) {
	if !c.Spend(2 * len(v)) {
		return nil
	}
	limit := c.Int(1, "maxsplit", -1)
	if limit < 0 {
		limit = len(v)
	}
	if separator != "" {
		return strings.SplitN(v, separator, limit+1)
	}
	for {
		if v = strings.TrimLeftFunc(v, unicode.IsSpace); v == "" {
			return parts
		}
		end := strings.IndexFunc(v, unicode.IsSpace)
		if end < 0 || len(parts) == limit {
			end = len(v)
		}
		parts, v = append(parts, v[:end]), v[end:]
	}
}

func reversed(v string) string {
	runes := []rune(v)
	slices.Reverse(runes)
	return string(runes)
}

func splitFromRight(c *Call, v string) Value {
	parts := c.split(reversed(v), reversed(c.Text(0, "sep", "")))
	slices.Reverse(parts)
	for i := range parts {
		parts[i] = reversed(parts[i])
	}
	return ListOf(parts)
}

func splitLines(c *Call, v string) Value {
	lines := &List{}
	for line := range strings.Lines(v) {
		if !c.Spend(1) {
			break
		}
		if !c.Flag(0, "keepends", false) {
			line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		}
		lines.Items = append(lines.Items, line)
	}
	return lines
}
