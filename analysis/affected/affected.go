// Package affected finds the nodes that a change can reach, column by column.
//
// Each node gets a summary: a sum for what decides which rows it has, and a sum for how each column's value is computed.
// The sums of what it reads upstream are part of its own, so two revisions give a node the same summary only if it would
// get the same rows from the same sources. Whatever is not understood goes into the sums whole.
package affected

import (
	"context"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"runnel/analysis/compile"
	"runnel/analysis/parallel"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
)

// Nodes gives a test for the nodes of head that are new, whose table may differ from the one that base gives them,
// or whose query reads a column that may. It has an answer for relations and singular tests: see Judges.
func Nodes(ctx context.Context, base, head *snapshot.Snapshot) func(*snapshot.Node) bool {
	both := newRevisions(ctx, base, head)
	old := map[string]*snapshot.Node{}
	for node := range base.All() {
		if node.Enabled && Judges(node) {
			old[node.UniqueID()] = node
		}
	}
	return func(node *snapshot.Node) bool {
		was := old[node.UniqueID()]
		return was == nil || both.before.of(was).withReads() != both.after.of(node).withReads()
	}
}

// Judges reports whether a node has rows of its own that can be summed up.
func Judges(node *snapshot.Node) bool {
	return node.Kind.IsRelation() || node.Kind == project.Analysis || node.Kind == project.Test && node.Test == nil
}

type sum = xxh3.Uint128

// sumOf takes a long text by its own sum, since quoting it is far slower.
func sumOf(parts ...any) sum {
	for i, part := range parts {
		if long, isText := part.(string); isText && len(long) > 64 {
			parts[i] = xxh3.HashString128(long)
		}
	}
	return xxh3.HashString128(fmt.Sprintf("%#v", parts))
}

// summary stands for the contents of a node's table.
type summary struct {
	// rows covers which rows there are, and the values of any column that is not listed.
	rows sum
	// names and columns are parallel to the node's signature. columns is nil when rows covers them too.
	names   []string
	columns []sum
	// reads covers the node's own query and every column that it names, even to no effect: the query may yet fail on one.
	reads sum
}

func (s *summary) whole() sum     { return sumOf(s.rows, s.names, s.columns) }
func (s *summary) withReads() sum { return sumOf(s.whole(), s.reads) }

// summer sums up the nodes of one snapshot, each once.
type summer struct {
	ctx context.Context
	*snapshot.Snapshot
	known map[project.ID]*summary
	// declarations has one for each node that can be summed up.
	declarations map[project.ID]sum
	both         *revisions
}

func newSummer(ctx context.Context, s *snapshot.Snapshot, both *revisions) *summer {
	made := &summer{ctx, s, map[project.ID]*summary{}, map[project.ID]sum{}, both}
	nodes := slices.DeleteFunc(slices.Collect(s.All()), func(node *snapshot.Node) bool { return !node.Enabled || !Judges(node) })
	sums := make([]sum, len(nodes))
	_ = parallel.Each(ctx, len(nodes), func(i int) error {
		sums[i] = made.declaration(nodes[i])
		return nil
	})
	for i, node := range nodes {
		made.declarations[node.ID] = sums[i]
	}
	return made
}

func (s *summer) of(node *snapshot.Node) *summary {
	switch {
	case s.known[node.ID] != nil:
	case s.both.isUntouched(node.ID):
		s.known[node.ID] = &summary{rows: sumOf(node.ID)}
	default:
		s.known[node.ID] = &summary{} // A node on a cycle meets itself.
		s.known[node.ID] = s.summarize(node)
	}
	return s.known[node.ID]
}

// column is the sum of a column that a query reads from a node.
func (s *summer) column(id project.ID, name string) sum {
	node := s.Node(id)
	if node == nil {
		return sumOf(name)
	}
	of := s.of(node)
	if at, listed := node.Signature.Find(s.Project.Dialect, name); listed && at < len(of.columns) {
		return sumOf(node.UniqueID(), name, of.columns[at])
	}
	return sumOf(node.UniqueID(), name, of.rows)
}

func (s *summer) summarize(node *snapshot.Node) *summary {
	result := &summary{}
	for _, column := range node.Signature.Columns {
		result.names = append(result.names, column.Name)
	}
	variants := compile.Inspect(s.ctx, s.Snapshot, node)
	// Any input's rows may bear on the node's. Its columns do as a whole until the query says otherwise.
	inputs, wholeInputs := []any{s.declarations[node.ID]}, []any{}
	for _, parent := range s.Lookup(node.Parents) {
		inputs, wholeInputs = append(inputs, s.of(parent).rows), append(wholeInputs, s.of(parent).whole())
	}
	everything := sumOf(inputs, wholeInputs, s.written(node, variants))
	if len(variants) != 1 || !isPlainlyBuilt(node) || !s.readsAllParents(node, variants[0].Output) {
		result.rows = everything
	} else if q := newQuery(s, variants[0], everything); q == nil {
		result.rows = everything
	} else {
		result.rows, result.columns, result.reads = sumOf(inputs, q.rows()), q.columns(), q.reads()
	}
	// A hook may change or remove rows by any of the node's own columns.
	if len(hooksOf(node)) > 0 {
		result.rows = result.whole()
	}
	return result
}

// isPlainlyBuilt reports whether the node's rows are just those of its query.
func isPlainlyBuilt(node *snapshot.Node) bool {
	return slices.Contains([]project.Materialization{"", project.AsView, project.AsTable, project.AsEphemeral}, node.Materialization())
}

// readsAllParents is false where something other than the query, such as a hook, may read an input.
func (s *summer) readsAllParents(node *snapshot.Node, query *render.Output) bool {
	unread := slices.Clone(node.Parents)
	for _, table := range query.Tables {
		if read := s.Resolve(node.Resource, &table.Reference); read != nil && !table.This {
			unread = slices.DeleteFunc(unread, func(id project.ID) bool { return id == read.ID })
		}
	}
	return len(unread) == 0 && !slices.ContainsFunc(s.renderHooks(node), func(hook *render.Output) bool {
		return slices.ContainsFunc(hook.Tables, func(table render.Table) bool { return !table.This })
	})
}
