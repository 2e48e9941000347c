package runner

import (
	"context"
	"errors"
	"fmt"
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
	"runnel/runner/write"
)

// Failure is an error with a code, and its places in the project's files.
type Failure struct {
	Code            diag.Code
	Message         string
	Diagnostics     []diag.Diagnostic
	MissingUpstream []*snapshot.Node
	// final says that another try can't help.
	final bool
}

func (f *Failure) Error() string { return f.Message }

func failureOf(found ...diag.Diagnostic) *Failure {
	return &Failure{Code: found[0].Code, Message: found[0].Message, Diagnostics: found, final: true}
}

func failAt(node *snapshot.Node, code diag.Code, format string, args ...any) *Failure {
	return failureOf(diag.Errorf(code, node.Location, format, args...))
}

func failAtKey(node *snapshot.Node, key string, code diag.Code, format string, args ...any) *Failure {
	return failureOf(diag.Errorf(code, node.ConfigPlace(key), format, args...))
}

func errorsAmong(found []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(found), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
}

// explain finds the place of an error, and the tables whose absence caused it. The session must be in no transaction.
func (w *work) explain(ctx context.Context, err error) *Failure {
	if known := (*Failure)(nil); errors.As(err, &known) {
		return known
	}
	failure := failAt(w.node, diag.BuildError, "%v", err)
	failure.final = errors.As(err, new(write.Refusal)) || errors.Is(err, engine.ErrReadOnly)
	var reported *engine.Error
	if !errors.As(err, &reported) {
		return failure
	}
	failure.Diagnostics[0].Location = w.locate(reported)
	if !errors.Is(err, engine.ErrNoRelation) {
		return w.withAnalysis(failure)
	}
	if missing := w.missingUpstream(ctx); len(missing) > 0 {
		return missingFailure(w.node, missing)
	}
	return failure
}

// withAnalysis prefers what the editor says about SQL that the engine refused too: its place is exact.
func (w *work) withAnalysis(failure *Failure) *Failure {
	if found := errorsAmong(w.node.AnalysisDiagnostics); len(found) > 0 {
		failure.Code, failure.Diagnostics, failure.final = found[0].Code, found, true
	}
	return failure
}

// culprit finds the name at the end of a message, as in SQLite's "no such column: x".
var culprit = regexp.MustCompile(`: (?:\w+\.)*(\w+)$`)

// locate leads from the byte that an engine blames, or else the name, through the SQL that was rendered to the template.
func (w *work) locate(reported *engine.Error) text.Location {
	at := w.node.Location
	for _, output := range w.rendered {
		if start := strings.Index(reported.Statement, output.SQL); start >= 0 && output.SQL != "" {
			offset := reported.Offset - start
			if reported.Offset >= 0 && offset >= 0 && offset <= len(output.SQL) {
				return w.locateToken(output, offset)
			}
			at = w.locateToken(output, 0)
		}
	}
	if name := culprit.FindStringSubmatch(reported.Message); name != nil {
		for _, output := range slices.Backward(w.rendered) {
			for token := range syntax.Lex(output.SQL, w.Snapshot.Project.Dialect.Grammar) {
				if strings.EqualFold(strings.Trim(token.Span.In(output.SQL), `"`), name[1]) {
					return w.locateToken(output, int(token.Span.Start))
				}
			}
		}
	}
	return at
}

func (w *work) locateToken(output *render.Output, offset int) text.Location {
	var span text.RenderedSpan
	for token := range syntax.Lex(output.SQL, w.Snapshot.Project.Dialect.Grammar) {
		if token.Kind != syntax.TokenComment {
			if span = token.Span; int(span.End) > offset {
				break
			}
		}
	}
	if at, _ := output.Locate(span); at.File != "" {
		return at
	}
	return w.node.Location
}

// missingUpstream lists the relations that the node reads and that don't exist.
func (w *work) missingUpstream(ctx context.Context) (missing []*snapshot.Node) {
	for _, parent := range relationsReadBy(w.Snapshot, w.node) {
		if parent.Source != nil && parent.Source.Expression != "" {
			continue
		}
		if kind, err := w.session.Kind(ctx, parent.Relation()); err == nil && kind == engine.Missing {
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
		case materialization(parent) == ephemeral:
			pending = append(pending, s.Lookup(parent.Parents)...)
		case parent.Kind.IsRelation():
			read = append(read, parent)
		}
		seen[pending[0].ID] = true
	}
	return read
}

func missingFailure(node *snapshot.Node, missing []*snapshot.Node) *Failure {
	failure := &Failure{Code: diag.MissingUpstream}
	var messages []string
	for _, parent := range missing {
		d := diag.Errorf(diag.MissingUpstream, node.Location, "The source table '%s' does not exist in the warehouse", parent.DisplayName())
		if IsWritten(parent) {
			d.Message = fmt.Sprintf("'%s' is not built yet", parent.DisplayName())
			d.Help = "Build it first, as `runnel build -s +" + parent.Name + "` does."
			failure.MissingUpstream, failure.final = append(failure.MissingUpstream, parent), true
		}
		if at := slices.IndexFunc(node.Edges, func(e snapshot.Edge) bool { return e.Target == parent.ID }); at >= 0 && node.Edges[at].Location.File != "" {
			d.Location = node.Edges[at].Location
		}
		failure.Diagnostics, messages = append(failure.Diagnostics, d), append(messages, d.Message)
	}
	failure.Message = strings.Join(messages, "; ")
	return failure
}
