package ide

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// What a hover shows at most.
const (
	maxHoverColumns = 100
	maxHoverLines   = 30
)

// Hover describes, in Markdown, what is under a cursor. The text is "" when there is nothing to say.
func (v *View) Hover(path string, offset int, link Linker) (string, text.Span) {
	p := &page{link: link}
	if o, found := v.At(path, offset); found {
		v.describe(p, o)
		if !o.Span.Touches(offset) {
			o.Span = o.Reach
		}
		return p.String(), o.Span
	}
	if q, star := v.starAt(path, offset); star != nil {
		p.add(code("*") + " gives " + report.Count(len(star.Columns), "column"))
		q.listColumns(p, star.Columns, star.OpenBecause)
		return p.String(), q.locate(star.Span).Span
	}
	if table, at := v.hardCodedAt(path, offset); table != nil {
		v.describeNode(p, table)
		return p.String(), at
	}
	word := wordAt(v.content(path), offset)
	expression := v.describeExpression(p, path, offset)
	v.describeWord(p, text.Location{File: path, Span: word})
	if word.Len() == 0 {
		word = expression
	}
	return p.String(), word
}

func (v *View) describe(p *page, o Occurrence) {
	switch symbol := o.Symbol; {
	case symbol.Kind == NodeKind:
		v.describeNode(p, v.Node(symbol.Node))
	case symbol.Kind == ColumnKind && o.query != nil:
		o.query.describeColumn(p, o.inSQL.Symbol)
	case symbol.Kind == ColumnKind:
		v.describeColumn(p, lineage.New(v.Snapshot).Upstream(v.Node(symbol.Node), v.written(o.Location)))
	case symbol.Kind == CTEKind, symbol.Kind == AliasKind:
		if relation := o.inSQL.Symbol.Relation; relation != nil {
			p.add(code(o.inSQL.Symbol.Name), map[Kind]string{CTEKind: "CTE", AliasKind: "alias"}[symbol.Kind], report.Count(len(relation.Columns), "column"))
			describeGrain(p, o.query.factsOf(o.inSQL.Symbol))
			o.query.listColumns(p, relation.Columns, relation.OpenBecause)
		}
	case symbol.Kind == GroupKind:
		p.add(code(symbol.Name), "source", report.Count(len(v.sourceTables(symbol.Name)), "table"))
	case symbol.Kind == MacroKind:
		v.describeMacro(p, symbol.macro)
	case symbol.Kind == DocKind:
		p.add(prose(strings.TrimSpace(symbol.doc.Text)))
	case symbol.Kind == VarKind:
		p.add(code(symbol.Name), "var", varValue(v.packageOf(v.File(o.File)), symbol.Name))
	}
}

func varValue(pkg *project.Package, name string) string {
	value, set := pkg.Vars.Lookup(name)
	if written, err := json.Marshal(value); set && err == nil {
		return code(shorten(string(written), 500))
	}
	return "not set"
}

func (v *View) describeNode(p *page, node *snapshot.Node) {
	materialized, relation := lineage.Materialized(node), ""
	if node.Kind.IsRelation() && materialized != "ephemeral" {
		relation = code(node.Relation().SQL(v.dialect))
	}
	p.add(p.linkTo(node.DisplayName(), node.Location), string(node.Kind), plain(materialized), relation)
	p.add(v.description(node))
	if !lineage.HasColumns(node.Kind) {
		return
	}
	describeGrain(p, node.Signature.Facts())
	columns := node.Signature.Columns
	if node.Kind == project.Metric && len(columns) > 0 {
		value := lineage.New(v.Snapshot).Upstream(node, columns[0].Name)
		v.trace(p, value.Links(), value.Stop)
		return
	}
	tracer := lineage.New(v.Snapshot)
	listColumns(p, len(columns), node.Signature.OpenBecause, func(i int) string {
		return joinNonEmpty(" ", code(columns[i].Name), plain(columns[i].Type.Spell(v.dialect.Types)), brief(tracer.Describe(node, columns[i].Name).Text))
	})
}

func brief(description string) string {
	if description == "" {
		return ""
	}
	return "— " + plain(shorten(description, 80))
}

func (q *query) listColumns(p *page, columns []*bind.Symbol, openBecause string) {
	listColumns(p, len(columns), openBecause, func(i int) string {
		return joinNonEmpty(" ", code(columns[i].Name), plain(columns[i].Type.Spell(q.view.dialect.Types)))
	})
}

func listColumns(p *page, total int, openBecause string, line func(int) string) {
	var lines []string
	for i := range min(total, maxHoverColumns) {
		lines = append(lines, "- "+line(i))
	}
	if total > maxHoverColumns {
		lines = append(lines, fmt.Sprintf("- and %d more", total-maxHoverColumns))
	}
	p.add(strings.Join(lines, "\n"))
	if openBecause != "" {
		p.add("There may be other columns: " + plain(openBecause) + ".")
	}
}

func (v *View) description(node *snapshot.Node) string {
	return prose(lineage.NodeDescription(v.Snapshot, node))
}

func (v *View) columnDescription(node *snapshot.Node, name string) string {
	if node != nil {
		if declared := declaredColumn(node, name); declared != nil {
			return strings.TrimSpace(v.Describe(node.Package, declared.Description))
		}
	}
	return ""
}

func (v *View) describeColumn(p *page, step *lineage.Step) {
	p.add(code(step.Name()), plain(step.Type.Spell(v.dialect.Types)))
	describeColumnInWords(p, lineage.New(v.Snapshot).Describe(step.Node, step.Column))
	if step.Node.Kind == project.Source || step.Node.Kind == project.Seed {
		p.add("A column of the " + string(step.Node.Kind) + " " + p.linkTo(step.Node.DisplayName(), v.ColumnPlace(step.Node, step.Column)) + ".")
		return
	}
	v.trace(p, step.Links(), step.Stop)
}

func (q *query) describeColumn(p *page, column *bind.Symbol) {
	v, tracer := q.view, lineage.New(q.view.Snapshot)
	if upstream := v.Node(column.Node); upstream != nil {
		v.describeColumn(p, tracer.Upstream(upstream, column.Name))
		return
	}
	name, described := column.Name, tracer.Inherited(bind.ColumnLineage{From: column.From, Stop: column.Stop})
	if column.Own || q.exported[column.Roots()[0]] {
		name, described = q.node.DisplayName()+"."+name, cmp.Or(tracer.Describe(q.node, name), described)
	}
	p.add(code(name), plain(column.Type.Spell(v.dialect.Types)))
	describeColumnInWords(p, described)
	if !column.Own {
		v.trace(p, tracer.Origins(column.From), column.Stop)
	}
}

func describeColumnInWords(p *page, description lineage.Description) {
	p.add(prose(description.Text))
	if description.InheritedFrom != "" {
		p.add("*Inherited from* " + code(description.InheritedFrom))
	}
}

func (v *View) describeMacro(p *page, macro *render.Macro) {
	origin := "built in"
	if macro.Package != nil {
		origin = p.linkTo(macro.Location.File, macro.Location)
	}
	p.add(code(macroSignature(macro).Label()), "macro", origin)
	p.add(prose(v.macroDescription(macro)))
	lines := strings.SplitN(macro.Source, "\n", maxHoverLines+1)
	if len(lines) > maxHoverLines {
		lines[maxHoverLines] = "…"
	}
	p.add(codeBlock("jinja", strings.Join(lines, "\n")))
}

// describeWord explains what is no symbol: a key in YAML or in config(), a name of dbt's, or a SQL function.
func (v *View) describeWord(p *page, at text.Location) {
	file, word := v.File(at.File), v.written(at)
	if word == "" {
		return
	}
	c := v.cursorAt(file, int(at.Span.End))
	switch steps := v.yamlPath(at); {
	case c.inTag() && c.call().callee == "config", c.inHeader():
		if field := v.Project.Authoring.Config.Field(word); field != nil {
			p.add(code(word), plain(field.Description))
		}
	case c.inTag():
		if global, found := findGlobal(word); found {
			p.add(code(global.Label()), plain(global.Description))
		}
	case len(steps) > 0 && steps[len(steps)-1].Key.Location().Span.Contains(at.Span):
		key := steps[len(steps)-1].Key.Text
		if field := file.Declared.Schema.At(v.yamlOf(file), steps[:len(steps)-1]).Field(key); field != nil {
			p.add(code(key), plain(field.Description))
		}
	case c.inSQL() && strings.HasPrefix(strings.TrimLeft(file.Content[at.Span.End:], " "), "("):
		v.describeFunction(p, dottedName(append(c.before, word)))
	}
}
