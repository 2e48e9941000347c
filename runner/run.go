package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/runner/engine"
	"runnel/runner/fingerprint"
	"runnel/runner/state"
	"runnel/runner/write"
)

// Run is one command's hold on the target. Its methods are safe from any goroutine.
type Run struct {
	Snapshot *snapshot.Snapshot
	DB       *engine.Database
	State    *state.Store
	// Command is what templates are told is running.
	Command    string
	Invocation string
	Started    time.Time

	options Options
	// nodes are the assets and tests to work on, in the order in which they are shown.
	nodes []*snapshot.Node
	// selected is what templates see as selected_resources.
	selected []any
	// gates are, for each table, the selected tests that read nothing else, and so can run before it is published.
	gates map[project.ID][]*snapshot.Node
	// writers are the nodes that a build writes, and sources all sources, by the key of their table.
	writers, sources map[string][]*snapshot.Node
	// found is what each schema held when it was first looked at.
	found map[project.Relation]map[string]engine.Kind
	sums  fingerprint.Cache
	stale *staleness

	mu sync.Mutex // Guards the fields below, and calls of Progress.
	// gated are the results of the tests that ran as gates.
	gated  map[project.ID]*Result
	report Report
	total  int
}

func newRun(s *snapshot.Snapshot, options Options, command string) *Run {
	r := &Run{
		Snapshot: s, Command: command, Invocation: uuid.NewString(), Started: time.Now().UTC(), options: options,
		found: map[project.Relation]map[string]engine.Kind{}, gated: map[project.ID]*Result{}, report: Report{Results: []*Result{}},
	}
	r.nodes = slices.DeleteFunc(slices.Clone(options.Nodes), func(node *snapshot.Node) bool {
		return !isTest(node.Kind) && !IsWritten(node) && (!options.Freshness || !hasFreshness(node))
	})
	slices.SortFunc(r.nodes, snapshot.Compare)
	r.nodes = slices.Compact(r.nodes)
	r.selected = make([]any, len(options.Nodes))
	for i, node := range options.Nodes {
		r.selected[i] = node.UniqueID()
	}
	return r
}

// Open connects to the target, and unless readOnly waits for its lock. The caller must Close the run.
func Open(ctx context.Context, s *snapshot.Snapshot, options Options, readOnly bool) (*Run, error) {
	if err := checkProject(s); err != nil {
		return nil, err
	}
	r := newRun(s, options, "build")
	return r, r.open(ctx, readOnly)
}

func (r *Run) connect(ctx context.Context, readOnly bool) (err error) {
	target := r.Snapshot.Project.Target
	if target.Problem != "" {
		return errors.New(target.Problem)
	}
	r.DB, err = r.options.Open(ctx, target, engine.Options{Root: r.Snapshot.Root, ReadOnly: readOnly, Waiting: r.notice, Warn: r.notice})
	return err
}

func (r *Run) open(ctx context.Context, readOnly bool) (err error) {
	if err = r.connect(ctx, readOnly); err != nil {
		return err
	}
	if !readOnly {
		err = r.DB.Lock(ctx)
	}
	if err == nil {
		err = r.withSession(ctx, func(session *engine.Session) error { return r.prepare(ctx, session) })
	}
	if err != nil {
		return errors.Join(err, r.Close())
	}
	return nil
}

// Close lets go of the database.
func (r *Run) Close() error { return r.DB.Close() }

func (r *Run) withSession(ctx context.Context, use func(*engine.Session) error) error {
	session, err := r.DB.Session(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(session)
}

// prepare reads the state, narrows the selection by it, and makes the selection's schemas ready.
func (r *Run) prepare(ctx context.Context, session *engine.Session) (err error) {
	if r.State, err = state.Load(ctx, session); err != nil {
		return err
	}
	r.stale = &staleness{snapshot: r.Snapshot, sums: &r.sums, built: r.lastBuilt}
	r.indexTables()
	for _, node := range r.nodes {
		if IsWritten(node) || storesFailures(node) {
			if err := r.prepareSchema(ctx, session, node.Relation()); err != nil {
				return fmt.Errorf("preparing the schema of %s: %w", node.DisplayName(), err)
			}
		}
	}
	if r.options.OnlyStale || r.options.NoStale {
		r.filterByStaleness(ctx)
	}
	r.gates = map[project.ID][]*snapshot.Node{}
	for _, node := range r.nodes {
		if node.Kind == project.Test && len(node.Parents) == 1 {
			r.gates[node.Parents[0]] = append(r.gates[node.Parents[0]], node)
		}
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
		if node.Enabled && IsWritten(node) {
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

// hasTable reports whether the node has a table now. DuckDB takes long to tell a relation's kind, but not its columns.
func (w *work) hasTable(ctx context.Context) (bool, error) {
	if w.anew {
		return false, nil
	}
	if kind, known := w.kindAtStart(w.node); known && (kind == engine.Table || kind == engine.Missing) {
		columns, err := w.session.Columns(ctx, w.node.Relation())
		return len(columns) > 0, err
	}
	kind, err := w.session.Kind(ctx, w.node.Relation())
	return kind == engine.Table, err
}

// BuildNode builds one asset as Build does, and then runs those of the selected tests that read nothing else.
// The asset's result comes first. With anew, a table that is there counts for nothing, and is replaced.
func (r *Run) BuildNode(ctx context.Context, session *engine.Session, node *snapshot.Node, anew bool) []*Result {
	w := r.newWork(session, node)
	w.anew = anew
	results := []*Result{w.settle(ctx, w.do)}
	for _, test := range r.gates[node.ID] {
		result := r.gatedResult(test)
		switch {
		case result != nil:
		case results[0].Status != Success:
			result = newResult(test)
			result.Status = Skipped
		default:
			result = r.attempt(ctx, session, test)
		}
		results = append(results, result)
	}
	return results
}

// SQL renders a node, or a template in its context, for running. Errors are a *Failure.
func (r *Run) SQL(ctx context.Context, session *engine.Session, node *snapshot.Node, template *text.Excerpt, variables map[string]any) (string, error) {
	return r.newWork(session, node).render(ctx, rendering{template: template, variables: variables})
}

// notice tells the user something.
func (r *Run) notice(message string) { r.tell(Event{Kind: Notice, Message: message}) }

func (r *Run) tell(event Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if event.Kind == Ended {
		r.report.add(event.Result)
	}
	if event.Done, event.Total = len(r.report.Results), r.total; r.options.Progress != nil {
		r.options.Progress(event)
	}
}

func (r *Run) end(result *Result) { r.tell(Event{Kind: Ended, Name: result.Name, Result: result}) }
