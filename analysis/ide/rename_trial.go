package ide

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
)

// What a template does with a name can't be read off its text: a macro may list a table's columns, or build SQL from a
// string. So a rename is tried. The edited template is rendered against the renamed tables, and must give the old SQL
// with the new name in exactly the places where the column was.

// maxStringsTried bounds the strings of one template whose every combination is tried. Of more, only the likeliest is.
const maxStringsTried = 5

// canTry is false for a node whose SQL is put together from YAML.
func (p *sqlPlan) canTry() bool {
	_, isComposed := p.node.Spec.(compile.Composed)
	return !isComposed && p.node.Kind != project.JobTarget
}

// tryEdits adds to the edits of the SQL those of the template's strings that make the render come out right.
func (p *sqlPlan) tryEdits(inSQL []Edit) ([]Edit, error) {
	inStrings := p.stringEdits()
	if len(inSQL)+len(inStrings)+len(p.uses) == 0 && !p.node.Discovery.NeedsSecondPass {
		return nil, nil
	}
	with := func(chosen []bool) []Edit {
		edits := slices.Clone(inSQL)
		for i, edit := range inStrings {
			if chosen[i] {
				edits = append(edits, edit)
			}
		}
		return edits
	}
	likeliest := make([]bool, len(inStrings))
	for i, edit := range inStrings {
		likeliest[i] = !hasOccurrenceAt(p.kept, edit.Location)
	}
	chosen := slices.Clone(likeliest)
	refusal := p.try(with(chosen))
	for flips, failed := 1, refusal != nil; failed; flips++ {
		if len(inStrings) > maxStringsTried || flips == 1<<len(inStrings) {
			return nil, refusal
		}
		for i := range chosen {
			chosen[i] = likeliest[i] != (flips>>i&1 == 1)
		}
		failed = p.try(with(chosen)) != nil
	}
	// A string that makes no difference to the SQL is for something that we can't see, such as a query of the template's own.
	for i, edit := range inStrings {
		other := slices.Clone(chosen)
		if other[i] = !other[i]; p.try(with(other)) == nil {
			return nil, p.obstacle(edit.Location, "the name is in a string that Jinja reads")
		}
		if err := p.checkEditable(edit.Location); chosen[i] && err != nil {
			return nil, err
		}
	}
	return with(chosen), nil
}

// plainSettings are the config keys in which a word is a column only where configOccurrences says so.
var plainSettings = append([]string{
	"tags", "materialized", "alias", "schema", "database", "batch_size", "incremental_strategy", "strategy", "on_schema_change", "target_schema",
}, columnSettings...)

// stringEdits rename the column in each string of the template that has its name, and that nothing else explains.
func (p *sqlPlan) stringEdits() []Edit {
	var edits []Edit
	declared := p.declaredOccurrences(p.node)
	for _, at := range mentionsIn(p.node.Template, jinja.TokenString, p.name) {
		isDeclared := slices.ContainsFunc(declared, func(o Occurrence) bool { return !o.Computed && o.covers(at) })
		isSetting := slices.ContainsFunc(p.node.Discovery.ConfigPlaces, func(place project.KeyPlace) bool {
			return place.File == at.File && place.Span.Contains(at.Span) && slices.Contains(plainSettings, place.Key)
		})
		if !isDeclared && !isSetting {
			// A macro may quote the string, or compare it with a column's stored name.
			edits = append(edits, Edit{at, p.respell(p.written(at), true, p.newName)})
		}
	}
	return edits
}

// try says why the template with these edits would not mean what it means now, or returns nil.
func (p *sqlPlan) try(edits []Edit) error {
	queries := p.queries(p.node)
	variants := compile.InspectText(p.ctx, p.renamed, p.node, edited(p.node.Template, edits))
	if len(variants) != len(queries) {
		return p.obstacle(p.node.Location, "the template of %s decides by the name", p.node.DisplayName())
	}
	for i, q := range queries {
		after := variants[i]
		if err := p.compareSQL(q, after.Output.SQL); err != nil {
			return err
		}
		if found := after.Diagnostics(); len(found) > len(q.Diagnostics()) {
			return p.obstacle(p.node.Location, "%s would get a finding (%s)", p.node.DisplayName(), found[len(found)-1].Message)
		}
	}
	return nil
}

// expectedToken is a token of the SQL that a rename should give, with the place of the old token that it stands for.
type expectedToken struct {
	text string
	from text.RenderedSpan
}

func (p *sqlPlan) compareSQL(q *query, rendered string) error {
	got, want := p.tokensOf(rendered, text.RenderedSpan{}), p.expectedTokens(q)
	for i, expected := range want {
		if i < len(got) && got[i].text == expected.text {
			continue
		}
		at := q.locate(expected.from)
		if strings.HasPrefix(expected.text, "'") {
			return p.obstacle(at, "the template also makes a value of the name")
		}
		return p.obstacle(at, "a macro or an expression writes the name")
	}
	if len(got) > len(want) {
		return p.obstacle(p.node.Location, "the template of %s decides by the name", p.node.DisplayName())
	}
	return nil
}

func (p *sqlPlan) expectedTokens(q *query) []expectedToken {
	uses := map[text.RenderedSpan]Occurrence{}
	for _, use := range p.uses {
		if use.query == q {
			uses[use.inSQL.Span] = use
		}
	}
	var want []expectedToken
	for _, old := range p.tokensOf(q.Output.SQL, text.RenderedSpan{}) {
		alias, keepsName := "", true
		if use, isUse := uses[old.from]; isUse {
			alias, keepsName = p.alias(use)
		} else if old.text == "*" {
			alias = p.textAfter(q.locate(old.from))
		}
		if !keepsName {
			old.text = p.newName
		}
		want = append(append(want, old), p.tokensOf(alias, old.from)...)
	}
	return want
}

// textAfter is what is to follow the `*` at a place. The place of one with a qualifier starts earlier.
func (p *sqlPlan) textAfter(symbol text.Location) string {
	for star, written := range p.afterStars {
		if star.Span.End == symbol.Span.End {
			return written
		}
	}
	return ""
}

// tokensOf leaves out comments, and writes the new name one way. from, unless it is zero, is the place of all tokens.
func (p *sqlPlan) tokensOf(sql string, from text.RenderedSpan) []expectedToken {
	var tokens []expectedToken
	for token := range syntax.Lex(sql, p.dialect.Grammar) {
		written := token.Span.In(sql)
		if token.Kind != syntax.TokenString && strings.EqualFold(strings.Trim(written, "\"`[]"), p.newName) {
			written = p.newName
		}
		if token.Kind != syntax.TokenComment {
			tokens = append(tokens, expectedToken{written, cmp.Or(from, token.Span)})
		}
	}
	return tokens
}

// edited is a template after those of the edits that lie in it.
func edited(template text.Excerpt, edits []Edit) text.Excerpt {
	result, done := text.Rewriter{From: template}, 0
	for _, edit := range distinctEdits(slices.Clone(edits)) {
		start, hasStart := template.Offset(int(edit.Span.Start))
		end, hasEnd := template.Offset(int(edit.Span.End))
		if edit.File == template.File && hasStart && hasEnd && done <= start && start <= end {
			result.Copy(text.SpanOf(done, start))
			result.Write(edit.NewText, text.SpanOf(start, end))
			done = end
		}
	}
	result.Copy(text.SpanOf(done, len(template.Text)))
	return result.Excerpt()
}

// mentionsIn lists where a template has a word in its tokens of one kind.
func mentionsIn(template text.Excerpt, kind jinja.TokenKind, name string) []text.Location {
	var places []text.Location
	for _, token := range jinja.Lex(template.Text) {
		if token.Kind == kind {
			for _, word := range mentions(token.Span.In(template.Text), name) {
				places = append(places, template.Locate(text.Span{Start: token.Span.Start + word.Start, End: token.Span.Start + word.End}))
			}
		}
	}
	return places
}

// inString reports whether a name stands in a Jinja string of a node's template, rather than in its SQL.
func (v *View) inString(node *snapshot.Node, name text.Location) bool {
	return slices.Contains(mentionsIn(node.Template, jinja.TokenString, v.written(name)), name)
}
