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
type column struct {
	name, dataType string
	// dtype is set for a column that a template made, which keeps the type that it was given apart from its sizes.
	dtype string
}

func columnList(columns []Column) *jinja.List {
	list := jinja.NewList(make([]jinja.Value, len(columns))...)
	for i, c := range columns {
		list.Items[i] = &column{name: c.Name, dataType: c.Type}
	}
	return list
}

// columnTests are the methods of a Column that ask about its type.
var columnTests = map[string]func(types.Type) bool{
	"is_string":  isText,
	"is_integer": func(t types.Type) bool { return t.Kind().IsInteger() },
	"is_float":   func(t types.Type) bool { return t.Kind().IsFloat() },
	"is_numeric": types.Type.IsDecimal,
	"is_number":  types.Type.IsNumber,
	"is_struct":  types.Type.HasFields,
}

func isText(t types.Type) bool { return t.Kind() == types.Text }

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

func (c *column) parsed(r *renderer) types.Type { return r.project.Dialect.Types.Parse(c.dataType) }

func (c *column) unknownType() *jinja.Unknown {
	return &jinja.Unknown{Reason: "the type of " + c.name + " is not known"}
}

func (c *column) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	r := rendererOf(s)
	if passes, isTest := columnTests[name]; isTest {
		if c.dataType == "" && !r.trustsTypes() {
			return c.unknownType(), true
		}
		return constant(passes(c.parsed(r))), true
	}
	switch name {
	case "name", "column":
		return c.name, true
	case "quoted":
		return r.quote(c.name), true
	case "dtype", "data_type", "expanded_data_type":
		if c.dataType == "" || c.dtype == "" && !r.trustsTypes() {
			return c.unknownType(), true
		}
		return c.typeName(r, name == "dtype"), true
	case "char_size", "numeric_precision", "numeric_scale":
		return c.size(r, name), true
	case "string_size":
		return constant(c.stringSize()), true
	case "can_expand_to":
		return jinja.NewFunc(func(call *jinja.Call) jinja.Value {
			other, isColumn := call.Need(0, "other_column").(*column)
			return isColumn && isText(c.parsed(r)) && isText(other.parsed(r)) && other.stringSize() > c.stringSize()
		}), true
	case "literal":
		return jinja.NewFunc(func(call *jinja.Call) jinja.Value { return call.Text(0, "value", "") + "::" + c.typeName(r, false) }), true
	case "fields", "flatten", "mode":
		return c.nesting(r, name)
	}
	helper, found := columnHelpers()[name]
	return helper, found
}

func (c *column) typeName(r *renderer, bare bool) string {
	isUnsizedText := strings.EqualFold(c.dataType, "varchar") || strings.EqualFold(c.dataType, "text")
	switch adapter := r.macros.adapter; {
	case bare && c.dtype != "":
		return c.dtype
	case bare && !adapter.SizedDtypes:
		base, _ := c.parts()
		return base
	case !bare && isUnsizedText && adapter.TextDataType != "":
		return adapter.TextDataType
	}
	return c.dataType
}

func (c *column) size(r *renderer, name string) jinja.Value {
	_, sizes := c.parts()
	switch {
	case isText(c.parsed(r)) != (name == "char_size"):
		return nil
	case name == "numeric_scale":
		return sizes[1]
	}
	return sizes[0]
}

func (c *column) stringSize() int64 {
	_, sizes := c.parts()
	size, _ := sizes[0].(int64)
	return cmp.Or(size, 256)
}

// nesting answers for a struct's columns, which most adapters don't tell of.
func (c *column) nesting(r *renderer, name string) (jinja.Value, bool) {
	r.out.ReadAdapter = true
	switch {
	case !r.macros.adapter.NestedColumns:
		return nil, false
	case c.dataType == "" && !r.trustsTypes():
		return c.unknownType(), true
	case name == "fields":
		return jinja.ListOf(c.fields(r)), true
	case name == "flatten":
		return constant(jinja.ListOf(c.leaves(r))), true
	}
	return unsupported("Column." + name), true
}

func (c *column) fields(r *renderer) (fields []*column) {
	for field := range c.parsed(r).Fields() {
		fields = append(fields, &column{name: field.Name, dataType: field.Type.Spell(r.project.Dialect.Types)})
	}
	return fields
}

// leaves are the columns inside a struct at any depth, with dotted names, or else the column itself.
func (c *column) leaves(r *renderer) (leaves []*column) {
	for _, field := range c.fields(r) {
		field.name = c.name + "." + field.name
		leaves = append(leaves, field.leaves(r)...)
	}
	if leaves == nil {
		return []*column{c}
	}
	return leaves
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

func stringType(size string) string { return "character varying(" + size + ")" }

func numericType(r *renderer, base, precision, scale string) string {
	base = cmp.Or(r.macros.adapter.NumericType, base)
	if precision == "" || scale == "" || r.macros.adapter.UnsizedNumerics {
		return base
	}
	return fmt.Sprintf("%s(%s,%s)", base, precision, scale)
}

// newColumn is the class's constructor, which joins a type and its sizes.
func newColumn(r *renderer, c *jinja.Call) jinja.Value {
	made := &column{name: c.Text(0, "column", ""), dtype: c.Text(1, "dtype", "")}
	made.dataType, r.out.ReadAdapter = made.dtype, true
	if strings.Contains(made.dtype, "(") {
		return made
	}
	switch given, length := made.parsed(r), c.Text(2, "char_size", ""); {
	case isText(given) && length != "":
		made.dataType = stringType(length)
	case given.IsDecimal():
		made.dataType = numericType(r, made.dtype, c.Text(3, "numeric_precision", ""), c.Text(4, "numeric_scale", ""))
	}
	return made
}

// columnHelpers are the methods of the class, which a column has too.
func columnHelpers() map[string]jinja.Value {
	return map[string]jinja.Value{
		"create": function(func(r *renderer, c *jinja.Call) jinja.Value {
			dtype := translateType(r, c.Text(1, "label_or_dtype", ""))
			return &column{c.Text(0, "name", ""), dtype, dtype}
		}),
		"from_description": jinja.NewFunc(func(c *jinja.Call) jinja.Value {
			made := &column{name: c.Text(0, "name", ""), dataType: c.Text(1, "raw_data_type", "")}
			made.dtype, _ = made.parts()
			return made
		}),
		"translate_type": function(func(r *renderer, c *jinja.Call) jinja.Value { return translateType(r, c.Text(0, "dtype", "")) }),
		"string_type":    jinja.NewFunc(func(c *jinja.Call) jinja.Value { return stringType(c.Text(0, "size", "")) }),
		"numeric_type": function(func(r *renderer, c *jinja.Call) jinja.Value {
			return numericType(r, c.Text(0, "dtype", ""), c.Text(1, "precision", ""), c.Text(2, "scale", ""))
		}),
	}
}

func columnClass() *module {
	class := partial("Column", columnHelpers())
	class.call = function(newColumn)
	return class
}
