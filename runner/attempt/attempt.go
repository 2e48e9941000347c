// Package attempt is what every kind of work on a node needs: rendering it against a live session, running its hooks,
// and leading an engine's error back to the template.
package attempt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/incremental"
	"runnel/runner/deferral"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

// Invocation is what all the attempts of one command share. It does not change once they start.
type Invocation struct {
	Snapshot *snapshot.Snapshot
	DB       *engine.Database
	project.Invocation
	// Warnings says which of dbt's warnings fail the run.
	Warnings settings.Warnings
	// Selected is what templates see as selected_resources.
	Selected []any
	// Arguments are the flags of the command, and Shared is the `graph` of all its templates.
	Arguments data.Map
	Shared    *render.Shared
	// Baseline is the target to defer to, or nil. Deferred is what Defer has decided to read there.
	Baseline *deferral.Baseline
	Deferred deferral.Deferred
	// Notice tells the user something. It is safe from any goroutine.
	Notice func(message string)
}

// NewInvocation starts a command now. It is not connected yet. Its Snapshot has the settings of this very run,
// so nodes that were found in s must be looked up in it again.
func NewInvocation(ctx context.Context, s *snapshot.Snapshot, command string, fullRefresh bool) (*Invocation, error) {
	run := project.Invocation{Command: command, ID: uuid.NewString(), Started: time.Now().UTC(), FullRefresh: fullRefresh}
	s, err := incremental.ForInvocation(ctx, s, run)
	if err != nil {
		return nil, err
	}
	if compiledFor := s.Project.Options.Invocation; compiledFor != nil {
		run = *compiledFor
	}
	warnings, err := settings.WarningsOf(s.Project)
	return &Invocation{Snapshot: s, Invocation: run, Warnings: warnings, Shared: &render.Shared{}, Notice: func(string) {}}, err
}

// Current gives the nodes as this run has them, less those that its settings switch off.
func (i *Invocation) Current(nodes []*snapshot.Node) (current []*snapshot.Node) {
	if i.Snapshot.Offline == nil {
		return nodes
	}
	for _, node := range nodes {
		if now := i.Snapshot.Node(node.ID); now != nil && now.Enabled {
			current = append(current, now)
		}
	}
	return current
}

// Connect opens the target. The caller must close DB.
func (i *Invocation) Connect(ctx context.Context, open engine.Opener, readOnly bool) (err error) {
	target := i.Snapshot.Project.Target
	if target.Problem != "" {
		return errors.New(target.Problem)
	}
	i.DB, err = open(ctx, target, engine.Options{Root: i.Snapshot.Root, ReadOnly: readOnly, Waiting: i.Notice, Warn: i.Notice})
	if err != nil || i.Baseline == nil || i.Baseline.Connection == nil {
		return err
	}
	if err = i.DB.Reach(ctx, *i.Baseline.Connection); err != nil {
		err = errors.Join(fmt.Errorf("can't defer to %s: %s", i.Baseline.Name(), err.Error()), i.DB.Close())
	}
	return err
}

// WithSession lends a session of its own to one piece of work.
func (i *Invocation) WithSession(ctx context.Context, use func(*engine.Session) error) error {
	session, err := i.DB.Session(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(session)
}

// Attempt is one try at one node.
type Attempt struct {
	*Invocation
	Session  *engine.Session
	Node     *snapshot.Node
	Settings settings.Node
	Result   *outcome.Result
	// IsIncremental is the answer that templates get.
	IsIncremental bool
	// RanStatements says that a hook or a template has used the session, and may have changed its settings.
	RanStatements bool
	// rendered is all the SQL that was sent, to find the places of errors.
	rendered []*render.Output
}

// Attempt begins a try at a node.
func (i *Invocation) Attempt(session *engine.Session, node *snapshot.Node) *Attempt {
	return &Attempt{Invocation: i, Session: session, Node: node, Settings: settings.Of(i.Snapshot, node), Result: outcome.NewResult(node)}
}

// Settle runs a step and makes the result of its end.
func (a *Attempt) Settle(ctx context.Context, step func(context.Context) error) *outcome.Result {
	a.Result.Started, a.Result.Attempts = time.Now(), 1
	err := step(ctx)
	// The hooks of a run share a session, and one may end the transaction that another began.
	if err != nil || a.Node.Kind != project.Operation {
		err = a.Session.EndScripts(ctx, err)
	}
	if err != nil && ctx.Err() != nil {
		a.Result.Cancel(context.Cause(ctx))
	} else if err != nil {
		a.Result.Fail(a.Explain(ctx, err))
	}
	a.Result.Seconds = time.Since(a.Result.Started).Seconds()
	return a.Result
}

// Warn adds to the warnings of the result, each once.
func (a *Attempt) Warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(a.Result.Warnings, warning) {
			a.Result.Warnings = append(a.Result.Warnings, warning)
		}
	}
}
