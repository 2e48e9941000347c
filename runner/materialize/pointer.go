package materialize

import (
	"cmp"
	"context"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/state"
)

const (
	pointerKey   = "latest_version_pointer"
	pointerMacro = "generate_latest_version_pointer_alias"
)

// findPointer names the view that stands for the latest version of a model. It refuses a name whose rows would be lost.
func (a *Asset) findPointer(ctx context.Context) (pointer project.Relation, err error) {
	if a.Settings.Pointer == nil {
		return pointer, nil
	}
	pointer = a.Node.Relation()
	pointer.Identifier = cmp.Or(a.Settings.Pointer.Alias, a.Node.Name)
	if a.Snapshot.Macros.Overrides(pointerMacro) {
		const custom = "config.get('" + pointerKey + "').get('alias') if config.get('" + pointerKey + "') is mapping else none"
		if pointer.Identifier, err = renderText(ctx, a.Attempt, pointerKey, "{{ "+pointerMacro+"("+custom+", model) }}"); err != nil {
			return pointer, err
		}
		pointer.Identifier = strings.TrimSpace(pointer.Identifier)
	}
	key := state.Key(a.DB, pointer)
	if owner := a.OwnerOf(key); owner != nil {
		return pointer, outcome.FailAtKey(a.Node, pointerKey, diag.DuplicateName, "The %s of '%s' would replace %s, which belongs to '%s'; give it an alias, or turn it off",
			pointerKey, a.Node.DisplayName(), a.DB.Name(pointer), owner.DisplayName())
	}
	kind, err := a.Session.Kind(ctx, pointer)
	record, _ := a.State.Get(key)
	// A table that is on no record may be an incremental one too, from before the model had versions.
	if kind == engine.Table && record.As != project.AsTable && !a.mayDropHistory() {
		return pointer, outcome.FailAtKey(a.Node, pointerKey, diag.BuildError, "The %s of '%s' would replace the table %s, which may hold rows that "+
			"nothing else has. To replace it, build with --full-refresh", pointerKey, a.Node.DisplayName(), a.DB.Name(pointer))
	}
	return pointer, err
}

// point makes the view. As in dbt, it gets the model's grants, and none of its hooks or comments.
func (a *Asset) point(ctx context.Context, pointer project.Relation) error {
	return a.Session.Transaction(ctx, func() error {
		layout := engine.Layout{ViewSecurity: a.layout.ViewSecurity}
		if err := a.Session.ReplaceView(ctx, pointer, "select * from "+a.DB.Name(a.Node.Relation()), layout); err != nil {
			return err
		}
		return a.setGrants(ctx, pointer, true)
	})
}
