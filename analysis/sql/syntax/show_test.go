package syntax_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"runnel/analysis/sql/syntax"
	"runnel/analysis/text"
)

// layoutFields say only how a node is written, which the printing of each example checks.
var layoutFields = []string{"Written", "Style", "Bare", "Mark", "Word", "Explicit"}

// show writes a tree on one line, leaving out spans and whatever has its zero value.
func show(value any) string {
	switch n := value.(type) {
	case syntax.Ident:
		if n.Quoted {
			return `"` + n.Name + `"`
		}
		return n.Name
	case *syntax.Name:
		return showAll(n.Parts, ".")
	case *syntax.Literal:
		if n.Kind == syntax.LitString {
			return "'" + n.Text + "'"
		}
		return n.Text
	case *syntax.Op:
		return "(" + map[bool]string{true: "!"}[n.Not] + strings.TrimSpace(n.Op+" "+showAll(n.Args, " ")) + ")"
	case *syntax.Hole:
		return fmt.Sprint("?", n.Index)
	case syntax.Item:
		if n.Alias.Name == "" && n.Aliases == nil {
			return show(n.Expr)
		}
	case syntax.Direction:
		return strings.Fields("- asc desc")[n.Order] + []string{"", "/nulls-first", "/nulls-last"}[n.Nulls]
	case syntax.JoinKind:
		return strings.Fields("comma cross inner left right full semi anti right-semi right-anti positional array view")[n]
	}
	return showValue(reflect.Indirect(reflect.ValueOf(value)))
}

func showValue(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Slice:
		return "[" + showAll(v.Interface(), " ") + "]"
	case reflect.Struct:
		var fields []string
		last := ""
		for field, value := range v.Fields() {
			switch {
			case value.IsZero() || slices.Contains(layoutFields, field.Name) || field.Name == "At" || field.Type == reflect.TypeFor[text.RenderedSpan]():
			case field.Anonymous:
				fields, last = append(fields, strings.TrimSuffix(strings.TrimPrefix(show(value.Interface()), field.Name+"{"), "}")), ""
			case value.Kind() == reflect.Bool:
				fields, last = append(fields, field.Name), ""
			default:
				last = show(value.Interface())
				fields = append(fields, field.Name+":"+last)
			}
		}
		name := v.Type().Name()
		if len(fields) == 1 && last != "" && slices.Contains([]string{"Query", "Join", "Arm", "Alias", "Type"}, name) {
			return last
		}
		return name + "{" + strings.Join(fields, " ") + "}"
	}
	return fmt.Sprint(v.Interface())
}

func showAll(list any, separator string) string {
	var shown []string
	for _, item := range reflect.ValueOf(list).Seq2() {
		shown = append(shown, show(item.Interface()))
	}
	return strings.Join(shown, separator)
}
