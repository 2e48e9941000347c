package jinja

import (
	"fmt"
	"html"
	"maps"
	"math"
	"math/big"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"runnel/analysis/diag"
)

// FilterNames lists what can follow "|", in order.
func FilterNames() []string { return slices.Sorted(maps.Keys(filters)) }

// TestNames lists what can follow "is", in order.
func TestNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(tests)), func(name string) bool { return nameLength(name) == 0 })
}

// apply runs a filter or a test on v with the call's arguments.
func (c *Call) apply(name string, isTest bool, v Value) Value {
	table, kind := filters, "filter"
	if isTest {
		table, kind = tests, "test"
	}
	if found := table[name]; found != nil {
		return found.invoke(c, v)
	}
	place, _ := c.Place(name)
	return c.Raise(diag.Errorf(diag.JinjaError, c.Site(), "Unknown %s '%s'", kind, name).Suggest(name, place, maps.Keys(table)))
}

// textual makes a filter from a string method, by turning its input into text first.
func textual(m *method) *method {
	return anyValue(func(c *Call, v Value) Value { return m.invoke(c, c.Str(v)) })
}

// anyValue makes a filter or a test. Unlike a method, it takes a receiver of any type, None included.
func anyValue(run func(c *Call, v Value) Value) *method { return &method{run: run} }

var (
	escapeHTML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;", "'", "&#39;").Replace
	escapeJSON = strings.NewReplacer("&", `\u0026`, "<", `\u003c`, ">", `\u003e`, "'", `\u0027`).Replace
	markup     = regexp.MustCompile(`(?s)<!--.*?-->|<[^>]*>`)
)

func makeFilters() methods {
	same := lenient(anyValue(func(_ *Call, v Value) Value { return v }))
	escape, fallback := textual(mapping(escapeHTML)), lenient(anyValue(defaultFilter))
	return methods{
		"lower": textual(stringMethods["lower"]), "upper": textual(stringMethods["upper"]),
		"capitalize": textual(stringMethods["capitalize"]), "trim": textual(stringMethods["strip"]),
		"replace": textual(stringMethods["replace"]), "indent": textual(on(indent)),
		"truncate": textual(on(truncate)), "wordwrap": textual(on(wordWrap)),
		"escape": escape, "e": escape, "forceescape": escape, "default": fallback, "d": fallback,
		// dbt's markers change a value only in YAML, where the renderer sees them in the tree.
		"as_text": same, "as_bool": same, "as_number": same, "as_native": same,
		"int": anyValue(toInt), "float": anyValue(toFloat), "round": anyValue(round),
		"urlencode": anyValue(urlEncode), "xmlattr": anyValue(xmlAttributes), "filesizeformat": anyValue(fileSize),
		"string": anyValue(func(c *Call, v Value) Value { return c.Str(v) }),
		"safe":   anyValue(func(c *Call, v Value) Value { return c.Str(v) }),
		"pprint": anyValue(func(c *Call, v Value) Value { return c.Repr(v) }),
		"urlize": anyValue(func(*Call, Value) Value { return &Unknown{Reason: "the filter 'urlize' is not supported"} }),
		"center": textual(on(func(c *Call, v string) Value { return c.pad(v, " ", "center", c.Int(0, "width", 80)) })),
		"title": textual(mapping(func(v string) string {
			return title(v, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("-({[<", r) })
		})),
		"striptags": textual(mapping(func(v string) string {
			return html.UnescapeString(strings.Join(strings.Fields(markup.ReplaceAllString(v, "")), " "))
		})),
		"wordcount": textual(on(func(_ *Call, v string) Value {
			return int64(len(strings.FieldsFunc(v, func(r rune) bool { return r != '_' && !isAlphanumeric(r) })))
		})),
		"format": lenient(anyValue(func(c *Call, v Value) Value {
			if c.dependOn(c.UnknownIn(v)); len(c.Kwargs) > 0 {
				return c.percent(c.Str(v), c.KwargDict())
			}
			return c.percent(c.Str(v), NewTuple(c.Args...))
		})),
		"tojson":  anyValue(func(c *Call, v Value) Value { return escapeJSON(c.JSON(v, true, c.Int(0, "indent", -1))) }),
		"is_list": anyValue(func(_ *Call, v Value) Value { return TypeName(v) == "list" }),
		"abs": anyValue(func(c *Call, v Value) Value {
			var zero Value = int64(0)
			if _, isObject := v.(Operand); isObject {
				zero = c.Operate("-", v, v)
			}
			if c.Compare(v, zero) < 0 {
				return c.unary("-", v)
			}
			return v
		}),
		"attr": anyValue(func(c *Call, v Value) Value {
			name := c.Str(c.Need(0, "name"))
			if attribute, found := c.attribute(v, name); found {
				return attribute
			}
			return &Undefined{Name: name, Owner: v, IsAttr: true}
		}),
	}
}

func defaultFilter(c *Call, v Value) Value {
	if _, isUndefined := v.(*Undefined); isUndefined || c.Flag(1, "boolean", false) && !c.Truth(v) {
		return c.Arg(0, "default_value", "")
	}
	return v
}

func indent(c *Call, v string) Value {
	margin, isString := c.Arg(0, "width", nil).(string)
	if !isString {
		margin = c.repeat(" ", c.Int(0, "width", 4))
	}
	first, blank := c.Flag(1, "first", false), c.Flag(2, "blank", false)
	lines := c.cut(v, "\n")
	return c.joinEach(len(lines), "\n", func(i int) string {
		if i == 0 && first || i > 0 && (blank || lines[i] != "") {
			return margin + lines[i]
		}
		return lines[i]
	})
}

func truncate(c *Call, v string) Value {
	length, end, runes := max(c.Int(0, "length", 255), 0), c.Text(2, "end", "..."), []rune(v)
	if len(runes) <= length+max(c.Int(3, "leeway", 5), 0) {
		return v
	}
	kept := string(runes[:max(length-utf8.RuneCountInString(end), 0)])
	if at := strings.LastIndexByte(kept, ' '); at >= 0 && !c.Flag(1, "killwords", false) {
		kept = kept[:at]
	}
	return kept + end
}

func wordWrap(c *Call, v string) Value {
	width, breaksWords := max(c.Int(0, "width", 79), 1), c.Flag(1, "break_long_words", true)
	if !c.Spend(keptSteps * len(v)) {
		return skipped
	}
	var lines []Value
	for paragraph := range strings.Lines(v) {
		var line []rune
		for word := range strings.FieldsSeq(paragraph) {
			runes := []rune(word)
			long := breaksWords && len(runes) > width
			if len(line) > 0 && len(line)+1+len(runes) > width && (!long || len(line)+1 >= width) {
				lines, line = append(lines, string(line)), nil
			} else if len(line) > 0 {
				line = append(line, ' ')
			}
			for line = append(line, runes...); long && len(line) > width; line = line[width:] {
				lines = append(lines, string(line[:width]))
			}
		}
		lines = append(lines, string(line))
	}
	return c.join(lines, c.Text(2, "wrapstring", "\n"))
}

func parseFloat(v Value) (float64, bool) {
	if written, isString := v.(string); isString {
		f, err := strconv.ParseFloat(strings.TrimSpace(written), 64)
		return f, err == nil && !strings.ContainsAny(written, "xX")
	}
	return AsFloat(v)
}

func toFloat(c *Call, v Value) Value {
	if f, ok := parseFloat(v); ok {
		return f
	}
	return c.Arg(0, "default", 0.0)
}

func toInt(c *Call, v Value) Value {
	if n, isWhole := asBig(v); isWhole {
		return narrow(n)
	}
	if d, isDecimal := v.(*Decimal); isDecimal {
		return narrow(d.value.BigInt())
	}
	if written, isString := v.(string); isString && len(written) < maxIntegerBits/4 {
		base := max(2, min(c.Int(1, "base", 10), 36))
		digits := strings.TrimPrefix(strings.TrimSpace(written), map[int]string{2: "0b", 8: "0o", 16: "0x"}[base])
		if n, ok := new(big.Int).SetString(strings.ReplaceAll(digits, "_", ""), base); ok {
			return narrow(n)
		}
	}
	if f, ok := parseFloat(v); ok && !math.IsNaN(f) && !math.IsInf(f, 0) {
		n, _ := big.NewFloat(f).Int(nil)
		return narrow(n)
	}
	return c.Arg(0, "default", int64(0))
}

func round(c *Call, v Value) Value {
	f, isNumber := AsFloat(v)
	if !isNumber {
		return c.Fail("A value of type %s can't be rounded", TypeName(v))
	}
	digits := min(c.Int(0, "precision", 0), 300)
	if d, isDecimal := v.(*Decimal); isDecimal {
		return d.round(max(digits, -300), c.Text(1, "method", "common"))
	}
	scale := math.Pow10(digits)
	_, isFloat := v.(float64)
	switch method := c.Text(1, "method", "common"); {
	case method == "ceil":
		return math.Ceil(f*scale) / scale
	case method == "floor":
		return math.Floor(f*scale) / scale
	case digits < 0 && isFloat:
		return math.RoundToEven(f*scale) / scale
	case digits < 0:
		return int64(math.Round(math.RoundToEven(f*scale) / scale))
	case isFloat:
		v, _ = parseFloat(strconv.FormatFloat(f, 'f', digits, 64))
	}
	return v
}

func urlEncode(c *Call, v Value) Value {
	switch v.(type) {
	case *Dict, *List:
		entries := c.entriesOf(v)
		return c.joinEach(len(entries), "&", func(i int) string {
			return url.QueryEscape(c.Str(entries[i].Key)) + "=" + url.QueryEscape(c.Str(entries[i].Value))
		})
	}
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(c.Str(v)))
}

func xmlAttributes(c *Call, v Value) Value {
	entries := c.entriesOf(v)
	written := c.joinEach(len(entries), "", func(i int) string {
		if entries[i].Value == nil {
			return ""
		}
		return " " + escapeHTML(c.Str(entries[i].Key)) + `="` + escapeHTML(c.Str(entries[i].Value)) + `"`
	})
	if !c.Flag(0, "autospace", true) {
		return strings.TrimPrefix(written, " ")
	}
	return written
}

func fileSize(c *Call, v Value) Value {
	size, _ := parseFloat(v)
	base, prefixes, unit := 1000.0, "kMGTPEZY", "B"
	if c.Flag(0, "binary", false) {
		base, prefixes, unit = 1024, "KMGTPEZY", "iB"
	}
	if size == 1 {
		return "1 Byte"
	} else if size < base {
		return fmt.Sprintf("%d Bytes", int64(size))
	}
	for size /= base; size >= base && len(prefixes) > 1; size /= base {
		prefixes = prefixes[1:]
	}
	return fmt.Sprintf("%.1f %s%s", size, prefixes[:1], unit)
}
