// Package live is what the servers share, whatever their protocol: a project that stays compiled, the rules for
// running its SQL, and finding the node that a request means.
package live

import (
	"context"
	"errors"
	"sync"

	"runnel/analysis/project"
	"runnel/incremental"
)

// ErrUntrusted refuses a run in a project that the user has not trusted.
var ErrUntrusted = errors.New("the workspace is not trusted, so Runnel runs none of its SQL")

// Trust says whether a project's SQL may run. The zero value refuses.
type Trust bool

// The two degrees of trust. Analysis needs none.
const (
	Untrusted Trust = false
	Trusted   Trust = true
)

// Project is a workspace whose runs take turns. Its methods are safe from any goroutine.
type Project struct {
	*incremental.Workspace
	trust Trust
	// database is held by the one run that may have the project's database open.
	database chan struct{}

	mu   sync.Mutex // guards runs
	runs map[*Run]bool
}

// Open starts to compile and watch the project in a folder. publish is as in incremental.Open.
func Open(root string, options project.Options, trust Trust, publish func(incremental.Update)) *Project {
	return &Project{
		Workspace: incremental.Open(root, options, publish), trust: trust, database: make(chan struct{}, 1), runs: map[*Run]bool{},
	}
}

// CheckTrust lets a server refuse before it asks the user anything about a run.
func (p *Project) CheckTrust() error {
	if p.trust != Trusted {
		return ErrUntrusted
	}
	return nil
}

// Run is a command that has the database open, or waits for it.
type Run struct {
	project *Project
	ctx     context.Context
	cancel  context.CancelFunc
}

// NewRun is the only way in which a server comes to run SQL. The run can be cancelled from now on, and must be closed.
func (p *Project) NewRun(ctx context.Context) (*Run, error) {
	if err := p.CheckTrust(); err != nil {
		return nil, err
	}
	r := &Run{project: p}
	r.ctx, r.cancel = context.WithCancel(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.runs[r] = true
	return r, nil
}

// Do waits until the project's other runs have let go of the database, and then does the work.
func (r *Run) Do(work func(ctx context.Context) error) error {
	select {
	case r.project.database <- struct{}{}:
		defer func() { <-r.project.database }()
		return work(r.ctx)
	case <-r.ctx.Done():
		return r.ctx.Err()
	}
}

// Close stops the run, if it is still waiting or working. It may be called more than once.
func (r *Run) Close() {
	r.cancel()
	r.project.mu.Lock()
	defer r.project.mu.Unlock()
	delete(r.project.runs, r)
}

// CancelRuns stops the run that is working and those that wait.
func (p *Project) CancelRuns() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for r := range p.runs {
		r.cancel()
	}
}
