package jinja

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

// Str is Python's str(). An Unknown is written as a hole.
func (s *State) Str(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case *Undefined:
		return ""
	case Printer:
		return v.Text(s)
	}
	return s.Repr(v)
}

// Repr is Python's repr().
func (s *State) Repr(v Value) string {
	switch v := s.plain(v).(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case int64:
		return strconv.FormatInt(v, 10)
	case *big.Int:
		return v.String()
	case float64:
		return FormatFloat(v)
	case *Decimal:
		return "Decimal('" + v.Text(s) + "')"
	case string:
		return Quote(v)
	case *Unknown:
		return s.holeWord(v)
	case *Undefined:
		return "Undefined"
	case *List:
		item := func(i int) string { return s.Repr(v.Items[i]) }
		if v.Kind != KindTuple {
			return "[" + s.joinEach(len(v.Items), ", ", item) + "]"
		} else if len(v.Items) == 1 {
			return "(" + s.joinEach(1, "", item) + ",)"
		}
		return "(" + s.joinEach(len(v.Items), ", ", item) + ")"
	case *Dict:
		return s.reprDict(v)
	case Printer:
		return "<" + TypeName(v) + " " + v.Text(s) + ">"
	}
	return "<" + TypeName(v) + ">"
}

func (s *State) reprDict(d *Dict) string {
	if d.isSet && d.Len() == 0 {
		return "set()"
	}
	return "{" + s.joinEach(d.Len(), ", ", func(i int) string {
		if d.isSet {
			return s.Repr(d.entries[i].Key)
		}
		return s.Repr(d.entries[i].Key) + ": " + s.Repr(d.entries[i].Value)
	}) + "}"
}

// joinEach joins the texts of a nested value's parts, within the limits.
func (s *State) joinEach(count int, separator string, part func(i int) string) string {
	if !s.descend() {
		return ""
	}
	defer s.ascend()
	var out strings.Builder
	for i := 0; i < count && out.Len() <= MaxOutput && s.Spend(1); i++ {
		if i > 0 {
			out.WriteString(separator)
		}
		out.WriteString(part(i))
	}
	if !s.Afford(out.Len()) {
		return ""
	}
	return out.String()
}

// FormatFloat is Python's repr() of a float.
func FormatFloat(f float64) string {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+"))
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// Quote is Python's repr() of a string.
func Quote(v string) string {
	mark := '\''
	if strings.Contains(v, "'") && !strings.Contains(v, `"`) {
		mark = '"'
	}
	var out strings.Builder
	out.WriteRune(mark)
	for _, r := range v {
		switch {
		case r == mark || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n' || r == '\r' || r == '\t':
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	out.WriteRune(mark)
	return out.String()
}

// JSON is Python's json.dumps. An indent below zero writes one line.
func (s *State) JSON(v Value, sortKeys bool, indent int) string {
	return jsonWriter{s, sortKeys, indent}.write(v, "\n")
}

type jsonWriter struct {
	*State
	sortKeys bool
	indent   int
}

func (w jsonWriter) write(v Value, margin string) string {
	switch v := w.plain(v).(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(v)
	case int64, float64, *big.Int, *Unknown:
		return w.Repr(v)
	case *Decimal:
		return v.json()
	case *List:
		return "[" + w.members(len(v.Items), margin, func(i int, inner string) string { return w.write(v.Items[i], inner) }) + "]"
	case *Dict:
		keys := v.Keys()
		if w.sortKeys {
			w.sort(keys, false, func(key Value) Value { return key })
		}
		return "{" + w.members(len(keys), margin, func(i int, inner string) string {
			value, _ := v.Get(keys[i])
			name, isString := keys[i].(string)
			if !isString {
				name = w.write(keys[i], inner)
			}
			return quoteJSON(name) + ": " + w.write(value, inner)
		}) + "}"
	}
	return quoteJSON(w.Str(v))
}

func (w jsonWriter) members(count int, margin string, member func(i int, inner string) string) string {
	if w.indent < 0 || count == 0 {
		return w.joinEach(count, ", ", func(i int) string { return member(i, "") })
	}
	inner := margin + w.repeat(" ", w.indent)
	return inner + w.joinEach(count, ","+inner, func(i int) string { return member(i, inner) }) + margin
}

func quoteJSON(v string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range v {
		switch at := strings.IndexRune("\"\\\n\r\t\b\f", r); {
		case at >= 0:
			out.WriteString(`\` + `"\nrtbf`[at:at+1])
		case r > 0xffff:
			fmt.Fprintf(&out, `\u%04x\u%04x`, 0xd7c0+r>>10, 0xdc00+r&0x3ff)
		case r < ' ' || r > '~':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}
