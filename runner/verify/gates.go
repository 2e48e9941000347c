package verify

import (
	"context"
	"strings"
	"sync"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/outcome"
	"runnel/runner/schedule"
)

// Gates are the tests that read one table and nothing else, and so can run before it is published.
// Its methods are safe from any goroutine.
type Gates struct {
	byTable map[project.ID][]*snapshot.Node

	mu      sync.Mutex
	results map[project.ID]*outcome.Result
}

// NewGates finds the gates among the selected nodes.
func NewGates(selected []*snapshot.Node) *Gates {
	g := &Gates{byTable: map[project.ID][]*snapshot.Node{}, results: map[project.ID]*outcome.Result{}}
	for _, node := range selected {
		// A view of failing rows must read the published table, since a staged one is gone afterwards.
		storesView := node.Config().String("store_failures_as") == string(project.AsView)
		if node.Kind == project.Test && len(node.Parents) == 1 && !storesView {
			g.byTable[node.Parents[0]] = append(g.byTable[node.Parents[0]], node)
		}
	}
	return g
}

// Of lists the selected tests that read nothing but the node.
func (g *Gates) Of(node *snapshot.Node) []*snapshot.Node { return g.byTable[node.ID] }

// Result is that of a test that has run as a gate, or nil.
func (g *Gates) Result(test *snapshot.Node) *outcome.Result {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.results[test.ID]
}

// Forget drops the results of an earlier try at the node.
func (g *Gates) Forget(node *snapshot.Node) {
	for _, test := range g.Of(node) {
		g.keep(test, nil)
	}
}

func (g *Gates) keep(test *snapshot.Node, result *outcome.Result) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.results[test.ID] = result
}

// Check runs tests on the node's table, or on a stand-in for it, and refuses the table unless all pass.
func (g *Gates) Check(ctx context.Context, a *attempt.Attempt, tests []*snapshot.Node, standIn *project.Relation) error {
	var moved map[project.Relation]project.Relation
	if standIn != nil {
		moved = map[project.Relation]project.Relation{a.Node.Relation(): *standIn}
	}
	var failed []string
	final := true
	for _, test := range tests {
		t := a.Attempt(a.Session, test)
		result := t.Settle(ctx, func(ctx context.Context) error {
			if err := attempt.CheckCompiles(a.Snapshot, test); err != nil {
				return err
			}
			return Test(ctx, t, moved)
		})
		if a.RanStatements = a.RanStatements || t.RanStatements; result.Status == outcome.Cancelled {
			return result.Err
		}
		g.keep(test, result)
		if result.Status == outcome.Success {
			continue
		}
		if failed = append(failed, test.Name); result.Code != diag.TestFailed {
			final = schedule.IsPermanent(result.Err)
			break // An error may have broken the transaction.
		}
	}
	if len(failed) == 0 {
		return nil
	}
	// The tests' own results have the diagnostics.
	return &outcome.Failure{Code: diag.TestFailed, Final: final, Message: "not published, because " + strings.Join(failed, ", ") + " failed"}
}
