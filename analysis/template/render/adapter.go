package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
)

func apiObject() *module {
	return &module{name: "api", attrs: map[string]jinja.Value{"Relation": relationClass(), "Column": columnClass()}}
}

func adapterObject() *module {
	attrs := map[string]jinja.Value{
		"Relation": relationClass(), "Column": columnClass(), "config": runtimeConfig(),
		"type": function(func(r *renderer, _ *jinja.Call) jinja.Value {
			r.readTarget = true
			if r.doubtsAdapter() {
				return unknownTarget("type")
			}
			return cmp.Or(r.scope.Target.String("type"), r.project.Target.Adapter)
		}),
		"dispatch": function(func(r *renderer, c *jinja.Call) jinja.Value {
			return r.dispatch(c.State, c.Text(1, "macro_namespace", ""), c.Str(c.Need(0, "macro_name")))
		}),
		"quote": lenientFunction(func(r *renderer, c *jinja.Call) jinja.Value { return r.quote(c.Str(c.Need(0, "identifier"))) }),
		"quote_as_configured": function(func(r *renderer, c *jinja.Call) jinja.Value {
			if quoted, _ := policyDict(r.project.Quoting, true).Field(c.Text(1, "quote_key", "")); quoted == true {
				return r.quote(c.Text(0, "identifier", ""))
			}
			return c.Need(0, "identifier")
		}),
		"get_relation":                 function(getRelation),
		"get_columns_in_relation":      function(getColumns),
		"get_missing_columns":          function(getMissingColumns),
		"get_column_schema_from_query": function(getQueryColumns),
		"execute":                      lenientFunction(execute),
		"add_query":                    lenientFunction(addQuery),
		"commit":                       constant(""),
	}
	// As in dbt, these are macros that a project can replace.
	for _, name := range []string{"drop_relation", "truncate_relation", "rename_relation", "create_schema", "drop_schema"} {
		attrs[name] = function(func(r *renderer, c *jinja.Call) jinja.Value {
			c.Forward(builtins()[name])
			return ""
		})
	}
	// These are written in builtin/catalog.sql.
	for name := range strings.FieldsSeq(`check_schema_exists already_exists get_columns_in_table quote_seed_column expand_target_column_types`) {
		attrs[name] = function(func(_ *renderer, c *jinja.Call) jinja.Value { return c.Forward(builtins()["_adapter_"+name]) })
	}
	// Runnel asks the warehouse each time, so it has no cache to keep up.
	for _, name := range []string{"cache_added", "cache_dropped", "cache_renamed"} {
		attrs[name] = constant("")
	}
	return partial("adapter", attrs)
}

// quote puts quotes around a name and, like dbt, changes nothing inside it.
func (r *renderer) quote(name string) string {
	r.out.ReadAdapter = true
	marks := r.project.Dialect.QuoteIdent("")
	return marks[:1] + name + marks[1:]
}

func (r *renderer) warehouse() Warehouse {
	if r.Run == nil {
		return nil
	}
	if r.holdsShared && r.Run.Warehouse != nil {
		return yieldingWarehouse{r}
	}
	return r.Run.Warehouse
}

// offline returns why the warehouse can't be asked, or nil when it can.
func (r *renderer) offline(what string) *jinja.Unknown {
	if r.warehouse() == nil {
		return &jinja.Unknown{Reason: what + " needs the warehouse"}
	}
	return nil
}

// getRelation takes the project's relations to exist, and the subject itself when it is built incrementally.
func getRelation(r *renderer, c *jinja.Call) jinja.Value {
	if r.waits(c.State) {
		return nil
	}
	found := createRelation(r, c).(*relation)
	unknown := r.offline("whether " + found.Identifier + " exists")
	if unknown != nil && found.entry == nil {
		r.out.ReadGraph = true
		r.identify(c.State, found, r.Graph.Stored(unquoted(found.Identifier)))
	}
	switch {
	case unknown == nil:
		kind, err := r.warehouse().Kind(r.ctx, found.Relation)
		if found.kind = kind; err != nil {
			return c.Fail("%v", err)
		}
	case found.entry == nil, r.changedTables, !r.takesToExist(found):
		return unknown
	case found.table.This && !r.Incremental:
		r.out.AskedIncremental = true
	case found.entry.Resource.Kind == project.Model && found.entry.Config.Materialized() == "view":
		found.kind = "view"
	default:
		found.kind = "table"
	}
	if found.kind == "" {
		return nil
	}
	return found
}

// takesToExist is certain of what the project builds before the subject, and guesses for a source or any other node.
func (r *renderer) takesToExist(found *relation) bool {
	if found.table.This {
		return true
	}
	isFound := func(parent *Entry) bool { return parent.ID == found.entry.ID }
	if found.entry.Resource.Kind != project.Source && slices.ContainsFunc(r.parents(), isFound) {
		return true
	}
	if _, _, inCatalog := r.Graph.Columns(found.entry.ID); inCatalog {
		return r.guess(GuessedFromCatalog)
	}
	return r.guess(GuessedSchema)
}

func getColumns(r *renderer, c *jinja.Call) jinja.Value { return r.columnsOf(c, c.Need(0, "relation")) }

func (r *renderer) columnsOf(c *jinja.Call, subject jinja.Value) jinja.Value {
	if r.waits(c.State) {
		return jinja.NewList()
	}
	of, isRelation := subject.(*relation)
	if !isRelation {
		return r.unknownColumns("the columns of " + c.Readable(subject) + " are not known")
	}
	if r.warehouse() != nil {
		columns, err := r.warehouse().Columns(r.ctx, of.Relation)
		if err != nil {
			return c.Fail("%v", err)
		}
		return columnList(columns)
	}
	if of.entry != nil && !of.table.This && !r.changedTables {
		columns, closed, advisory := r.Graph.Columns(of.entry.ID)
		if closed && (!advisory || r.guess(GuessedFromCatalog)) {
			return columnList(columns)
		}
	}
	return r.unknownColumns("the columns of " + of.Identifier + " are not all known")
}

func getMissingColumns(r *renderer, c *jinja.Call) jinja.Value {
	present := map[string]bool{}
	for _, item := range c.Items(r.columnsOf(c, c.Need(1, "to_relation"))) {
		present[strings.ToLower(item.(*column).name)] = true
	}
	missing := jinja.NewList()
	for _, item := range c.Items(r.columnsOf(c, c.Need(0, "from_relation"))) {
		if !present[strings.ToLower(item.(*column).name)] {
			missing.Items = append(missing.Items, item)
		}
	}
	return missing
}

// changesTables finds a statement after which the warehouse may differ from what the project builds.
var changesTables = regexp.MustCompile(`(?i)(^|[;\n])\s*(drop|alter)\s`)

// query runs SQL, or returns the Unknown that its result is.
func (r *renderer) query(c *jinja.Call) ([]Column, [][]any, jinja.Value) {
	statement := c.Need(0, "sql")
	if r.waits(c.State) {
		return nil, nil, nil
	}
	if unknown := r.offline("the result of a query"); unknown != nil {
		r.changedTables = r.changedTables || changesTables.MatchString(c.Readable(statement))
		return nil, nil, unknown
	}
	if unknown := c.UnknownIn(statement); unknown != nil {
		return nil, nil, c.Fail("A query can't be run, because %s", unknown.Reason)
	}
	if strings.TrimSpace(c.Str(statement)) == "" {
		return nil, nil, nil
	}
	columns, rows, err := r.warehouse().Query(r.ctx, c.Str(statement))
	if err != nil {
		return nil, nil, c.Fail("%v", err)
	}
	return columns, rows, nil
}

func getQueryColumns(r *renderer, c *jinja.Call) jinja.Value {
	columns, _, unknown := r.query(c)
	if unknown != nil {
		return unknown
	}
	return columnList(columns)
}

func execute(r *renderer, c *jinja.Call) jinja.Value {
	columns, rows, unknown := r.query(c)
	if unknown != nil {
		return jinja.NewTuple(unknown, unknown)
	}
	response := jinja.NewDict("_message", "OK", "code", nil, "rows_affected", int64(len(rows)))
	return jinja.NewTuple(response, newResultTable(c.State, columns, rows))
}

// addQuery refuses parameters, which would otherwise be dropped.
func addQuery(r *renderer, c *jinja.Call) jinja.Value {
	if c.Truth(c.Arg(2, "bindings", nil)) {
		return unsupported("adapter.add_query with bindings")
	}
	return execute(r, c)
}

func storeResult(r *renderer, c *jinja.Call) jinja.Value {
	table := c.Arg(2, "agate_table", nil)
	var rows jinja.Value = jinja.NewList()
	if result, isResult := table.(*resultTable); isResult {
		rows = result.tuples()
	} else if table != nil {
		rows = table
	}
	if r.results == nil {
		r.results = jinja.NewDict()
	}
	r.results.Set(c.Text(0, "name", ""), jinja.NewDict("response", c.Arg(1, "response", nil), "data", rows, "table", table))
	return ""
}

func loadResult(r *renderer, c *jinja.Call) jinja.Value {
	if r.waits(c.State) || r.results == nil {
		return nil
	}
	result, _ := r.results.Field(c.Text(0, "name", ""))
	return result
}
