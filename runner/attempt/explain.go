package attempt

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

// Explain finds the place of an error, and the tables whose absence caused it. The session must be in no transaction.
func (a *Attempt) Explain(ctx context.Context, err error) *outcome.Failure {
	if known, isExplained := errors.AsType[*outcome.Failure](err); isExplained {
		return known
	}
	failure := outcome.FailAt(a.Node, diag.BuildError, "%v", err)
	failure.Final = errors.As(err, new(engine.Refusal)) || errors.Is(err, engine.ErrReadOnly)
	if errors.Is(err, engine.ErrLeftToDbt) {
		failure.Declined = err
	}
	var reported *engine.Error
	if !errors.As(err, &reported) {
		return failure
	}
	at, isExact := a.locate(reported)
	if failure.Diagnostics[0].Location = at; !isExact {
		failure.Diagnostics[0].Help = "The engine gave no position, so the error is shown at the start. Its cause may be on any line."
	}
	if !errors.Is(err, engine.ErrNoRelation) {
		return a.withAnalysis(failure)
	}
	if missing := a.missingUpstream(ctx); len(missing) > 0 {
		return outcome.MissingFailure(a.Node, missing)
	}
	return failure
}

// withAnalysis prefers what the editor says about SQL that the engine refused too: its place is exact.
func (a *Attempt) withAnalysis(failure *outcome.Failure) *outcome.Failure {
	if found := outcome.ErrorsAmong(a.Node.AnalysisDiagnostics); len(found) > 0 {
		failure.Code, failure.Diagnostics, failure.Final = found[0].Code, found, true
	}
	return failure
}

// culprit finds the name at the end of a message, as in SQLite's "no such column: x".
var culprit = regexp.MustCompile(`: (?:\w+\.)*(\w+)$`)

// locate leads from the byte that an engine blames, or else the name, through the SQL that was rendered to the template.
func (a *Attempt) locate(reported *engine.Error) (at text.Location, isExact bool) {
	at = a.Node.Location
	for _, output := range a.rendered {
		if start := strings.Index(reported.Statement, output.SQL); start >= 0 && output.SQL != "" {
			offset := reported.Offset - start
			if reported.Offset >= 0 && offset >= 0 && offset <= len(output.SQL) {
				return a.locateToken(output, offset), true
			}
			at = a.locateToken(output, 0)
		}
	}
	if name := culprit.FindStringSubmatch(reported.Message); name != nil {
		for _, output := range slices.Backward(a.rendered) {
			for token := range syntax.Lex(output.SQL, a.Snapshot.Project.Dialect.Grammar) {
				if strings.EqualFold(strings.Trim(token.Span.In(output.SQL), `"`), name[1]) {
					return a.locateToken(output, int(token.Span.Start)), true
				}
			}
		}
	}
	return at, false
}

func (a *Attempt) locateToken(output *render.Output, offset int) text.Location {
	var span text.RenderedSpan
	for token := range syntax.Lex(output.SQL, a.Snapshot.Project.Dialect.Grammar) {
		if token.Kind != syntax.TokenComment {
			if span = token.Span; int(span.End) > offset {
				break
			}
		}
	}
	if at, _ := output.Locate(span); at.File != "" {
		return at
	}
	return a.Node.Location
}

// missingUpstream lists the relations that the node reads and that don't exist.
func (a *Attempt) missingUpstream(ctx context.Context) (missing []*snapshot.Node) {
	for _, parent := range relationsReadBy(a.Snapshot, a.Node) {
		if parent.Source != nil && parent.Source.Expression != "" {
			continue
		}
		if kind, err := a.Session.Kind(ctx, a.RelationOf(parent)); err == nil && kind == engine.Missing {
			missing = append(missing, parent)
		}
	}
	return missing
}

// relationsReadBy lists a node's parents, with those of an ephemeral model in its place.
func relationsReadBy(s *snapshot.Snapshot, node *snapshot.Node) (read []*snapshot.Node) {
	seen := map[project.ID]bool{node.ID: true}
	for pending := s.Lookup(node.Parents); len(pending) > 0; pending = pending[1:] {
		switch parent := pending[0]; {
		case seen[parent.ID]:
		case parent.Materialization() == project.AsEphemeral:
			pending = append(pending, s.Lookup(parent.Parents)...)
		case parent.Kind.IsRelation():
			read = append(read, parent)
		}
		seen[pending[0].ID] = true
	}
	return read
}
