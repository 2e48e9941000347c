package compile

import (
	"context"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Request says how to render a node for running. The fields are those of render.Request.
type Request struct {
	Template    *text.Excerpt
	Incremental bool
	Run         *render.Run
}

// SQL renders a node with the real names of relations, and with the ephemeral models that it reads as leading CTEs.
// The source map leads into those models' files too.
func SQL(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, request Request) *render.Output {
	inliner := inliner{snapshot: s, run: request.Run, seen: map[project.ID]bool{node.ID: true}}
	output := render.Render(ctx, s.Project, s.Macros, render.Request{
		Subject: node.Entry(), Graph: s.Graph(), Template: request.Template, Incremental: request.Incremental, Run: request.Run,
	})
	inliner.collect(ctx, node, output)
	if len(inliner.ctes) == 0 {
		return output
	}
	return inliner.splice(output)
}

func isEphemeral(node *snapshot.Node) bool {
	return node.Kind == project.Model && node.Config().Materialized() == "ephemeral"
}

func ephemeralName(node *snapshot.Node) string {
	return render.EphemeralPrefix + node.Relation().Identifier
}

type inliner struct {
	snapshot *snapshot.Snapshot
	run      *render.Run
	seen     map[project.ID]bool
	ctes     []cte
}

type cte struct {
	name string
	*render.Output
}

// collect adds each ephemeral model after those that it reads.
func (in *inliner) collect(ctx context.Context, from *snapshot.Node, output *render.Output) {
	s := in.snapshot
	for i := range output.Tables {
		table := &output.Tables[i]
		if table.This {
			continue
		}
		target := s.Resolve(from.Resource, &table.Reference)
		if target == nil || in.seen[target.ID] || !isEphemeral(target) || !strings.Contains(table.Written, ephemeralName(target)) {
			continue
		}
		in.seen[target.ID] = true
		body := render.Render(ctx, s.Project, s.Macros, render.Request{Subject: target.Entry(), Graph: s.Graph(), Run: in.run})
		in.collect(ctx, target, body)
		in.ctes = append(in.ctes, cte{ephemeralName(target), body})
	}
}

// splice joins the CTEs to the query's own WITH clause, or gives it one.
func (in *inliner) splice(main *render.Output) *render.Output {
	whole := *main
	parts := &splicedMap{main: main.SourceMap}
	at, hasWith := withClause(main.SQL, in.snapshot)
	parts.copy(main, 0, at)
	separator, closing := " ", ", "
	if !hasWith {
		separator, closing = "with ", " "
	}
	for _, body := range in.ctes {
		parts.sql.WriteString(separator + body.name + " as (\n")
		parts.copy(body.Output, 0, len(body.SQL))
		parts.sql.WriteString("\n)")
		separator = ", "
		whole.Tables = slices.Concat(whole.Tables, body.Tables)
		whole.Holes = slices.Concat(whole.Holes, body.Holes)
		whole.Diagnostics = slices.Concat(whole.Diagnostics, body.Diagnostics)
		whole.Failed = whole.Failed || body.Failed
		whole.Volatile = whole.Volatile || body.Volatile
	}
	parts.sql.WriteString(closing)
	parts.copy(main, at, len(main.SQL))
	whole.SQL, whole.SourceMap = parts.sql.String(), parts
	return &whole
}

// withClause gives the offset after a leading WITH or WITH RECURSIVE, or else 0.
func withClause(query string, s *snapshot.Snapshot) (at int, found bool) {
	for token := range syntax.Lex(query, s.Project.Dialect.Grammar) {
		switch word := token.Span.In(query); {
		case token.Kind == syntax.TokenComment:
		case !found && strings.EqualFold(word, "with"), found && strings.EqualFold(word, "recursive"):
			at, found = int(token.Span.End), true
		case found:
			return at, true
		default:
			return 0, false
		}
	}
	return at, found
}

// splicedMap is the source map of SQL that was put together from several renders.
type splicedMap struct {
	sql   strings.Builder
	main  render.SourceMap
	parts []splicedPart
}

type splicedPart struct {
	source render.SourceMap
	// span is the part's place in the whole; shift leads from there to its own render.
	span  text.RenderedSpan
	shift int32
}

func (m *splicedMap) copy(from *render.Output, start, end int) {
	at := m.sql.Len()
	m.sql.WriteString(from.SQL[start:end])
	m.parts = append(m.parts, splicedPart{from.SourceMap, text.RenderedSpanOf(at, m.sql.Len()), int32(start - at)})
}

func (m *splicedMap) Locate(span text.RenderedSpan) (text.Location, bool) {
	part := m.parts[len(m.parts)-1]
	if at := slices.IndexFunc(m.parts, func(p splicedPart) bool { return span.Start < p.span.End }); at >= 0 {
		part = m.parts[at]
	}
	start := min(max(span.Start, part.span.Start), part.span.End)
	end := max(min(span.End, part.span.End), start)
	at, exact := part.source.Locate(text.RenderedSpan{Start: start + part.shift, End: end + part.shift})
	return at, exact && part.span.Contains(span)
}

func (m *splicedMap) Offsets(inFile int) []int {
	offsets := m.main.Offsets(inFile)
	head, tail := m.parts[0], m.parts[len(m.parts)-1]
	for i, offset := range offsets {
		if offset >= int(head.span.End) {
			offsets[i] -= int(tail.shift)
		}
	}
	return offsets
}
