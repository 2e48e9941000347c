package ide

import (
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// addConfigArgument puts a keyword argument first in a template's config(), or writes a call for it.
func (v *View) addConfigArgument(template text.Excerpt, argument string) Edit {
	content := v.content(template.File)
	for _, statement := range jinja.Parse(template.File, template.Text).Body {
		printed, isPrint := statement.(*jinja.Print)
		if !isPrint {
			continue
		}
		call, isCall := printed.Value.(*jinja.CallExpr)
		if !isCall || jinja.DottedName(call.Func) != "config" || len(call.Args) == 0 || !isIdentifier(call.Args[0].Name) {
			continue
		}
		first := int(template.Locate(call.Args[0].NameSpan).Span.Start)
		if indent := indentAt(content, first); content[lineStart(content, first):first] == indent {
			return insertion(template.File, first, argument+withLineEndings(content, ",\n"+indent))
		}
		return insertion(template.File, first, argument+", ")
	}
	return insertion(template.File, int(template.Location().Span.Start), withLineEndings(content, "{{ config("+argument+") }}\n"))
}
