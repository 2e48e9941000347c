package runner

import (
	"context"
	"errors"
	"maps"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/runner/engine"
	"runnel/runner/standin"
)

// rendering says how to render the node of a work.
type rendering struct {
	// subject and template replace the node and its template.
	subject   *snapshot.Node
	template  *text.Excerpt
	variables map[string]any
	// standIn gives the query that is read in a relation's place, or "".
	standIn func(entry *render.Entry, written string) string
	// moved are the relations that are under another name for now, such as a staged table.
	moved map[project.Relation]project.Relation
	unit  *project.UnitTestSpec
}

// render gives runnable SQL with no closing semicolon. What the template asks of the warehouse, the session answers.
func (w *work) render(ctx context.Context, how rendering) (string, error) {
	live := &warehouse{session: w.session, moved: map[project.Relation]project.Relation{}, standIns: standin.Set{Dialect: w.DB.Dialect}}
	for from, to := range how.moved {
		live.moved[w.DB.Stored(from)] = to
	}
	run := &render.Run{
		Warehouse: live, Command: w.Command, InvocationID: w.Invocation, StartedAt: w.Started.UnixMicro(),
		FullRefresh: w.options.FullRefresh, Variables: map[string]any{"selected_resources": w.selected}, Log: w.notice,
		Substitute: func(entry *render.Entry, written string) string { return live.substitute(entry, written, how.standIn) },
	}
	maps.Copy(run.Variables, how.variables)
	if how.unit != nil {
		run.Overrides.Macros, run.Overrides.Vars, run.Overrides.Env = how.unit.Macros, how.unit.Vars, how.unit.Env
	}
	if how.subject == nil {
		how.subject = w.node
	}
	output := compile.SQL(ctx, w.Snapshot, how.subject, compile.Request{Template: how.template, Incremental: w.isIncremental, Run: run})
	w.ranStatements = w.ranStatements || live.queried
	if found := errorsAmong(output.Diagnostics); len(found) > 0 {
		return "", w.renderFailure(ctx, found, live.failed)
	}
	if hole, isLeft := text.FindHole(output.SQL); isLeft || output.Failed {
		reason := "the template failed"
		if isLeft && hole < len(output.Holes) {
			reason = output.Holes[hole]
		}
		at := max(strings.Index(strings.ToLower(output.SQL), text.HoleWord(hole)), 0)
		return "", failureOf(diag.Errorf(diag.BuildError, w.locateToken(output, at), "Part of the SQL is not known: %s", reason))
	}
	sent := *output
	sent.SQL = live.standIns.Fit(output.SQL)
	if statements := syntax.Split(sent.SQL, w.DB.Dialect.Grammar); len(statements) > 0 {
		sent.SQL = sent.SQL[:statements[len(statements)-1].End]
	} else {
		sent.SQL = ""
	}
	w.rendered = append(w.rendered[max(len(w.rendered)-keptRenders, 0):], &sent)
	return sent.SQL, nil
}

// keptRenders is how many earlier renders an error may still belong to: the query's, behind those of its hooks.
const keptRenders = 64

// renderFailure may be worth another try when it was the warehouse that failed.
func (w *work) renderFailure(ctx context.Context, found []diag.Diagnostic, cause error) *Failure {
	if errors.Is(cause, engine.ErrNoRelation) {
		if missing := w.missingUpstream(ctx); len(missing) > 0 {
			return missingFailure(w.node, missing)
		}
	}
	failure := failureOf(found...)
	failure.final = cause == nil || errors.Is(cause, engine.ErrReadOnly)
	return failure
}

// query renders the node's own SQL, which must be one statement.
func (w *work) query(ctx context.Context, how rendering) (string, error) {
	query, err := w.render(ctx, how)
	if err != nil {
		return "", err
	}
	switch statements := syntax.Split(query, w.DB.Dialect.Grammar); len(statements) {
	case 0:
		return "", failAt(w.node, diag.BuildError, "'%s' has no query", w.node.DisplayName())
	case 1:
		return query, nil
	default:
		at := w.locateToken(w.rendered[len(w.rendered)-1], int(statements[1].Start))
		return "", failureOf(diag.Errorf(diag.BuildError, at, "'%s' has a second statement", w.node.DisplayName()).WithHelp("Move it to a hook."))
	}
}

// setting makes a template of a config value.
func setting(node *snapshot.Node, key, template string) *text.Excerpt {
	at := node.ConfigPlace(key)
	return &text.Excerpt{File: at.File, Text: template, Pieces: []text.Piece{{From: at.Span}}}
}
