package render

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"runnel/analysis/template/jinja"
)

// MaxMatchTime bounds one search by a template's regular expression, which may backtrack without end.
const MaxMatchTime = 2 * time.Second

// pattern is Python's compiled regular expression.
type pattern struct {
	source string
	flags  int
}

var patternFlags = []struct {
	short, long string
	python      int64
	option      regexp2.RegexOptions
}{
	{"I", "IGNORECASE", 2, regexp2.IgnoreCase}, {"M", "MULTILINE", 8, regexp2.Multiline}, {"S", "DOTALL", 16, regexp2.Singleline},
	{"X", "VERBOSE", 64, regexp2.IgnorePatternWhitespace}, {"U", "UNICODE", 32, 0}, {"A", "ASCII", 256, 0},
}

// search is a compiled pattern and the text that it is applied to.
type search struct {
	*jinja.Call
	regex *regexp2.Regexp
	// names gives each named group's number.
	names   map[string]int
	subject []rune
}

// patternPart matches what must be skipped or rewritten for regexp2, which numbers named groups last.
var patternPart = regexp.MustCompile(`(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P<(\w+)>|\(\?P=(\w+)\)|\(\??`)

func (p pattern) compile(c *jinja.Call, prefix, suffix string) *search {
	key := "re " + strconv.Itoa(p.flags) + " " + prefix + " " + suffix + " " + p.source
	compiled, ok := rendererOf(c.State).cached(key, func() (jinja.Value, bool) {
		s, groups := &search{names: map[string]int{}}, 0
		rewritten := patternPart.ReplaceAllStringFunc(p.source, func(part string) string {
			switch named := patternPart.FindStringSubmatch(part); {
			case part == "(" || named[1] != "":
				if groups++; named[1] != "" {
					s.names[named[1]] = groups
				}
				return "("
			case named[2] != "":
				return `(?:\` + strconv.Itoa(s.names[named[2]]) + ")"
			case part == `\Z`:
				return `\z`
			case part == `\_`:
				return "_"
			}
			return part
		})
		var options regexp2.RegexOptions
		for _, flag := range patternFlags {
			if int64(p.flags)&flag.python != 0 {
				options |= flag.option
			}
		}
		var err error
		c.Spend(len(p.source) * 16)
		if s.regex, err = regexp2.Compile(prefix+"(?:"+rewritten+")"+suffix, options); err == nil {
			s.regex.MatchTimeout = MaxMatchTime
		}
		return s, err == nil
	})
	if !ok {
		return nil
	}
	s := *compiled.(*search)
	s.Call = c
	return &s
}

// matches returns the first limit matches, or all when limit is 0.
func (s *search) matches(limit int) []*match {
	var all []*match
	found, err := s.regex.FindRunesMatch(s.subject)
	for ; found != nil && s.Spend(16); found, err = s.regex.FindNextMatch(found) {
		if all = append(all, &match{found, s.names}); len(all) == limit {
			break
		}
	}
	if err != nil {
		s.Exceed("A regular expression takes more than %d seconds", int(MaxMatchTime.Seconds()))
	}
	return all
}

// reFunction is a function of the module. Positions count from the argument after the pattern.
type reFunction struct {
	prefix, suffix   string
	subject, flagsAt int
	run              func(s *search) jinja.Value
}

var reFunctions = map[string]reFunction{
	"search": {"", "", 0, 1, firstMatch}, "match": {`\A`, "", 0, 1, firstMatch}, "fullmatch": {`\A`, `\z`, 0, 1, firstMatch},
	"findall": {"", "", 0, 1, findAll}, "split": {"", "", 0, 2, splitAtMatches}, "sub": {"", "", 1, 3, substitute},
	"finditer": {"", "", 0, 1, func(s *search) jinja.Value { return jinja.ListOf(s.matches(0)) }},
	"subn": {"", "", 1, 3, func(s *search) jinja.Value {
		return jinja.NewTuple(substitute(s), int64(len(s.matches(s.Int(2, "count", 0)))))
	}},
}

func (f reFunction) apply(c *jinja.Call, p pattern) jinja.Value {
	subject := c.Str(c.Need(f.subject, "string"))
	if unknown := c.UnknownIn(subject + p.source); unknown != nil {
		return unknown
	}
	s := p.compile(c, f.prefix, f.suffix)
	if s == nil {
		return unsupported("the regular expression " + c.Repr(p.source))
	}
	s.subject = []rune(subject)
	c.Spend(len(subject))
	return f.run(s)
}

func (pattern) TypeName() string { return "Pattern" }

func (p pattern) Attr(_ *jinja.State, name string) (jinja.Value, bool) {
	if f, found := reFunctions[name]; found {
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			// Where the module's function takes flags, a compiled pattern takes the place to start at.
			if _, given := c.Lookup(f.flagsAt, "pos"); given {
				return unsupported("a search in a part of a string")
			}
			return f.apply(c, p)
		}), true
	}
	return p.source, name == "pattern"
}

func patternArgument(c *jinja.Call) pattern {
	if compiled, isCompiled := c.Need(0, "pattern").(pattern); isCompiled {
		return compiled
	}
	return pattern{source: c.Text(0, "pattern", "")}
}

var specialCharacter = regexp.MustCompile(`[()[\]{}?*+\-|^$\\.&~#\s]`)

func reModule() *module {
	attrs := map[string]jinja.Value{
		"compile": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			p := patternArgument(c)
			p.flags |= c.Int(1, "flags", 0)
			return p
		}),
		"escape": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			return specialCharacter.ReplaceAllString(c.Text(0, "pattern", ""), `\$0`)
		}),
	}
	for _, flag := range patternFlags {
		attrs[flag.short], attrs[flag.long] = flag.python, flag.python
	}
	for name, f := range reFunctions {
		attrs[name] = jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			p := patternArgument(c)
			c.Args = c.Args[min(1, len(c.Args)):]
			p.flags |= c.Int(f.flagsAt, "flags", 0)
			return f.apply(c, p)
		})
	}
	return partial("re", attrs)
}

func firstMatch(s *search) jinja.Value {
	if found := s.matches(1); len(found) > 0 {
		return found[0]
	}
	return nil
}

func findAll(s *search) jinja.Value {
	all := jinja.NewList()
	for _, m := range s.matches(0) {
		if groups := m.groups(""); len(groups) > 1 {
			all.Items = append(all.Items, jinja.NewTuple(groups...))
		} else {
			all.Items = append(all.Items, m.group(len(groups), ""))
		}
	}
	return all
}

func splitAtMatches(s *search) jinja.Value {
	parts, at := jinja.NewList(), 0
	for _, m := range s.matches(s.Int(1, "maxsplit", 0)) {
		parts.Items = append(append(parts.Items, string(s.subject[at:m.Index])), m.groups(nil)...)
		at = m.Index + m.Length
	}
	parts.Items = append(parts.Items, string(s.subject[at:]))
	return parts
}

var replacementPart = regexp.MustCompile(`\\(?:g<(\w+)>|(\d\d?)|[nrt\\])`)

func substitute(s *search) jinja.Value {
	var out strings.Builder
	replacement, at := s.Need(0, "repl"), 0
	for _, m := range s.matches(s.Int(2, "count", 0)) {
		out.WriteString(string(s.subject[at:m.Index]))
		if template, isString := replacement.(string); isString {
			out.WriteString(m.expand(s.State, template))
		} else {
			out.WriteString(s.Str(s.Invoke(replacement, []jinja.Value{m})))
		}
		if at = m.Index + m.Length; out.Len() > jinja.MaxOutput {
			break
		}
	}
	s.Afford(out.Len())
	return out.String() + string(s.subject[at:])
}

// match is Python's Match.
type match struct {
	*regexp2.Match
	names map[string]int
}

func (m *match) expand(s *jinja.State, template string) string {
	return replacementPart.ReplaceAllStringFunc(template, func(part string) string {
		groups := replacementPart.FindStringSubmatch(part)
		if name := groups[1] + groups[2]; name != "" && s.Afford(m.Length) {
			return s.Str(m.group(m.number(name), ""))
		}
		unquoted, _ := strconv.Unquote(`"` + part + `"`)
		return unquoted
	})
}

func (m *match) number(name string) int {
	if number, err := strconv.Atoi(name); err == nil {
		return number
	}
	return m.names[name]
}

func (m *match) group(number int, fallback jinja.Value) jinja.Value {
	if group := m.GroupByNumber(number); group != nil && len(group.Captures) > 0 {
		return group.String()
	}
	return fallback
}

func (m *match) groups(fallback jinja.Value) []jinja.Value {
	groups := make([]jinja.Value, m.GroupCount()-1)
	for i := range groups {
		groups[i] = m.group(i+1, fallback)
	}
	return groups
}

func (*match) TypeName() string { return "Match" }

func (m *match) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	name := s.Str(key)
	return m.group(m.number(name), nil), name == "0" || m.number(name) > 0
}

func (m *match) Attr(_ *jinja.State, name string) (jinja.Value, bool) {
	switch name {
	case "group":
		return jinja.NewFunc(m.selectGroups), true
	case "groups":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return jinja.NewTuple(m.groups(c.Arg(0, "default", nil))...) }), true
	case "groupdict":
		dict := jinja.NewDict()
		for number := range m.GroupCount() {
			for name, named := range m.names {
				if named == number {
					dict.Set(name, m.group(number, nil))
				}
			}
		}
		return constant(dict), true
	case "start":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return m.bounds(c)[0] }), true
	case "end":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return m.bounds(c)[1] }), true
	case "span":
		return jinja.NewFunc(func(c *jinja.Call) jinja.Value { return jinja.NewTuple(m.bounds(c)...) }), true
	}
	return nil, false
}

// selectGroups gives the whole match, one group, or a tuple of several.
func (m *match) selectGroups(c *jinja.Call) jinja.Value {
	if len(c.Args) < 2 {
		return m.group(m.number(c.Text(0, "", "0")), nil)
	}
	groups := jinja.NewTuple()
	for _, name := range c.Args {
		groups.Items = append(groups.Items, m.group(m.number(c.Str(name)), nil))
	}
	return groups
}

// bounds are the start and the end of the group that a call names. Both are -1 if it took no part in the match.
func (m *match) bounds(c *jinja.Call) []jinja.Value {
	group := m.GroupByNumber(m.number(c.Text(0, "", "0")))
	if group == nil || len(group.Captures) == 0 {
		return []jinja.Value{int64(-1), int64(-1)}
	}
	return []jinja.Value{int64(group.Index), int64(group.Index + group.Length)}
}
