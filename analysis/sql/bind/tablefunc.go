package bind

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

var (
	unnesters    = words("unnest")
	exploders    = words("explode explode_outer")
	posExploders = words("posexplode posexplode_outer")
	spreaders    = words("inline inline_outer stack json_tuple untuple")
	depthOptions = words("recursive max_depth")
)

// tableFunction binds a call that stands for a table.
func (b *binder) tableFunction(t *syntax.TableFunc, s *scope) *source {
	call, isCall := t.Expr.(*syntax.Call)
	if !isCall {
		return b.tableOfValue(t, s)
	}
	called := nameOf(call.Func)
	var r *relation
	switch {
	case unnesters.has(called) && b.names.Unnest.ValueTables && len(call.Args) == 1 && len(t.Alias.Columns) == 0:
		return b.valueTable(b.collection(call, call.Args[0], s), t.Alias, t.Offset, t)
	case unnesters.has(called):
		r = b.unnest(call, t, s)
	case exploders.has(called) || posExploders.has(called):
		r = b.explode(call, t, s)
	default:
		r = b.declaredTable(call, t, s)
	}
	var element *column
	hasBareAlias := len(t.Alias.Columns) == 0 && t.Alias.Name.Name != ""
	if b.names.AliasNamesColumn && hasBareAlias && len(r.slots) == 1 && r.closed() {
		only := r.slots[0]
		element = b.define(t.Alias.Name, only.value, only.flow)
		if only.alike(called) {
			r = b.newRelation(2)
			b.add(r, slot{column: element})
			r.tolerated = []name{only.name}
		}
	}
	if t.Ordinality {
		b.add(r, slot{column: b.columns.New(column{name: newName("ordinality", false), value: typed(types.BigInt)})})
	}
	src := b.aliased(source{relation: r, name: called, title: call.Func.Name + "()"}, t.Alias)
	if src.element = element; element != nil {
		b.record(t.Alias.Name.Span, element, Defines)
	}
	if b.names.AliasMayNameColumn && hasBareAlias && len(r.slots) == 1 && r.closed() {
		src.element = b.columns.New(column{name: nameOf(t.Alias.Name), flow: r.slots[0].flow, isConstant: true})
	}
	for i, written := range t.Alias.Types {
		src.slots[i].typ = b.Dialect.Types.FromSyntax(written)
	}
	b.addOffset(src, t.Offset)
	return src
}

func (b *binder) addOffset(src *source, offset syntax.Ident) {
	if offset.Name != "" {
		src.relation = b.copyOf(src.relation, 1)
		position := slot{column: b.define(offset, typed(types.BigInt), nil)}
		b.add(src.relation, position)
		src.offset = []*relation{b.newRelation(1)}
		b.add(src.offset[0], position)
	}
}

// argumentColumn binds an argument whose parts become rows.
func (b *binder) argumentColumn(arg syntax.Expr, s *scope) *column {
	mark := len(b.stack)
	v := b.expr(arg, s)
	b.raise(mark, Derived)
	return b.columns.New(column{value: v, flow: b.collect(mark)})
}

// collection is argumentColumn for UNNEST and its kin. It reports an argument that is a single value.
func (b *binder) collection(call *syntax.Call, arg syntax.Expr, s *scope) *column {
	c := b.argumentColumn(arg, s)
	family, table := c.typ.Family(), b.Dialect.Functions
	_, isOption := arg.(*syntax.Named)
	isSingle := family != types.NoFamily && family != types.Nested && c.literal == types.NotLiteral && !isOption
	if isSingle && !table.FromManual && !table.IsUnion() && b.reporting() {
		message := "'" + call.Func.Name + "' takes an array, not " + b.withType(c.value)
		b.reportAbout(Problem{Code: diag.WrongArguments, Severity: diag.Error, Span: arg.Extent(), Message: message}, c.value)
	}
	return c
}

func (b *binder) elementColumn(array *column, n name) *column {
	element := b.elementOf(array.value)
	element.rowKind = max(element.rowKind, Derived)
	return b.columns.New(column{name: n, value: element, flow: array.flow})
}

// tableOfValue binds TABLE('name'), which may be any table, and Redshift's UNPIVOT x AS v AT k.
func (b *binder) tableOfValue(t *syntax.TableFunc, s *scope) *source {
	if _, isName := t.Expr.(*syntax.Name); isName {
		return b.valueTable(b.argumentColumn(t.Expr, s), t.Alias, t.Offset, t)
	}
	b.argumentColumn(t.Expr, s)
	return b.aliased(source{relation: b.openRelation(dynamicStop), anyName: true}, t.Alias)
}

// valueTable is BigQuery's UNNEST: its alias is the element, and its columns are the element's fields, if it has any.
func (b *binder) valueTable(array *column, alias syntax.Alias, offset syntax.Ident, at syntax.Node) *source {
	element := b.elementColumn(array, cmp.Or(nameOf(alias.Name), newName("f0_", false)))
	element.defined = alias.Name.Span
	r := b.fieldsOf(element, at)
	if len(r.rests) == 1 && element.row == nil {
		r.rests[0].because = "the type of an array's elements isn't known"
		r.rests[0].unlikely = alias.Name.Name != ""
	}
	if b.Dialect.IsUnion() {
		r.tolerated = append(r.tolerated, newName("unnest", false))
	}
	src := b.sources.New(source{relation: r, name: nameOf(alias.Name), title: "UNNEST", aliased: true, anyName: alias.Name.Hole})
	if alias.Name.Name != "" {
		src.element = element
		b.record(alias.Name.Span, element, Defines)
	}
	b.addOffset(src, offset)
	return src
}

// isArrayPath reports whether a table's name is really a column of a table before it.
func (b *binder) isArrayPath(t *syntax.TableName, s *scope) bool {
	if !b.names.ArrayPaths || len(t.Parts) < 2 {
		return false
	}
	src, _ := b.findSource(s, nameOf(t.Parts[0]), false)
	return src != nil || b.lookup(t.Parts[0], s, onlyListed).column != nil
}

func (b *binder) arrayPath(t *syntax.TableName, s *scope) *source {
	alias := t.Alias
	if alias.Name.Name == "" {
		alias.Name = syntax.Ident{Name: t.Parts[len(t.Parts)-1].Name}
	}
	// A schema may have the name of a table.
	b.quiet++
	array := b.argumentColumn(&syntax.Name{At: t.At, Parts: t.Parts}, s)
	b.quiet--
	return b.valueTable(array, alias, t.Offset, t)
}

// unnest is the standard UNNEST: a column for each array. Trino makes more of a map or an array of rows.
func (b *binder) unnest(call *syntax.Call, t *syntax.TableFunc, s *scope) *relation {
	r := b.newRelation(len(call.Args) + 1)
	var arrays []*column
	spreads := false
	for _, arg := range call.Args {
		if option, isNamed := arg.(*syntax.Named); isNamed && depthOptions.has(nameOf(option.Name)) {
			spreads = true
			continue
		}
		array := b.collection(call, arg, s)
		arrays = append(arrays, array)
		element := array.typ.Element()
		mayHoldRows := array.typ.Kind() != types.Array || !element.Known() || element.Kind() == types.Struct
		keepsRows := b.names.Unnest.KeepsStructs || b.names.Unnest.AliasKeepsStructs && t.Alias.Name.Name != "" && !element.Known()
		spreads = spreads || mayHoldRows && !keepsRows || array.typ.Kind() == types.Struct
	}
	if b.names.Unnest.SpreadsInSelect && len(call.Args) == 1 && len(arrays) == 1 && arrays[0].typ.HasFields() {
		return b.fieldsOf(arrays[0], call)
	}
	named := len(t.Alias.Columns)
	if t.Ordinality {
		named--
	}
	if spreads && named != len(arrays) {
		return b.spread(arrays, named)
	}
	for _, array := range arrays {
		element := b.elementColumn(array, newName("unnest", false))
		if b.names.Unnest.OpensLoneField && element.typ.Kind() == types.Struct {
			element.value = value{}
		}
		b.add(r, slot{column: element})
	}
	return r
}

// spread is some number of columns made from the parts of values, or any number if that is below 1.
func (b *binder) spread(values []*column, width int) *relation {
	mark := len(b.stack)
	for _, c := range values {
		b.push(c.flow)
	}
	all := b.collect(mark)
	r := b.newRelation(max(width, 0) + 1)
	if width <= 0 {
		r.rests = []rest{{because: "the columns of a table function aren't known", flow: all}}
	}
	var parts []types.Type
	if len(values) == 1 {
		parts = partTypes(values[0].typ)
	}
	for i := range width {
		c := b.columns.New(column{flow: all})
		if len(parts) == width {
			c.value = values[0].as(parts[i])
		}
		b.add(r, slot{column: c})
	}
	return r
}

// partTypes are those of a map's key and value, or of the fields of an array's elements.
func partTypes(t types.Type) []types.Type {
	if t.Kind() == types.Map {
		return []types.Type{t.Key(), t.Element()}
	}
	var parts []types.Type
	for field := range t.Element().Fields() {
		parts = append(parts, field.Type)
	}
	return parts
}

// explode is Spark's: col for an array, or key and value for a map.
func (b *binder) explode(call *syntax.Call, t *syntax.TableFunc, s *scope) *relation {
	if len(call.Args) != 1 {
		return b.declaredTable(call, t, s)
	}
	of := b.collection(call, call.Args[0], s)
	r := b.newRelation(4)
	if posExploders.has(nameOf(call.Func)) {
		b.add(r, slot{column: b.columns.New(column{name: newName("pos", false), value: typed(types.Integer), flow: of.flow})})
	}
	switch named := len(t.Alias.Columns) - len(r.slots); {
	case of.typ.Kind() == types.Map || named == 2:
		b.add(r, slot{column: b.columns.New(column{name: newName("key", false), value: of.as(of.typ.Key()), flow: of.flow})})
		b.add(r, slot{column: b.elementColumn(of, newName("value", false))})
	case of.typ.Kind() == types.Array || named == 1:
		b.add(r, slot{column: b.elementColumn(of, newName("col", false))})
	default:
		r.rests = []rest{{because: "whether explode reads an array or a map isn't known", flow: of.flow}}
	}
	return r
}

// declaredTable binds any other function, whose columns the function table may list.
func (b *binder) declaredTable(call *syntax.Call, t *syntax.TableFunc, s *scope) *relation {
	function := b.function(call)
	var columns []types.Field
	if function != nil {
		columns = function.Columns()
	} else {
		b.callValue(call, nil, nil, true)
	}
	known := len(columns) > 0 || function != nil && spreaders.has(nameOf(call.Func))
	if !known {
		// Its arguments may be tables, formats or words of its own.
		b.quiet++
		defer func() { b.quiet-- }()
	}
	mark := len(b.stack)
	args := b.tableArguments(call, known, s)
	b.raise(mark, Derived)
	all := b.columns.New(column{flow: b.collect(mark)})
	if len(columns) > 0 {
		return b.listedTable(columns, b.callValue(call, function, args, true), all.flow)
	}
	// Only a bare name, which may be a table's, has no value among the arguments.
	readsNothing := len(all.flow) == 0 && len(args) == len(call.Args)
	if !known && readsNothing && len(t.Alias.Columns) == 0 && !call.Func.Hole {
		return b.copyOf(b.upstream(b.functionAsTable(call)).relation, 1)
	}
	if !known && !slices.ContainsFunc(all.flow, func(o origin) bool { return o.stop == nil }) {
		all.flow = b.stopped(outsideStop(strings.Clone(call.Func.Name) + "()"))
	}
	if b.names.PartialColumnLists && len(t.Alias.Types) == 0 {
		return b.spread([]*column{all}, 0)
	}
	return b.spread([]*column{all}, len(t.Alias.Columns))
}

func (b *binder) tableArguments(call *syntax.Call, known bool, s *scope) []value {
	var args []value
	for _, arg := range call.Args {
		if written, isName := arg.(*syntax.Name); isName && !known {
			if c, _ := b.findCTE(s, nameOf(written.Parts[0])); c != nil {
				b.readCTE(c)
			}
			b.valueOf(b.resolve(written.Parts, s, mayExist))
			continue
		}
		args = append(args, b.expr(arg, s))
	}
	return args
}

// listedTable is the row of a table function. If it has one column, that holds the result of the call.
func (b *binder) listedTable(columns []types.Field, result value, origins flow) *relation {
	r := b.newRelation(len(columns) + 1)
	for _, listed := range columns {
		c := b.columns.New(column{name: newName(listed.Name, false), value: result, flow: origins})
		if len(columns) > 1 {
			c.value = value{typ: listed.Type}
		}
		b.add(r, slot{column: c})
	}
	return r
}

// makesColumns reports whether a call in a select list may stand for several columns, or for one that it names itself.
func (b *binder) makesColumns(call *syntax.Call, aliased bool, s *scope) bool {
	called := nameOf(call.Func)
	switch {
	case spreaders.has(called):
		return !aliased || b.names.Unnest.AliasedCallsSpread
	case exploders.has(called) || posExploders.has(called):
		return !aliased
	case !unnesters.has(called) || len(call.Args) == 0 || !b.names.Unnest.SpreadsInSelect:
		return false
	}
	b.quiet++
	of := b.argumentColumn(call.Args[0], s).typ
	b.quiet--
	if len(call.Args) > 1 {
		return of.Element().Family() == types.NoFamily || of.Element().Family() == types.Nested
	}
	return of.Kind() == types.Struct || !of.Known() && !aliased
}

// arrayJoin binds one array of ClickHouse's ARRAY JOIN. With no alias its elements take the array's place.
func (b *binder) arrayJoin(t *syntax.TableFunc, s *scope) *source {
	r := b.newRelation(1)
	id := t.Alias.Name
	written, isName := t.Expr.(*syntax.Name)
	if isName && b.hasDottedColumns(s, written) {
		r.rests = []rest{{because: "ARRAY JOIN reads a nested table", unlikely: true}}
		return b.sources.New(source{relation: r, name: nameOf(id), notInStar: true})
	}
	element := b.elementColumn(b.argumentColumn(t.Expr, s), nameOf(id))
	if id.Name != "" {
		element.defined = id.Span
		b.record(id.Span, element, Defines)
	} else if isName {
		element.name = nameOf(written.Parts[len(written.Parts)-1])
	}
	if id.Hole {
		b.open(r, b.holeIn(t))
	}
	b.add(r, slot{column: element})
	return b.sources.New(source{relation: r, title: "ARRAY JOIN", notInStar: id.Name != "" || !isName})
}

func (b *binder) hasDottedColumns(s *scope, written *syntax.Name) bool {
	prefix := written.Parts[len(written.Parts)-1].Name + "."
	return slices.ContainsFunc(s.inSight(), func(src *source) bool {
		return slices.ContainsFunc(src.slots, func(c slot) bool { return strings.HasPrefix(c.text, prefix) })
	})
}
