// Package diff says how a model's current SQL would change its table. It only reads, and the engine does the comparing:
// counts and a few sample rows are all that come back.
package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/runner/deferral"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/preview"
)

// DefaultSamples is how many rows of each kind of change a user is shown.
const DefaultSamples = 5

// Request says what to compare.
type Request struct {
	Node *snapshot.Node
	// Against names the target that has the table, or is "" for the project's own.
	// Unless Defer is set, that target also stands in for what the model reads and is not built.
	Against string
	Defer   *deferral.Baseline
	// Key replaces the inferred keys. It is verified as they are.
	Key []string
	// Samples is the most rows to give of each kind of change.
	Samples int
}

// Result is the JSON of `runnel diff`. Old is the table, and new the query.
type Result struct {
	Model string `json:"model"`
	Table string `json:"table"`
	// Matched says that rows were paired by Key, which is empty for a model of one row. Otherwise whole rows were
	// compared, and one that changed counts as removed and added.
	Matched bool     `json:"matched"`
	Key     []string `json:"key"`
	Rows    Rows     `json:"rows"`
	Columns []Column `json:"columns"`
	Samples []Sample `json:"samples"`
	// Downstream has the ids of all that the changed columns reach. DownstreamOfRows has those of all that builds on
	// the model, when rows come or go.
	Downstream       []string `json:"downstream"`
	DownstreamOfRows []string `json:"downstream_of_rows"`
	Notices          []string `json:"notices"`
}

// Rows counts the rows by what happens to them. Only the columns that both sides have are compared.
type Rows struct {
	Added   int64 `json:"added"`
	Removed int64 `json:"removed"`
	Changed int64 `json:"changed"`
	Same    int64 `json:"same"`
}

// Change is what happens to a row or a column.
type Change string

// The changes. Only a column is Retyped, and only a row Changed.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
	Retyped Change = "retyped"
)

// Column is a column of either side. Its type is "" on a side that lacks it, or where the engine gives none.
type Column struct {
	Name string `json:"name"`
	// Changed counts the paired rows whose value differs.
	Changed    int64    `json:"changed"`
	OldType    string   `json:"old_type"`
	NewType    string   `json:"new_type"`
	Change     Change   `json:"change,omitzero"`
	Downstream []string `json:"downstream,omitempty"`
}

// Differs reports whether anything about the column would change.
func (c Column) Differs() bool { return c.Changed > 0 || c.Change != "" }

// Sample is a row that differs, as each side has it. Its cells are as a preview's.
type Sample struct {
	Change Change   `json:"change"`
	Old    data.Map `json:"old,omitempty"`
	New    data.Map `json:"new,omitempty"`
	// Columns are those whose values differ, in a row that is Changed.
	Columns []string `json:"columns,omitempty"`
}

// Differs reports whether a build would change anything.
func (r *Result) Differs() bool {
	return r.Rows.Added+r.Rows.Removed+r.Rows.Changed > 0 || slices.ContainsFunc(r.Columns, Column.Differs)
}

// Compare runs a model's query against its table.
func Compare(ctx context.Context, s *snapshot.Snapshot, open engine.Opener, request Request) (*Result, error) {
	if !request.Node.HasQueryAndTable() {
		return nil, fmt.Errorf("only a SQL model with a table or a view can be compared, and %s is not one", request.Node.DisplayName())
	}
	against, err := loadTarget(ctx, s, request.Against)
	if err != nil {
		return nil, err
	}
	var result *Result
	err = preview.WithSource(ctx, s, open, request.Node, cmp.Or(request.Defer, against), func(source *preview.Source) error {
		table, err := findTable(ctx, source, against)
		if err != nil {
			return err
		}
		c, err := newComparison(ctx, source, table, request.Samples)
		if err != nil {
			return err
		}
		result = c.result
		return c.run(ctx, request.Key)
	})
	if errors.Is(err, engine.ErrNoDriver) {
		return nil, fmt.Errorf("a comparison needs a connection of Runnel's own: %w", err)
	} else if err != nil {
		return nil, err
	}
	result.addDownstream(s, request.Node)
	return result, nil
}

// serverKeys are the settings of a profile that say which server it is on.
var serverKeys = []string{"host", "port", "account"}

// loadTarget gives nil when the name is "" or that of the project's own target.
func loadTarget(ctx context.Context, s *snapshot.Snapshot, name string) (*deferral.Baseline, error) {
	own := s.Project.Target
	if name == "" || name == own.Name {
		return nil, nil
	}
	other, err := deferral.Load(ctx, s, deferral.Options{Target: name})
	if err != nil {
		return nil, fmt.Errorf("the tables of '%s' are out of reach: %w", name, err)
	}
	for _, key := range serverKeys {
		if !strings.EqualFold(own.Connection.String(key), other.Connection.Connection.String(key)) {
			return nil, fmt.Errorf("'%s' and '%s' differ in their %s, so one query can't read both; use --target %[1]s to run the model there", name, own.Name, key)
		}
	}
	return other, nil
}

// findTable gives the name of the table to compare with, which must exist.
func findTable(ctx context.Context, source *preview.Source, against *deferral.Baseline) (string, error) {
	node, relation, place := source.Node, source.RelationOf(source.Node), "yet"
	if against != nil {
		var found bool
		if relation, found = against.Of(node); !found {
			return "", outcome.FailAt(node, diag.BuildError, "'%s' has no table in %s", node.DisplayName(), against.Name())
		}
		if err := source.DB.Reach(ctx, *against.Connection); err != nil {
			return "", err
		}
		place = "in " + against.Name()
	}
	kind, err := source.Attempt.Session.Kind(ctx, relation)
	if err == nil && kind == engine.Missing {
		err = outcome.FailAt(node, diag.BuildError, "'%s' is not built %s, so there is no table to compare with", node.DisplayName(), place)
	}
	return source.DB.Name(relation), err
}
