package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"runnel/analysis/dbtnode"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/fingerprint"
	"runnel/runner/materialize"
	"runnel/runner/outcome"
	"runnel/runner/state"
	"runnel/runner/verify"
	"runnel/runner/write"
)

// Run is one command's hold on the target. Its methods are safe from any goroutine.
type Run struct {
	*attempt.Invocation
	State *state.Store

	options Options
	// nodes are the assets and tests to work on, in the order in which they are shown.
	nodes   []*snapshot.Node
	builder *materialize.Builder
	gates   *verify.Gates
	// writers are the nodes that a build writes, and sources all sources, by the key of their table.
	writers, sources map[string][]*snapshot.Node
	// found is what each schema held when it was first looked at.
	found map[project.Relation]map[string]engine.Kind
	sums  fingerprint.Cache
	stale *staleness

	mu     sync.Mutex // Guards the fields below, and calls of Progress.
	report outcome.Report
	total  int
}

func newRun(ctx context.Context, s *snapshot.Snapshot, options Options, command string) (*Run, error) {
	invocation, err := attempt.NewInvocation(ctx, s, command, options.FullRefresh)
	if err != nil {
		return nil, err
	}
	invocation.Empty, invocation.Baseline = options.Empty, options.Defer
	options.Nodes = invocation.Current(options.Nodes)
	r := &Run{
		Invocation: invocation, options: options,
		found: map[project.Relation]map[string]engine.Kind{}, report: outcome.Report{Results: []*outcome.Result{}},
	}
	r.report.Snapshot, r.report.Invocation, r.Arguments = r.Snapshot, r.Invocation.Invocation, dbtArguments(options.Arguments)
	r.Notice = func(message string) { r.tell(Event{Kind: Notice, Message: message}) }
	r.nodes = slices.DeleteFunc(slices.Clone(options.Nodes), func(node *snapshot.Node) bool { return !isWork(s, node, options.Freshness) })
	slices.SortFunc(r.nodes, snapshot.Compare)
	r.nodes = slices.Compact(r.nodes)
	r.Selected = make([]any, len(options.Nodes))
	for i, node := range options.Nodes {
		r.Selected[i] = dbtnode.ID(node.Resource)
	}
	return r, nil
}

// isWork reports whether a run has anything to build or to check for a node.
func isWork(s *snapshot.Snapshot, node *snapshot.Node, freshness bool) bool {
	return !isBlank(s, node) && (node.IsWritten() || node.Kind.IsTest() || freshness && verify.HasFreshness(node))
}

// isBlank tells an empty file from one that could not be read, which must fail.
func isBlank(s *snapshot.Snapshot, node *snapshot.Node) bool {
	return node.IsBlank() && attempt.CheckCompiles(s, node) == nil
}

// Open connects to the target, and unless readOnly waits for its lock. The caller must Close the run.
func Open(ctx context.Context, s *snapshot.Snapshot, options Options, readOnly bool) (*Run, error) {
	if err := checkProject(s); err != nil {
		return nil, err
	}
	r, err := newRun(ctx, s, options, BuildCommand)
	if err != nil {
		return nil, err
	}
	return r, r.open(ctx, readOnly)
}

func (r *Run) open(ctx context.Context, readOnly bool) (err error) {
	if err = r.Connect(ctx, r.options.Open.With(func(o *engine.Options) { o.ForBuild = true }), readOnly); err != nil {
		return err
	}
	if refusals := settings.Refusals(r.Snapshot.Project); len(refusals) > 0 {
		err = errors.New("nothing was run, because " + strings.Join(refusals, "; "))
	} else if !readOnly {
		err = r.DB.Lock(ctx)
	}
	if err == nil {
		err = r.WithSession(ctx, func(session *engine.Session) error { return r.prepare(ctx, session) })
	}
	if err != nil {
		return errors.Join(err, r.Close())
	}
	return nil
}

// Close lets go of the database.
func (r *Run) Close() error { return r.DB.Close() }

// prepare reads the state, narrows the selection by it, and makes the selection's schemas ready.
func (r *Run) prepare(ctx context.Context, session *engine.Session) (err error) {
	if r.State, err = state.Load(ctx, session); err != nil {
		return err
	}
	r.stale = &staleness{snapshot: r.Snapshot, sums: &r.sums, built: r.lastBuilt, replaced: r.wasReplaced}
	r.indexTables()
	for _, node := range r.nodes {
		if node.IsWritten() || verify.StoresFailures(node) {
			if err := r.prepareSchema(ctx, session, node.Relation()); err != nil {
				return fmt.Errorf("preparing the schema of %s: %w", node.DisplayName(), err)
			}
		}
	}
	if r.options.OnlyStale || r.options.NoStale {
		r.filterByStaleness(ctx)
	}
	if err := r.Defer(ctx, session, r.ownNodes()); err != nil {
		return err
	}
	r.gates = verify.NewGates(r.nodes)
	r.builder = &materialize.Builder{
		State: r.State, Sums: &r.sums, Gates: r.gates, Cursor: r.options.Cursor, KindAtStart: r.kindAtStart, OnBuilt: r.stale.forget,
		OwnerOf: r.ownerOf,
	}
	return nil
}

func (r *Run) indexTables() {
	r.writers, r.sources = map[string][]*snapshot.Node{}, map[string][]*snapshot.Node{}
	add := func(index map[string][]*snapshot.Node, node *snapshot.Node) {
		key := state.Key(r.DB, node.Relation())
		index[key] = append(index[key], node)
	}
	for node := range r.Snapshot.All() {
		if node.Enabled && node.IsWritten() {
			add(r.writers, node)
		}
		if node.Kind == project.Source {
			add(r.sources, node)
		}
	}
}

// IsSource reports whether the project declares a table as a source.
func (r *Run) IsSource(relation project.Relation) bool {
	return r.sources[state.Key(r.DB, relation)] != nil
}

func (r *Run) prepareSchema(ctx context.Context, session *engine.Session, of project.Relation) (err error) {
	schema := r.DB.SchemaOf(of)
	if _, seen := r.found[schema]; seen {
		return nil
	}
	if r.found[schema], err = session.List(ctx, of); err != nil || r.DB.Options.ReadOnly {
		return err
	}
	if len(r.found[schema]) == 0 {
		return session.CreateSchema(ctx, of)
	}
	return write.Sweep(ctx, session, of, r.found[schema])
}

// kindAtStart is what a node's relation was before the run. It is known for the schemas of the selection.
func (r *Run) kindAtStart(node *snapshot.Node) (kind engine.Kind, known bool) {
	names, known := r.found[r.DB.SchemaOf(node.Relation())]
	return names[r.DB.Dialect.Key(r.DB.Stored(node.Relation()).Identifier, true)], known
}

func (r *Run) tell(event Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	secrets := r.Snapshot.Project.Target.Secrets
	event.Message = text.Mask(event.Message, secrets)
	if event.Kind == Ended {
		event.Result.Mask(secrets)
		r.report.Add(event.Result)
	}
	if event.Done, event.Total = len(r.report.Results), r.total; r.options.Progress != nil {
		r.options.Progress(event)
	}
}

func (r *Run) end(result *outcome.Result) {
	r.tell(Event{Kind: Ended, Name: result.Name, Result: result})
}
