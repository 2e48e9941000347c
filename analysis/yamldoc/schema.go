package yamldoc

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/diag"
)

// Schema says what a value may be. It serves both validation and the editor's completion. A nil schema allows anything.
type Schema struct {
	// Kinds are what the value may be. Null is always allowed, and so is Jinja where a scalar is.
	Kinds Kind
	// Enum lists the scalars allowed, in any letter case. With Open they are only suggestions.
	Enum []string
	// Fields are a mapping's known keys.
	Fields []Field
	// Open allows other keys and other scalars.
	Open bool
	// Guard, with Open, still warns of a key or word that is a slip of the finger away from a known one.
	Guard bool
	// Mistakes are keys that people write in place of a known one, though they are further from it than a slip.
	Mistakes map[string]string
	// Each describes a list's items and, when Open, the values of other keys.
	Each *Schema
	// Choose, if set, gives the schema for a value in place of this one, as when a `kind` decides the other keys.
	// It may return nil to keep this one.
	Choose func(value *Node) *Schema
	// Rules find what the rest can't say. They see each value of an allowed kind, and null where it is written.
	Rules []Rule
}

// Rule checks a value. at is where it stands.
type Rule func(value *Node, at Place) []diag.Diagnostic

// Field is a known key of a mapping.
type Field struct {
	Name string
	// Description is one line for completion and hover.
	Description string
	Schema      *Schema
	Required    bool
}

// Schemas of scalars.
var (
	// Text is any scalar, since people don't quote names that look like numbers.
	Text    = &Schema{Kinds: Scalar}
	Boolean = &Schema{Kinds: Bool}
	Integer = &Schema{Kinds: Int}
	Number  = &Schema{Kinds: Int | Float}
	// Texts is one scalar or a list of them.
	Texts = &Schema{Kinds: Scalar | List, Each: Text}
	// AnyMapping has any keys and values.
	AnyMapping = MapOf(nil)
)

// Object is a mapping with these keys and no others.
func Object(fields ...Field) *Schema { return &Schema{Kinds: Mapping, Fields: fields} }

// ListOf is a list of items.
func ListOf(item *Schema) *Schema { return &Schema{Kinds: List, Each: item} }

// MapOf is a mapping from any names to values.
func MapOf(value *Schema) *Schema { return &Schema{Kinds: Mapping, Open: true, Each: value} }

// OneOf is one of some words.
func OneOf(words ...string) *Schema { return &Schema{Kinds: Scalar, Enum: words} }

// Optional is a key that may be left out.
func Optional(name string, schema *Schema, description string) Field {
	return Field{Name: name, Description: description, Schema: schema}
}

// Required is a key that must have a value.
func Required(name string, schema *Schema, description string) Field {
	return Field{Name: name, Description: description, Schema: schema, Required: true}
}

// With returns a copy that has more fields.
func (s Schema) With(fields ...Field) *Schema {
	s.Fields = slices.Concat(s.Fields, fields)
	return &s
}

// Or returns a copy that allows more kinds.
func (s Schema) Or(kinds Kind) *Schema {
	s.Kinds |= kinds
	return &s
}

// Opened returns a copy that allows other keys and words than those it knows.
func (s Schema) Opened() *Schema {
	s.Open = true
	return &s
}

// Guarded returns a copy that allows other keys and words, but for near misses of those it knows.
func (s Schema) Guarded() *Schema {
	s.Open, s.Guard = true, true
	return &s
}

// Mistaking returns a copy that also warns of these keys, each with the one that is meant.
func (s Schema) Mistaking(mistakes map[string]string) *Schema {
	s.Mistakes = mistakes
	return &s
}

// Checked returns a copy that has more rules.
func (s Schema) Checked(rules ...Rule) *Schema {
	s.Rules = slices.Concat(s.Rules, rules)
	return &s
}

// Field finds a known key, or returns nil.
func (s *Schema) Field(name string) *Field {
	for i := 0; s != nil && i < len(s.Fields); i++ {
		if s.Fields[i].Name == name {
			return &s.Fields[i]
		}
	}
	return nil
}

// At gives the schema of the value that a path from root leads to, or nil when anything goes there.
func (s *Schema) At(root *Node, path []Step) *Schema {
	s = s.chosen(root)
	for _, step := range path {
		if s == nil {
			break
		}
		next := s.Each
		if step.Key != nil {
			if field := s.Field(step.Key.Text); field != nil {
				next = field.Schema
			}
		}
		s = next.chosen(step.Value)
	}
	return s
}

func (s *Schema) chosen(value *Node) *Schema {
	if s != nil && s.Choose != nil {
		if choice := s.Choose(value); choice != nil {
			return choice
		}
	}
	return s
}

// Validate reports unknown keys as warnings, and wrong or missing values as errors.
func (s *Schema) Validate(root *Node) []diag.Diagnostic {
	v := validator{unfamiliar: map[string][]diag.Diagnostic{}}
	v.check(s, root, Place{})
	for _, uses := range v.unfamiliar {
		if len(uses) >= deliberateUses {
			uses = []diag.Diagnostic{uses[0].WithSeverity(diag.Hint).WithHelp("Keys of your own belong under meta.")}
		}
		v.problems = append(v.problems, uses...)
	}
	return diag.Normalize(v.problems)
}

// deliberateUses is how often a file must use a key that resembles no known one for it to be the author's own.
const deliberateUses = 3

type validator struct {
	problems []diag.Diagnostic
	// unfamiliar are the uses of each such key.
	unfamiliar map[string][]diag.Diagnostic
}

func (v *validator) check(s *Schema, value *Node, at Place) {
	if !value.Is(Null) {
		s = s.chosen(value)
	}
	if s == nil || value == nil {
		return
	}
	if value.Is(s.Kinds|Null) && !value.IsTemplate() {
		for _, rule := range s.Rules {
			v.problems = append(v.problems, rule(value, at)...)
		}
	}
	switch {
	case value.Is(Null), s.Kinds&(Scalar|Templated) != 0 && value.IsTemplate():
	case !value.Is(s.Kinds):
		problem := diag.Errorf(diag.BadValue, value.Head(), "%s must be %s, not %s", Capitalize(at.String()), s.Kinds.Describe(), value.Kind.Describe())
		if s.Kinds&Mapping != 0 && value.Is(String) && strings.ContainsAny(value.Text, ": ") {
			problem.Help = cmp.Or(PasteHint(value.Text), missingColon)
		}
		v.problems = append(v.problems, problem)
	case value.Is(Mapping):
		v.checkMapping(s, value)
	case value.Is(List):
		for _, item := range value.children {
			v.check(s.Each, item, Place{at.key, true})
		}
	case s.Enum == nil || slices.ContainsFunc(s.Enum, func(word string) bool { return strings.EqualFold(word, value.Text) }):
	case s.Guard && diag.IsSlip(value.Text, slices.Values(s.Enum)):
		v.problems = append(v.problems, diag.Warningf(diag.BadValue, value.Location(), "Unknown value '%s' for %s", value.Text, at).
			Suggest(value.Text, value.Span, slices.Values(s.Enum)))
	case !s.Open:
		v.problems = append(v.problems, diag.Errorf(diag.BadValue, value.Location(), "%s can't be '%s'", at, value.Text).
			Suggest(value.Text, value.Span, slices.Values(s.Enum)).WithHelp("Use one of: "+strings.Join(s.Enum, ", ")+"."))
	}
}

func (v *validator) checkMapping(s *Schema, mapping *Node) {
	misspelled := ""
	for key, value := range mapping.Entries {
		switch field := s.Field(key.Text); {
		case field != nil:
			v.check(field.Schema, value, Place{key: key.Text})
		case s.Mistakes[key.Text] != "":
			meant := s.Mistakes[key.Text]
			problem := diag.Warningf(diag.UnknownKey, key.Location(), "Unknown key '%s'. Did you mean '%s'?", key.Text, meant)
			problem.Fixes = []diag.Fix{diag.ChangeTo(key.Span, meant)}
			v.problems = append(v.problems, problem)
		case s.Open && (!s.Guard || !diag.IsSlip(key.Text, s.names)):
			v.check(s.Each, value, Place{key: key.Text})
		default:
			problem := diag.Warningf(diag.UnknownKey, key.Location(), "Unknown key '%s'", key.Text).Suggest(key.Text, key.Span, s.names)
			if len(problem.Fixes) == 0 {
				v.unfamiliar[key.Text] = append(v.unfamiliar[key.Text], problem)
				continue
			}
			if meant := s.Field(problem.Fixes[0].NewText); meant.Required && mapping.Get(meant.Name) == nil {
				misspelled, problem.Severity = meant.Name, diag.Error // It stands for the missing key too.
			}
			v.problems = append(v.problems, problem)
		}
	}
	for i := range s.Fields {
		if field := &s.Fields[i]; field.Required && field.Name != misspelled && mapping.Get(field.Name).Is(Null) {
			v.problems = append(v.problems, diag.Errorf(diag.BadValue, mapping.Head(), "This entry needs '%s'", field.Name).WithHelp(field.Description))
		}
	}
}

func (s *Schema) names(yield func(string) bool) {
	for i := 0; i < len(s.Fields) && yield(s.Fields[i].Name); {
		i++
	}
}

// Place names a value in a message.
type Place struct {
	key    string
	isItem bool
}

// String is as in "'tags'" or "an item of 'tags'".
func (p Place) String() string {
	name := "'" + p.key + "'"
	if p.key == "" {
		name = "the file"
	}
	if p.isItem {
		return "an item of " + name
	}
	return name
}

// Describe names the kinds for a message.
func (k Kind) Describe() string {
	var words []string
	for _, kind := range [...]struct {
		// Text is said in place of the narrower kinds that it includes, and so is a number.
		has, unless Kind
		word        string
	}{
		{String, 0, "text"}, {Bool, String, "true or false"}, {Float, String, "a number"}, {Int, String | Float, "a whole number"},
		{List, 0, "a list"}, {Mapping, 0, "a mapping"},
	} {
		if k&kind.has != 0 && k&kind.unless == 0 {
			words = append(words, kind.word)
		}
	}
	return strings.Join(words, " or ")
}
