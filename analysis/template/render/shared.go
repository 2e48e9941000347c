package render

import (
	"context"
	"sync"

	"runnel/analysis/project"
	"runnel/analysis/template/jinja"
)

// Shared is the `graph` of one run. As in dbt, what one template stores in it, the later ones find:
// packages keep their state there between the start hooks, the tests and the end hooks.
//
// Templates' values are not safe to share, so only one render that has read `graph` runs at a time.
// It lets the others run whenever it waits for the warehouse.
type Shared struct {
	mu    sync.Mutex
	graph *jinja.Dict
}

func (r *renderer) sharedGraph() *jinja.Dict {
	shared := r.Run.Shared
	if !r.holdsShared {
		shared.mu.Lock()
		r.holdsShared = true
	}
	if shared.graph == nil {
		shared.graph = newGraph()
	}
	return shared.graph
}

func (r *renderer) releaseShared() {
	if r.holdsShared {
		r.holdsShared = false
		r.Run.Shared.mu.Unlock()
	}
}

// outside lets other renders run until the function that it returns is called. No template's value may be touched meanwhile.
func (r *renderer) outside() (back func()) {
	if !r.holdsShared {
		return func() {}
	}
	r.releaseShared()
	return func() { r.sharedGraph() }
}

// yieldingWarehouse is the warehouse of a render that holds the shared graph.
type yieldingWarehouse struct{ *renderer }

func (w yieldingWarehouse) Query(ctx context.Context, sql string) ([]Column, [][]any, error) {
	defer w.outside()()
	return w.Run.Warehouse.Query(ctx, sql)
}

func (w yieldingWarehouse) Kind(ctx context.Context, relation project.Relation) (string, error) {
	defer w.outside()()
	return w.Run.Warehouse.Kind(ctx, relation)
}

func (w yieldingWarehouse) Columns(ctx context.Context, relation project.Relation) ([]Column, error) {
	defer w.outside()()
	return w.Run.Warehouse.Columns(ctx, relation)
}

// substitute may render another template, which may want the shared graph too.
func (r *renderer) substitute(entry *Entry, written string) string {
	defer r.outside()()
	return r.Run.Substitute(entry, written)
}
