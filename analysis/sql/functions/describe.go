package functions

import (
	"cmp"
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/sql/types"
)

// descriptions has what engines agree on, as `names(parameter names) | description`. A name may have * in it,
// and of those the first that fits wins. An underscore in such a pattern is any break between words.
//
//go:embed descriptions.txt
var descriptions string

type meaning struct {
	params      []string
	description string
}

type family struct {
	glob string
	meaning
}

var meanings = sync.OnceValues(func() (map[string]meaning, []family) {
	byName := map[string]meaning{}
	var families []family
	for line := range strings.Lines(descriptions) {
		call, description, isEntry := strings.Cut(strings.TrimSpace(line), " | ")
		if !isEntry {
			continue
		}
		names, params, _ := strings.Cut(call, "(")
		m := meaning{strings.FieldsFunc(params, func(r rune) bool { return r == ',' || r == ' ' || r == ')' }), description}
		for name := range strings.FieldsSeq(names) {
			if strings.Contains(name, "*") {
				families = append(families, family{strings.ToLower(name), m})
			} else {
				byName[folded(name)] = m
			}
		}
	}
	return byName, families
})

// folded makes one name of those that differ only in style, as startsWith and starts_with do.
func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// wordBreak is the place between two words of a name such as startsWith.
var wordBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })

func meaningOf(name string) meaning {
	byName, families := meanings()
	if m, found := byName[folded(name)]; found {
		return m
	}
	withBreaks, without := strings.ToLower(wordBreak().ReplaceAllString(name, "${1}_${2}")), folded(name)
	for _, f := range families {
		candidate := without
		if strings.Contains(f.glob, "_") {
			candidate = withBreaks
		}
		if fits, _ := path.Match(f.glob, candidate); fits {
			return f.meaning
		}
	}
	return meaning{}
}

// Description says in one line what the function does.
func (f *Function) Description() string {
	if f.description != "" {
		return f.description
	}
	return Describe(f.Name)
}

// Describe says what functions of some name do, for one that is in a family and has no entry. It may be empty.
func Describe(name string) string { return meaningOf(name).description }

// everyday are the functions that most queries are made of.
const everyday = `coalesce count sum min max avg round abs nullif greatest least if iff iif lower upper trim concat
	replace substring length len date_trunc dateadd datediff date_add date_diff row_number rank dense_rank lag lead`

// Sorted lists the functions for completion: the everyday ones, those with a description of their own, and then
// the long tail, each by name. The list must not be changed.
func (t *Table) Sorted() []string {
	t.sorting.Do(func() {
		byName, _ := meanings()
		common := strings.Fields(everyday)
		keys := map[string]string{}
		for name := range t.Names {
			lower, tier := strings.ToLower(name), "c"
			if _, isDescribed := byName[folded(name)]; slices.Contains(common, lower) {
				tier = "a"
			} else if isDescribed || t.Generated == "" {
				tier = "b"
			}
			keys[name] = tier + lower
		}
		t.sorted = slices.SortedFunc(t.Names, func(a, b string) int { return strings.Compare(keys[a], keys[b]) })
	})
	return t.sorted
}

// Signature is an overload as people read it.
type Signature struct {
	// Params are such as "text: VARCHAR", and Names have just the first word of each, for a snippet.
	Params, Names []string
	// Required counts the parameters that must be given.
	Required int
	// Result is empty if it isn't known.
	Result string

	Overload *Overload
}

// Label is the signature in one line.
func (s Signature) Label(name string) string {
	label := name + "(" + strings.Join(s.Params, ", ") + ")"
	if s.Result != "" {
		return label + " → " + s.Result
	}
	return label
}

// Signatures lists the overloads, in the engine's own names for types. A Union gives those of its first engine.
func (f *Function) Signatures() []Signature {
	if f.members != nil {
		return f.members[0].Signatures()
	}
	var signatures []Signature
	for i := range f.Overloads {
		own := f.signature(&f.Overloads[i])
		isRepeat := func(s Signature) bool { return slices.Equal(s.Params, own.Params) && s.Result == own.Result }
		if !slices.ContainsFunc(signatures, isRepeat) {
			signatures = append(signatures, own)
		}
	}
	return signatures
}

func (f *Function) signature(o *Overload) Signature {
	system, s := f.table.Types, Signature{Overload: o, Params: []string{}}
	s.Required, _ = o.Counts()
	usual := f.usualNames(o)
	for i := range o.Params {
		param := &o.Params[i]
		name := param.Name
		if name == "" && !param.Repeated && i < len(usual) {
			name = usual[i]
		}
		// An editor finds a parameter by its text, so that two without names could not be told apart.
		if name == "" && !param.Repeated && o.positional > 1 {
			name = string(rune('a' + i))
		}
		spellings := summarized(param.spellings(system), system)
		label := strings.Join(spellings, " | ")
		switch {
		case param.OnlyByName:
			label = name + " => " + label
		case name != "" && label == "any":
			label = name
		case name != "":
			label = name + ": " + label
		}
		switch {
		case param.Repeated:
			label += "..."
		case param.Optional:
			label = "[" + label + "]"
		}
		s.Params, s.Names = append(s.Params, label), append(s.Names, cmp.Or(name, strings.ToLower(spellings[0])))
	}
	if o.Columns != nil {
		var columns []string
		for _, column := range o.Columns {
			columns = append(columns, strings.TrimSpace(column.Name+" "+column.Type.Spell(system)))
		}
		s.Result = "TABLE(" + strings.Join(columns, ", ") + ")"
	} else if o.result.form != anything {
		s.Result = o.result.spell(system)
	}
	return s
}

// usualNames are what most engines' parameters of this function are called, unless this overload's plainly differ.
func (f *Function) usualNames(o *Overload) []string {
	byName, _ := meanings()
	usual := byName[folded(f.Name)].params
	for i, name := range usual[:min(len(usual), o.positional)] {
		param := &o.Params[i]
		isPart := param.has(datePart) || param.has(dateUnit)
		isText := param.exact == 1<<types.Text
		if isPart != (name == "part") || param.has(lambda) != (name == "lambda") || isText && name == "moment" {
			return nil
		}
	}
	return usual
}

func (p *Param) spellings(system *types.System) []string {
	var spellings []string
	for i := range p.choices {
		spellings = append(spellings, p.choices[i].spell(system))
	}
	return spellings
}

// summarized drops the repeats from a list of types, and puts "integer" or "number" for several of those.
func summarized(spellings []string, system *types.System) []string {
	var integers, fractions []string
	for kind := types.TinyInt; kind <= types.Double; kind++ {
		if name := types.Of(kind).Spell(system); slices.Contains(spellings, name) && kind.IsInteger() {
			integers = append(integers, name)
		} else if slices.Contains(spellings, name) {
			fractions = append(fractions, name)
		}
	}
	integers, fractions = slices.Compact(integers), slices.Compact(fractions)
	hasClass := slices.Contains(spellings, "integer")
	merged, word := []string(nil), ""
	switch {
	case slices.Contains(spellings, "number"), len(fractions) > 1 && (hasClass || len(integers) > 0):
		merged, word = slices.Concat(integers, fractions, []string{"integer"}), "number"
	case hasClass, len(integers) > 2:
		merged, word = integers, "integer"
	}
	var kept []string
	for _, name := range spellings {
		if slices.Contains(merged, name) {
			name = word
		}
		if !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

// Gives is the type of every call of the function, or unknown if that depends on the call.
func (f *Function) Gives() types.Type {
	if !f.steady {
		return types.Type{}
	}
	return f.Overloads[0].result.typ
}
