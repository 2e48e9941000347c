// Package materialize gives a node its table or view, with a file for each way of doing so.
package materialize

import (
	"context"

	"runnel/analysis/cursor"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/fingerprint"
	"runnel/runner/state"
	"runnel/runner/verify"
	"runnel/runner/write"
)

// Builder is what the assets of one run share.
type Builder struct {
	State *state.Store
	Sums  *fingerprint.Cache
	Gates *verify.Gates
	// Cursor is the window that the user asked for.
	Cursor cursor.Flags
	// KindAtStart is what a node's relation was before the run, where that is known.
	KindAtStart func(*snapshot.Node) (kind engine.Kind, known bool)
	// OwnerOf gives the node whose table has a state.Key, or nil.
	OwnerOf func(key string) *snapshot.Node
	// OnBuilt is called when a build has been recorded.
	OnBuilt func()
}

// Asset is one attempt at building a node.
type Asset struct {
	*Builder
	*attempt.Attempt
	Recipe *Recipe
	// FromNothing ignores the existing table and builds from nothing.
	FromNothing bool
	// needed are the columns that later runs will need the table to have.
	needed []string
	// reached and late go into the record, for the next run.
	reached *cursor.Value
	late    write.LateColumns
	layout  engine.Layout
	// decorated says that the grants and comments are up to date.
	decorated bool
}

// Asset checks the settings of an attempt's node, which must be one that is written. What dbt built can still be cloned.
func (b *Builder) Asset(a *attempt.Attempt) (*Asset, error) {
	if failure := attempt.CheckSettings(a.Node, a.Settings); failure != nil && (a.Command != "clone" || a.Settings.ForDbt() == "") {
		return nil, failure
	}
	return &Asset{Builder: b, Attempt: a, Recipe: recipeOf(a.Settings)}, nil
}

// Build gives the node its table or view.
func (a *Asset) Build(ctx context.Context) (err error) {
	if err := a.DB.CheckName(a.Node.Relation()); err != nil {
		return err
	}
	if a.layout, err = a.readLayout(); err != nil {
		return err
	}
	pointer, err := a.findPointer(ctx)
	if err != nil {
		return err
	}
	if err := a.materialize(ctx); err != nil {
		return err
	}
	if err := a.decorateUnchanged(ctx); err != nil || a.Settings.Pointer == nil {
		return err
	}
	return a.point(ctx, pointer)
}

func (a *Asset) materialize(ctx context.Context) error {
	if err := a.CheckKeepsHistory(ctx); err != nil {
		return err
	}
	if err := a.forgetEmptyTable(ctx); err != nil {
		return err
	}
	if a.isEmptied() && a.readsAbsence() {
		return a.buildEmptied(ctx)
	}
	switch a.Node.Materialization() {
	case project.AsView:
		return a.view(ctx)
	case project.AsTable:
		return a.table(ctx)
	case project.AsMaterializedView:
		return a.materializedView(ctx)
	case project.AsExternal:
		return a.external(ctx)
	case project.AsIncremental:
		return a.incremental(ctx)
	case project.AsSnapshot:
		return a.snapshot(ctx)
	case project.AsSeed:
		return a.seed(ctx)
	case project.AsImport:
		return a.importFile(ctx)
	}
	return nil
}

// hasTable reports whether the node has a table now. DuckDB takes long to tell a relation's kind, but not its columns.
func (a *Asset) hasTable(ctx context.Context) (bool, error) {
	if a.FromNothing {
		return false, nil
	}
	if kind, known := a.KindAtStart(a.Node); known && (kind == engine.Table || kind == engine.Missing) {
		columns, err := a.Session.Columns(ctx, a.Node.Relation())
		return len(columns) > 0, err
	}
	kind, err := a.Session.Kind(ctx, a.Node.Relation())
	return kind == engine.Table, err
}
