package format_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/format"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
)

// variables gives a template its values.
type variables map[string]jinja.Value

func (v variables) Global(name string) (jinja.Value, bool) {
	value, found := v[name]
	return value, found
}

func (variables) Missing(c *jinja.Call, _ *jinja.Undefined) jinja.Value { return c.Fail("undefined") }

// renderedTokens knows nothing of the formatter: it renders a template and lists the tokens of the SQL.
func renderedTokens(source string, g *syntax.Grammar, values variables) (tokens []string, isWhole bool) {
	template := jinja.Parse("model.sql", source)
	out := jinja.Run(template, values, func(s *jinja.State) jinja.Value { return s.Include(template) })
	isWhole = len(template.Errors)+len(out.Errors) == 0
	for token := range syntax.Lex(out.Text, g) {
		word := token.Span.In(out.Text)
		switch isWhole = isWhole && !token.Unclosed; {
		case token.Kind == syntax.TokenWord, token.Kind == syntax.TokenNumber, token.Kind == syntax.TokenParam:
			tokens = append(tokens, strings.ToLower(word))
		case strings.Trim(word, ">") == "":
			tokens = append(tokens, strings.Split(word, "")...)
		case token.Kind != syntax.TokenComment:
			tokens = append(tokens, word)
		}
	}
	return tokens, isWhole
}

// checkSettles formats a text, and checks that a second time changes nothing.
func checkSettles(t *testing.T, source string, options format.Options) (once string, isFormatted bool) {
	once, err := format.Source(source, options)
	if err != nil {
		return "", false
	}
	if changes, err := format.WouldChange(source, options); changes != (once != source) || err != nil {
		t.Errorf("%q gives %q, but WouldChange says %v, %v", source, once, changes, err)
	}
	if twice, err := format.Source(once, options); twice != once {
		t.Errorf("%q gives %q, and then %q, %v", source, once, twice, err)
	}
	return once, true
}

// checkFormats reports whether the text was formatted, rather than refused.
func checkFormats(t *testing.T, source string, options format.Options) bool {
	once, isFormatted := checkSettles(t, source, options)
	if !isFormatted {
		return false
	}
	for _, flags := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
		values := variables{"p": flags[0], "q": flags[1], "x": "word"}
		want, isWhole := renderedTokens(source, options.Grammar, values)
		if got, _ := renderedTokens(once, options.Grammar, values); isWhole && !slices.Equal(got, want) {
			t.Errorf("%s: %q gives %q\nwith %v the tokens %q become %q", options.Grammar.Title, source, once, flags, want, got)
			break
		}
	}
	return true
}

var (
	atoms = strings.Split(`SELECT|from|Where|and|or|not|as|a|Long_Column_Name|t.b|1|2.5|'It''s'|"Q"|,|,|,|=|+|-|*|::|between|join|on|union all|;|`+
		"{% set y %}a -- c{% endset %}{{ y }}|{{ x }}|{{x}}|{{- x }}|{{ x -}}|'{{ x }}'|{# c #}|{#- c -#}|{% set z = 1 %}|{%- set z = 1 -%}|/* c */|-- c\n|-- {{ x }}\n|/* c\nd */", "|")
	pairs = [][2]string{
		{"(", ")"}, {"f(", ")"}, {"[", "]"}, {"case when ", " end"}, {"{% if p %}", "{% endif %}"}, {"{%- if q -%}", "{%- endif %}"},
		{"{% if q %}a{% else -%}", "{% endif -%}"}, {"{% for i in [1, 2] %}", "{% endfor %}"}, {"{% set y %}a ", " a{% endset %}{{ y }}"},
	}
	gaps = []string{"", " ", " ", " ", " ", "\n", "\n  ", "\n\n"}
)

func randomTemplate(random *rand.Rand, depth int) string {
	var out strings.Builder
	for range 1 + random.IntN(8) {
		if pair := pairs[random.IntN(len(pairs))]; depth > 0 && random.IntN(5) == 0 {
			out.WriteString(pair[0] + gaps[random.IntN(len(gaps))] + randomTemplate(random, depth-1) + pair[1])
		} else {
			out.WriteString(atoms[random.IntN(len(atoms))])
		}
		out.WriteString(gaps[random.IntN(len(gaps))])
	}
	return out.String()
}

func checkRandom(t *testing.T, seed uint64) bool {
	random := rand.New(rand.NewPCG(seed, 0))
	options := format.Options{Grammar: dialects.All[random.IntN(len(dialects.All))].Grammar, LineLength: 20 + random.IntN(70)}
	return checkFormats(t, randomTemplate(random, 3), options)
}

func TestRandomTemplatesRenderTheSameTokens(t *testing.T) {
	const tries = 5000
	formatted := 0
	for seed := range uint64(tries) {
		if checkRandom(t, seed) {
			formatted++
		}
	}
	if t.Logf("%d of %d were formatted", formatted, tries); formatted < tries*4/5 {
		t.Fail()
	}
}

// repeatsText finds a product that may make megabytes, which take longer to render than the fuzzer waits.
var repeatsText = regexp.MustCompile(`\*\s*\d{4}|\d{4}\s*\*`)

func FuzzSource(f *testing.F) {
	for i, e := range examples(f) {
		f.Add(e.source, uint64(i))
	}
	f.Fuzz(func(t *testing.T, source string, seed uint64) {
		checkRandom(t, seed)
		options := format.Options{Grammar: dialects.All[seed%uint64(len(dialects.All))].Grammar}
		if repeatsText.MatchString(source) {
			checkSettles(t, source, options)
		} else {
			checkFormats(t, source, options)
		}
		_, _ = format.Lines(source, int(seed%5), int(seed%7), options)
	})
}
