package attempt

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/standin"
)

// Rendering says how to render the node of an attempt.
type Rendering struct {
	// Subject and Template replace the node and its template.
	Subject   *snapshot.Node
	Template  *text.Excerpt
	Variables map[string]any
	// StandIn gives the query that is read in a relation's place, or "".
	StandIn func(entry *render.Entry, written string) string
	// Moved are the relations that are under another name for now, such as a staged table.
	Moved map[project.Relation]project.Relation
	Unit  *project.UnitTestSpec
	// Log, if set, is given what the template logs, in the place of the invocation's Notice.
	Log func(message string)
}

// Render gives runnable SQL with no closing semicolon. What the template asks of the warehouse, the session answers.
func (a *Attempt) Render(ctx context.Context, how Rendering) (string, error) {
	sql, err := a.render(ctx, how)
	return sql, a.Session.EndScripts(ctx, err)
}

// render leaves open a transaction that the template began, so that it shares the fate of the node's own work.
func (a *Attempt) render(ctx context.Context, how Rendering) (string, error) {
	live := &warehouse{session: a.Session, deferred: &a.Deferred, moved: map[project.Relation]project.Relation{}, standIns: standin.Set{Dialect: a.DB.Dialect}}
	for from, to := range how.Moved {
		live.moved[a.DB.Stored(from)] = to
	}
	run := &render.Run{
		Warehouse: live, Invocation: a.Invocation.Invocation, WarningsFail: a.Warnings.IsError(settings.TemplateWarning),
		Variables: map[string]any{"selected_resources": a.Selected}, Log: a.Notice, Deferred: a.Deferred.Relations,
		Arguments: a.Arguments, Shared: a.Shared,
		Substitute: func(entry *render.Entry, written string) string { return live.substitute(entry, written, how.StandIn) },
	}
	maps.Copy(run.Variables, how.Variables)
	if how.Log != nil {
		run.Log = how.Log
	}
	if a.Empty && how.Unit == nil {
		run.WithNoRows = live.withNoRows
	}
	if how.Unit != nil {
		run.Overrides.Macros, run.Overrides.Vars, run.Overrides.Env = how.Unit.Macros, how.Unit.Vars, how.Unit.Env
	}
	if how.Subject == nil {
		how.Subject = a.Node
	}
	output := compile.SQL(ctx, a.Snapshot, how.Subject, compile.Request{Template: how.Template, Incremental: a.IsIncremental, Run: run})
	a.RanStatements = a.RanStatements || live.queried
	if found := outcome.ErrorsAmong(output.Diagnostics); len(found) > 0 {
		return "", a.renderFailure(ctx, found, live.failed)
	}
	if hole, isLeft := text.FindHole(output.SQL); isLeft || output.Failed {
		reason := "the template failed"
		if isLeft && hole < len(output.Holes) {
			reason = output.Holes[hole]
		}
		at := max(strings.Index(strings.ToLower(output.SQL), text.HoleWord(hole)), 0)
		unknown := diag.Errorf(diag.BuildError, a.locateToken(output, at), "Part of the SQL is not known: %s", reason)
		return "", a.renderFailure(ctx, []diag.Diagnostic{unknown}, nil)
	}
	sent := *output
	sent.SQL = live.standIns.Fit(output.SQL)
	if statements := syntax.Split(sent.SQL, a.DB.Dialect.Grammar); len(statements) > 0 {
		sent.SQL = sent.SQL[:statements[len(statements)-1].End]
	} else {
		sent.SQL = ""
	}
	a.rendered = append(a.rendered[max(len(a.rendered)-keptRenders, 0):], &sent)
	if how.Template == nil && how.Subject == a.Node {
		a.keepSQL(sent.SQL, how.Moved)
	}
	return sent.SQL, nil
}

// keepSQL puts the node's query in its result, with the names that its tables will have once they are published.
func (a *Attempt) keepSQL(sql string, moved map[project.Relation]project.Relation) {
	for from, to := range moved {
		sql = strings.ReplaceAll(sql, a.DB.Name(to), from.SQL(a.Snapshot.Project.Dialect))
	}
	if a.Result.SQL = sql; a.Result.Rendered.IsZero() {
		a.Result.Rendered = time.Now()
	}
}

// keptRenders is how many earlier renders an error may still belong to: the query's, behind those of its hooks.
const keptRenders = 64

// renderFailure may be worth another try when it was the warehouse that failed.
func (a *Attempt) renderFailure(ctx context.Context, found []diag.Diagnostic, cause error) *outcome.Failure {
	if errors.Is(cause, engine.ErrNoRelation) {
		if missing := a.missingUpstream(ctx); len(missing) > 0 {
			return outcome.MissingFailure(a.Node, missing)
		}
	}
	failure := outcome.FailureOf(found...)
	failure.Final = cause == nil || errors.Is(cause, engine.ErrReadOnly) || errors.As(cause, new(engine.Refusal))
	switch {
	case !a.DB.DbtWrites:
	case cause == nil:
		// The template may use a part of dbt that we lack.
		failure.Declined = engine.ErrLeftToDbt
	case errors.Is(cause, engine.ErrLeftToDbt), errors.Is(cause, engine.ErrReadOnly):
		failure.Declined = cause
	}
	return failure
}

// Query renders the node's own SQL, which must be one statement.
func (a *Attempt) Query(ctx context.Context, how Rendering) (string, error) {
	query, err := a.render(ctx, how)
	if err != nil {
		return "", err
	}
	switch statements := syntax.Split(query, a.DB.Dialect.Grammar); len(statements) {
	case 0:
		return "", outcome.FailAt(a.Node, diag.BuildError, "'%s' has no query", a.Node.DisplayName())
	case 1:
		return query, nil
	default:
		at := a.locateToken(a.rendered[len(a.rendered)-1], int(statements[1].Start))
		return "", outcome.FailureOf(diag.Errorf(diag.BuildError, at, "'%s' has a second statement", a.Node.DisplayName()).WithHelp("Move it to a hook."))
	}
}

// Setting makes a template of a config value.
func Setting(node *snapshot.Node, key, template string) *text.Excerpt {
	at := node.ConfigPlace(key)
	return &text.Excerpt{File: at.File, Text: template, Pieces: []text.Piece{{From: at.Span}}}
}

// RelationSQL is what follows FROM to read a node's rows.
func (a *Attempt) RelationSQL(ctx context.Context, node *snapshot.Node) (string, error) {
	switch {
	case node.Source != nil && node.Source.Expression != "":
		return node.Source.Expression, nil
	case node.Materialization() == project.AsEphemeral:
		return a.SubqueryOf(ctx, node)
	}
	return a.DB.Name(a.RelationOf(node)), nil
}

// SubqueryOf is a model's query in brackets.
func (a *Attempt) SubqueryOf(ctx context.Context, model *snapshot.Node) (string, error) {
	query, err := a.Query(ctx, Rendering{Subject: model})
	return engine.Subquery(a.DB.Dialect, query), err
}

// SentInPart says that only the start of the last query was sent, for which the same source map serves.
func (a *Attempt) SentInPart(start string) {
	output := *a.rendered[len(a.rendered)-1]
	output.SQL = start
	a.rendered = append(a.rendered, &output)
}
