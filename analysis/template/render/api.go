// Package render runs a resource's template in dbt's context, giving SQL, a source map, references and config.
package render

import (
	"context"
	"iter"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/text"
)

// Discovery is the result of the first pass, which is dbt's parse: `execute` is false and no other resource is seen.
// It depends only on the resource, the settings and the macros in MacroNames.
type Discovery struct {
	// Config is the resource's Config, then its config() calls, then its Overrides.
	Config project.Config
	// ConfigCalls are the arguments of each config() call.
	ConfigCalls []data.Map
	// ConfigPlaces are the resource's, and the arguments of config() calls.
	ConfigPlaces []project.KeyPlace
	// References are every ref and source that was reached, hooks and test arguments included, not yet resolved.
	// The resource's own References are not repeated here.
	References []project.Reference
	// Relation is the name that the generate_*_name macros give a model, seed or snapshot, or a source's own.
	Relation project.Relation
	// Output is the SQL to analyse, with a placeholder for each relation. It is nil when the resource has no SQL to
	// analyse or needs the second pass: it read `execute`, `graph`, the warehouse, or a part of a relation's name.
	Output *Output
	// NeedsSecondPass says that Render must run, in graph order.
	NeedsSecondPass bool
	// ReadTarget says that a template looked at the connection, so that another target may give another result.
	ReadTarget bool
	// ReadsInvocation says that Config or Relation may rest on the clock or the command, and so differ from run to run.
	ReadsInvocation bool
	// MacroNames are the bare names of all macros that were looked for, found or not. The slice may be shared.
	MacroNames  []string
	Diagnostics []diag.Diagnostic
}

// Output is rendered SQL.
type Output struct {
	SQL string
	// Tables are the relations that were written into SQL.
	Tables []Table
	// Holes give the reason for each text.HoleWord, by index.
	Holes []string
	// Failed says that an error cut the render short, so SQL is not worth parsing.
	Failed bool
	// AskedIncremental says that the template's result may differ with Request.Incremental.
	AskedIncremental bool
	// ReadGraph says that the template looked at resources which it does not reference.
	ReadGraph bool
	// Guesses are what the render took for granted, and Approximations the calls behind GuessedMacro.
	Guesses        Guesses
	Approximations []Approximation
	// ReadAdapter says that another adapter may give other SQL: through dispatch, its quotes or its names of types.
	ReadAdapter bool
	// Volatile says that the SQL holds a value of this run, such as the time or the invocation id.
	Volatile bool
	// References are all that the second pass reached. Those under `execute` or is_incremental() are new: dbt refuses them.
	References []project.Reference
	// MacroNames and Diagnostics are set by the second pass alone; the first has them in Discovery.
	MacroNames  []string
	Diagnostics []diag.Diagnostic

	SourceMap
}

// Approximation is a call of a macro whose result is unknown, and for which SQL with the same columns was written.
type Approximation struct {
	Call text.Location
	// StarOf is the relation, as written, for whose columns a bare `*` stands.
	StarOf string
}

// SourceMap leads between rendered SQL and the file.
type SourceMap interface {
	// Locate gives the text that wrote span: the same bytes (exact), or else the call that made them.
	Locate(span text.RenderedSpan) (at text.Location, exact bool)
	// Offsets lists where a byte of the file was written: never, once, or once for each turn of a loop.
	Offsets(inFile int) []int
}

// Table is a relation's name as it was written into SQL.
type Table struct {
	Written string
	// This marks the resource's own relation; otherwise Reference says which is meant.
	This      bool
	Reference project.Reference
}

// Request asks for the second pass, for analysis, for `compile` or for a build.
type Request struct {
	Subject *Entry
	Graph   Graph
	// Template replaces the subject's own, for a hook, a test's setting or an inline query.
	Template *text.Excerpt
	// Incremental is the answer of is_incremental().
	Incremental bool
	// NoGuesses leaves unknown what analysis would otherwise guess.
	NoGuesses bool
	// Run is nil in analysis, where what it would give is unknown.
	Run *Run
	// Unwanted, once it is closed, cuts the render short. The caller must then drop the output.
	Unwanted <-chan struct{}
}

// Entry is a resource as templates see it.
type Entry = dbtnode.Entry

// Graph is the rest of the project.
type Graph interface {
	dbtnode.Graph
	// Columns are those that we inferred for a resource that the subject references. Others may exist unless closed,
	// and if advisory the list may be out of date.
	Columns(id project.ID) (columns []Column, closed, advisory bool)
	// Entries are the resources of `graph`, in the order of their IDs.
	Entries() iter.Seq[*Entry]
	// Candidates are the few of them that may be behind one of dbt's unique ids.
	Candidates(uniqueID string) []*Entry
	// Stored lists the entries whose table has that name, in any letter case and any schema.
	Stored(identifier string) []*Entry
}

// Column is a name and a type in the dialect's spelling, which is "" when unknown.
type Column struct{ Name, Type string }

// Run is what only a command that the user gave can supply.
type Run struct {
	// Warehouse answers introspection. With none, as in `compile`, it is answered as in analysis.
	Warehouse Warehouse
	project.Invocation
	// Variables are more names for the template, as data values: `results`, a job's parameters, a cursor's bounds.
	Variables map[string]any
	// Arguments are the flags of the command, by dbt's names.
	Arguments data.Map
	// Overrides are a unit test's.
	Overrides Overrides
	// Substitute may replace the SQL written for a relation: a cursor's filter, a unit test's rows, a staged table.
	Substitute func(entry *Entry, written string) string
	// WithNoRows, if set, is applied after Substitute to what ref and source give, unless the template calls render().
	WithNoRows func(written, identifier string) string
	// Deferred are the resources that ref and source find in another target.
	Deferred map[project.ID]project.Relation
	Log      func(message string)
	// Shared, if set, is the `graph` that all the templates of the run see.
	Shared *Shared
	// WarningsFail makes exceptions.warn an error.
	WarningsFail bool
}

// Overrides beat every other value of their names.
type Overrides struct {
	// Macros give what a call returns, by bare name or as "package.name".
	Macros    data.Map
	Vars, Env data.Map
}

// Warehouse is a live connection.
type Warehouse interface {
	// Query runs any statement. Cells are data values, time.Time, or json.Number for an exact number.
	Query(ctx context.Context, sql string) (columns []Column, rows [][]any, err error)
	// Kind is "table", "view", or "" when the relation does not exist.
	Kind(ctx context.Context, relation project.Relation) (string, error)
	Columns(ctx context.Context, relation project.Relation) ([]Column, error)
}
