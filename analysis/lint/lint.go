// Package lint finds what is wrong with a project once its names are resolved. Each rule has a file of its own,
// and adds itself to the registry there.
//
// What fails to resolve (an unknown column, a call that fits no overload) is reported by the binder, which must
// decide how to go on. Everything else that can be said about a query is a rule here.
package lint

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/grain"
)

// rule is one check. It sets the functions for the things that it looks at.
type rule struct {
	// Query runs once for each query that has no syntax error, when it is analysed. It calls info.Report.
	Query func(info *bind.Info)
	// Rows is Query for a rule that needs keys, nulls or joins.
	Rows func(rows *grain.Result)

	// The others run whenever findings are asked for, so they must cost little and must not walk the project.

	// Node gives findings for the file that declares an enabled node.
	Node func(*snapshot.Snapshot, *snapshot.Node) []diag.Diagnostic
	// Properties gives findings for the YAML file that describes an enabled node.
	Properties func(*snapshot.Snapshot, *snapshot.Node) []diag.Diagnostic
	// File gives findings for any file.
	File func(*snapshot.Snapshot, *snapshot.File) []diag.Diagnostic

	// EvenIfSwitchedOff runs Node also for a node that is off only because something that it refers to is gone.
	EvenIfSwitchedOff bool
}

var rules []rule

func register(r rule) { rules = append(rules, r) }

// Query binds a query, infers its grain, and adds what the rules find to the result's problems.
func Query(in bind.Input) *bind.Result {
	result := bind.Bind(in)
	if result.Info == nil || len(in.Tree.Errors) > 0 {
		return result
	}
	rows := grain.Of(result.Info)
	if result.Signature.Rows = rows.Facts(); result.Signature.Rows.BlamesOwnJoin() {
		for _, join := range rows.Joins {
			result.Joins = append(result.Joins, join.Span())
		}
	}
	for _, rule := range rules {
		if rule.Query != nil {
			rule.Query(result.Info)
		}
		if rule.Rows != nil {
			rule.Rows(rows)
		}
	}
	excuseUnusedCTEs(result)
	return result
}

// inEitherFile makes a rule of a check whose findings lie in the node's own file or in the YAML that describes it.
func inEitherFile(check func(*snapshot.Snapshot, *snapshot.Node) []diag.Diagnostic) rule {
	return rule{
		Node: func(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
			described := node.Properties.Location.File
			if described == node.File() {
				return check(s, node)
			}
			return slices.DeleteFunc(check(s, node), func(d diag.Diagnostic) bool { return d.File == described })
		},
		Properties: func(s *snapshot.Snapshot, node *snapshot.Node) []diag.Diagnostic {
			if node.Properties.Location.File == node.File() {
				return nil
			}
			return check(s, node)
		},
	}
}
