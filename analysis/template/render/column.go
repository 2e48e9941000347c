package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"runnel/analysis/sql/types"
	"runnel/analysis/template/jinja"
)

// column is dbt's Column. Its type is "" when we could not infer it.
type column struct{ name, dataType string }

func columnList(columns []Column) *jinja.List {
	list := jinja.NewList(make([]jinja.Value, len(columns))...)
	for i, c := range columns {
		list.Items[i] = &column{c.Name, c.Type}
	}
	return list
}

// columnTests are the methods of a Column that ask about its type.
var columnTests = map[string]func(types.Type) bool{
	"is_string":  func(t types.Type) bool { return t.Kind() == types.Text },
	"is_integer": func(t types.Type) bool { return t.Kind().IsInteger() },
	"is_float":   func(t types.Type) bool { return t.Kind().IsFloat() },
	"is_numeric": types.Type.IsDecimal,
	"is_number":  types.Type.IsNumber,
}

func (*column) TypeName() string { return "Column" }

// Key implements jinja.Keyed.
func (c *column) Key() any { return *c }

// parts splits a type such as decimal(9,2).
func (c *column) parts() (base string, sizes []jinja.Value) {
	base, inside, _ := strings.Cut(c.dataType, "(")
	for size := range strings.SplitSeq(strings.TrimSuffix(inside, ")"), ",") {
		if n, err := strconv.ParseInt(strings.TrimSpace(size), 10, 64); err == nil {
			sizes = append(sizes, n)
		} else {
			return c.dataType, []jinja.Value{nil, nil}
		}
	}
	return base, append(sizes, nil)
}

func (c *column) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	switch name {
	case "name", "column":
		return c.name, true
	case "quoted":
		return rendererOf(s).quote(c.name), true
	}
	base, sizes := c.parts()
	unknownType := &jinja.Unknown{Reason: "the type of " + c.name + " is not known"}
	if passes, isTest := columnTests[name]; isTest {
		if c.dataType == "" && !rendererOf(s).trustsTypes() {
			return unknownType, true
		}
		return constant(passes(rendererOf(s).project.Dialect.Types.Parse(c.dataType))), true
	}
	switch name {
	case "dtype", "data_type":
		switch adapter := rendererOf(s).macros.adapter; {
		case c.dataType == "" || !rendererOf(s).trustsTypes():
			return unknownType, true
		case name == "dtype" && !adapter.SizedDtypes:
			return base, true
		case name == "data_type" && adapter.TextDataType != "" && strings.EqualFold(c.dataType, "varchar"):
			return adapter.TextDataType, true
		}
		return c.dataType, true
	case "char_size", "numeric_precision":
		return sizes[0], true
	case "numeric_scale":
		return sizes[1], true
	case "string_size":
		if sizes[0] == nil {
			return constant(int64(256)), true
		}
		return constant(sizes[0]), true
	case "literal":
		return jinja.NewFunc(func(call *jinja.Call) jinja.Value { return call.Text(0, "value", "") + "::" + c.dataType }), true
	case "fields", "mode", "flatten", "can_expand_to":
		return unsupported("Column." + name), true
	}
	return nil, false
}

func translateType(r *renderer, name string) string {
	r.out.ReadAdapter = true
	upper := strings.ToUpper(name)
	if label, found := r.macros.adapter.TypeLabels[upper]; found {
		return label
	} else if upper == "STRING" {
		return "TEXT"
	}
	return name
}

func columnClass() *module {
	create := function(func(r *renderer, c *jinja.Call) jinja.Value {
		return &column{c.Text(0, "column", c.Text(-1, "name", "")), translateType(r, c.Text(1, "dtype", c.Text(-1, "label_or_dtype", "")))}
	})
	class := partial("Column", map[string]jinja.Value{
		"create": create, "from_description": create,
		"translate_type": function(func(r *renderer, c *jinja.Call) jinja.Value { return translateType(r, c.Text(0, "dtype", "")) }),
		"string_type":    jinja.NewFunc(func(c *jinja.Call) jinja.Value { return "character varying(" + c.Text(0, "size", "") + ")" }),
		"numeric_type": function(func(r *renderer, c *jinja.Call) jinja.Value {
			base, precision, scale := c.Text(0, "dtype", ""), c.Text(1, "precision", ""), c.Text(2, "scale", "")
			base = cmp.Or(r.macros.adapter.NumericType, base)
			if precision == "" || scale == "" || r.macros.adapter.UnsizedNumerics {
				return base
			}
			return fmt.Sprintf("%s(%s,%s)", base, precision, scale)
		}),
	})
	class.call = create
	return class
}
