package yamldoc

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"runnel/analysis/diag"
	"runnel/analysis/text"
)

func TestValues(t *testing.T) {
	for content, want := range map[string]string{
		"[yes, Off, 'no', y, ~, !!str on]":                          `[true,false,"no","y",null,"on"]`,
		"[010, 0x1f, 1_000, 08, 1e3, 1.5e+3, 1:30, 2020-01-02]":     `[8,31,1000,"08","1e3",1500,90,"2020-01-02"]`,
		"[123456789012345678901234567890]":                          `["123456789012345678901234567890"]`,
		"a: 1\nb: 2\na: 3":                                          `{"a":3,"b":2}`,
		"x: &x {a: 1, b: 1}\ny: &y {b: 2}\nz: {a: 3, <<: [*y, *x]}": `{"x":{"a":1,"b":1},"y":{"b":2},"z":{"a":3,"b":2}}`,
		"# nothing\n":          `null`,
		"\uFEFFa: b\r\nc:\r\n": `{"a":"b","c":null}`,
	} {
		root, problems := Parse("f.yml", content)
		if got, _ := json.Marshal(root.Data()); string(got) != want || problems != nil {
			t.Errorf("%q: got %s %v, want %s", content, got, problems, want)
		}
	}
}

func TestExcerptsLeadBackToEveryWord(t *testing.T) {
	for _, value := range []string{
		"one two three", "one\n  two   \n\n  three", `'one ''é'' two  three'`, `"one \"\u00e9\\ two\n\tthree"`,
		"\"one \\\n   two\n\n  three \"", "|\n  one\n    two\n\n  three\n", ">- # note\n\n  one\n  two\n\n   three\n",
		"&anchor !!str one two three", "|+\n  one 😀 two three\n\n",
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			content := strings.ReplaceAll("é: \"\u2028\"\nkey: "+value+"\nlast: end\n", "\n", ending)
			root, problems := Parse("f.yml", content)
			excerpt := root.Get("key").Excerpt()
			for _, word := range []string{"one", "two", "three"} {
				at := strings.Index(excerpt.Text, word)
				if got := excerpt.Locate(text.SpanOf(at, at+len(word))).Span.In(content); got != word || problems != nil {
					t.Errorf("%q: %q is located at %q %v", content, word, got, problems)
				}
			}
			if got := strings.TrimSpace(root.Get("key").Span.In(content)); !strings.HasSuffix(got, "three") {
				t.Errorf("%q: the span covers %q", content, got)
			}
		}
	}
}

func TestSyntaxErrorsNameTheSlipAndKeepTheRest(t *testing.T) {
	for _, c := range []struct{ content, at, help string }{
		{"a:\n  b: 1\n  c 2\n  d: 3\n", "c 2", "colon"},
		{"a:\n  - name x\n    d: 3\n", "name x", "colon"},
		{"a:\n  - name:x\n    d: 3\n", "name:x", "colon"},
		{"a:\n\tb: 1\n", "\tb: 1", "tab"},
		{"a: see: this\n", ": this", "quotes"},
		{"a: 1\n  b: 2\n", "b: 2", "indentation"},
		{"a:\n    b: 1\n  c: 2\n", "c: 2", "indentation"},
		{"a: 'open\n", "'open", "closing quote"},
		{"a: [1, 2\n", "[1, 2", "bracket"},
		{"a: {{ x }}\n", "{{ x ", "Jinja"},
		{"a: \"C:\\dir\"\n", "\\dir\"", "backslash"},
		{"a: 1\nb:\u00a02\n", "b:\u00a02", "no-break"},
		{"a: x\x01\n", "\x01", "control"},
	} {
		content := c.content + "kept: 1\n"
		root, problems := Parse("f.yml", content)
		if len(problems) != 1 || problems[0].Span.In(content) != c.at || !strings.Contains(problems[0].Help, c.help) || root.Get("kept") == nil {
			t.Errorf("%q: got %+v and %v", content, problems, root.Data())
		}
	}
}

func TestAFileIndentedWithTabsKeepsItsEntries(t *testing.T) {
	for _, content := range []string{
		"sources:\n\t- name: desk\n\t\ttables:\n\t\t\t- about: |\n\t\t\t\t\tOne\n\t\t\t\t\tTwo\n\t\t\t\tname: holds\n",
		"sources:\r\n\t- name: desk\r\n\t  tables:\r\n\t\t- name: holds\r\n",
		"sources:\n  - name: desk\n\ttables:\n\t  - name: holds\n",
	} {
		root, problems := Parse("f.yml", content)
		if len(problems) != 1 || problems[0].Help != useSpaces {
			t.Errorf("%q: got %v", content, problems)
		}
		got := ""
		for _, source := range root.Get("sources").Items() {
			for _, table := range source.Get("tables").Items() {
				got += source.Get("name").Location().Span.In(content) + "." + table.Get("name").Location().Span.In(content)
			}
		}
		if got != "desk.holds" {
			t.Errorf("%q: got %q from %v", content, got, root.Data())
		}
	}
}

func TestAValueAfterANoBreakSpaceIsKept(t *testing.T) {
	const content = "name:\u00a0loans\nkind: cube\n"
	if root, problems := Parse("f.yml", content); len(problems) != 1 || root.Get("name").Location().Span.In(content) != "loans" {
		t.Errorf("got %v and %v", problems, root.Data())
	}
}

func TestLimits(t *testing.T) {
	laughs, chain := "a0: &a0 [x, x]\n", "a0: &a0 x\n"
	for i := 1; i < 300; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		chain += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i, i-1)
	}
	for _, content := range []string{laughs, chain, strings.Repeat("[", 300) + strings.Repeat("]", 300), strings.Repeat("[", 100_000)} {
		if root, problems := Parse("f.yml", content); root != nil || len(problems) != 1 || problems[0].Code != diag.LimitExceeded {
			t.Errorf("%.30q: got %v", content, problems)
		}
	}
}

func TestSchema(t *testing.T) {
	pet := Object(Required("name", Text, ""), Optional("kind", OneOf("cat", "dog"), ""), Optional("tame", Boolean, ""))
	schema := Object(Optional("pets", ListOf(pet), ""))
	for content, want := range map[string]string{
		"pets: [{name: 1, kind: CAT, tame: '{{ x }}'}]":                     "",
		"pets: [{name: a, knid: cat}]":                                      "warning: Unknown key 'knid'. Did you mean 'kind'?",
		"pets: [{nane: a}]":                                                 "error: Unknown key 'nane'. Did you mean 'name'?",
		"pets: [{name: a, kind: dgo}]":                                      "error: 'kind' can't be 'dgo'. Did you mean 'dog'?",
		"pets: [{kind: cat}]":                                               "error: This entry needs 'name'",
		"{pets: [{name: a, toy: 1}, {name: b, toy: 2}, {name: c, toy: 3}]}": "hint: Unknown key 'toy'",
		"pets: [rex]":                                                       "error: An item of 'pets' must be a mapping, not text",
		"pets: [{name: a, tame: 3}]":                                        "error: 'tame' must be true or false, not a whole number",
	} {
		_, problems := Read("f.yml", content, schema)
		got := ""
		for _, problem := range problems {
			got += problem.Severity.String() + ": " + problem.Message
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
	content := "pets:\n  - kind: ca"
	root, _ := Parse("f.yml", content)
	if got := schema.At(root, root.PathTo(len(content))); got != pet.Field("kind").Schema {
		t.Errorf("the schema at the cursor is %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &x [1, 'b''c']\nd: *x\n", "a: |\n  b\n", "? \"a\\\n b\"\n: &y\n", "a: &a [*a]", "a: 1\n---\nb: 2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		root, problems := Parse("f.yml", content)
		root.Convert(func(s *Node) any {
			problems = append(problems, diag.Diagnostic{Location: s.Location()}, diag.Diagnostic{Location: s.Excerpt().Location()})
			return nil
		})
		for _, problem := range problems {
			if !text.SpanOf(0, len(content)).Contains(problem.Span) || problem.Span.Len() < 0 {
				t.Errorf("%v is outside the file", problem.Span)
			}
		}
	})
}
