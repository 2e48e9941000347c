package sqlbuild

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// readValues makes a macro of each ENUM or CONSTANT in a file.
func (f *fileReader) readValues(keyword string, schema *yamldoc.Schema, body func(declaration *yamldoc.Node) string) {
	parser := newHeaderParser(f.file.Path, f.content)
	macros := text.Rewriter{From: text.Excerpt{File: f.file.Path, Text: f.content}}
	for parser.problem == nil && parser.peek() != 0 {
		declaration := parser.header(keyword)
		if parser.problem != nil {
			f.report(*parser.problem)
		} else {
			f.report(schema.Validate(declaration)...)
		}
		if name := declaration.Get("name"); identifier.MatchString(name.String()) {
			macros.Write("{% macro ", text.Span{Start: name.Span.Start, End: name.Span.Start})
			macros.Write(name.Text, name.Span)
			macros.Write("(member=none) %}"+body(declaration)+"{% endmacro %}", text.Span{Start: name.Span.End, End: name.Span.End})
		}
	}
	f.file.Macros = macros.Excerpt()
}

func (f *fileReader) enumBody(enum *yamldoc.Node) string {
	members := f.members(enum.Get("members"))
	body := "{% if false %}"
	for _, member := range members {
		body += "{% elif member == " + strconv.Quote(member.Key) + " %}" + verbatim(data.String(member.Value))
	}
	before, after := "the enum '"+enum.Get("name").Text+"' has no member '", "'; it has: "+namesOf(members)
	return body + fmt.Sprintf("{%% else %%}{{ exceptions.raise_compiler_error(%q ~ member ~ %q) }}{%% endif %%}", before, after)
}

// members gives the SQL for each member of an enum: a list of names, or names with values.
func (f *fileReader) members(written *yamldoc.Node) (members data.Map) {
	for name, value := range written.Entries {
		members = append(members, data.Entry{Key: name.Text, Value: f.literal(value, false)})
	}
	if written.Is(yamldoc.List) {
		for _, name := range written.Items() {
			members = append(members, data.Entry{Key: name.Text, Value: f.Project().Dialect.QuoteString(name.Text)})
		}
	}
	return members
}

func namesOf(members data.Map) string {
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = member.Key
	}
	return strings.Join(names, ", ")
}

func (f *fileReader) constantBody(constant *yamldoc.Node) string {
	value := constant.Get("value")
	if strings.EqualFold(constant.Get("type").String(), "decimal") && number.MatchString(value.String()) {
		return value.Text
	}
	return verbatim(f.literal(value, f.usesArrays(constant)))
}

func (f *fileReader) usesArrays(constant *yamldoc.Node) bool {
	return cmp.Or(constant.Get("render_as"), f.reader.file.Get("constants").Get("collection_rendering")).String() == "array"
}

// literal writes a value as SQL.
func (f *fileReader) literal(value *yamldoc.Node, asArray bool) string {
	d := f.Project().Dialect
	switch {
	case value.Is(yamldoc.Null):
		return "NULL"
	case value.Is(yamldoc.String):
		return d.QuoteString(value.Text)
	case value.Is(yamldoc.Mapping):
		encoded, _ := json.Marshal(value.Data()) // A header holds nothing that JSON can't.
		return fmt.Sprintf(cmp.Or(d.Writing.JSON, "json(%s)"), d.QuoteString(string(encoded)))
	case value.Is(yamldoc.List):
		var items []string
		for _, item := range value.Items() {
			items = append(items, f.literal(item, asArray))
		}
		if asArray {
			return fmt.Sprintf(cmp.Or(d.Writing.Array, "[%s]"), strings.Join(items, ", "))
		}
		return "(" + strings.Join(items, ", ") + ")"
	case value.Text[0] == '-':
		return "(" + value.Text + ")" // After a minus it would start a comment.
	}
	return strings.ToUpper(value.Text)
}
