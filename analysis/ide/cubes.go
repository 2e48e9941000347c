package ide

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/cube"
	metricquery "runnel/analysis/cube/query"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/yamldoc"
)

func init() {
	extensions[project.Cube] = extension{Complete: completeSemantics, Lenses: measureLenses, PreviewSQL: previewMeasure}
	extensions[project.Metric] = extension{Complete: completeSemantics, Lenses: metricLenses, PreviewSQL: previewMetric}
	extensions[project.SemanticModel] = extension{Complete: completeSemantics}
}

func measureLenses(_ *View, node *snapshot.Node) (lenses []Lens) {
	for _, member := range node.Spec.(*cube.Cube).Members {
		if member.Role == cube.Measure {
			lenses = append(lenses, Lens{Location: member.Name.Location(), Title: "Preview", Verb: Preview, Node: node, Column: member.Name.Text})
		}
	}
	return lenses
}

func metricLenses(_ *View, node *snapshot.Node) []Lens {
	if _, canQuery := node.Spec.(*cube.Metric); !canQuery {
		return nil
	}
	return []Lens{{Location: node.Location, Title: "Preview", Verb: Preview, Node: node}}
}

// previewMeasure leaves a preview of the cube itself to show its rows.
func previewMeasure(v *View, node *snapshot.Node, measure string) (string, error) {
	if measure == "" {
		return "", nil
	}
	return v.metricSQL(node.Name + "." + measure)
}

func previewMetric(v *View, node *snapshot.Node, _ string) (string, error) {
	return v.metricSQL(node.Name)
}

func (v *View) metricSQL(name string) (string, error) {
	compiled, err := metricquery.Compile(v.ctx, v.Snapshot, metricquery.Request{Metrics: []string{name}})
	if err != nil {
		return "", err
	}
	return compiled.SQL, nil
}

// qualified matches what stands before a word: a brace, a qualifier such as loans. or {loans}., both, or neither.
var qualified = regexp.MustCompile(`(\{)?(?:(\w+)(\})?\.)?$`)

// offers gathers completions in cubes, metrics and semantic models.
type offers struct {
	*View
	items []Completion
	// qualifier is the name before the dot, if any. inBraces says that a brace is open, so that a member comes next.
	qualifier string
	inBraces  bool
}

func completeSemantics(v *View, node *snapshot.Node, path []yamldoc.Step, typed string) []Completion {
	keys, before := keysOf(path), qualified.FindStringSubmatch(typed)
	o := &offers{View: v, qualifier: before[2], inBraces: before[1] != "" && before[3] == ""}
	switch where := strings.Join(keys, "."); {
	case where == "cubes.model", where == "semantic_models.model":
		o.models(typed, keys[0] == "cubes")
	case where == "cubes.extends", where == "cubes.joins.cube", where == "cubes.joins.name":
		o.nodes(project.Cube, node)
	case keys[0] == "metrics":
		o.inMetric(node, keys)
	case node.Kind == project.Metric || len(keys) < 3:
	case slices.Contains([]string{"sql", "expr", "filters"}, keys[len(keys)-1]), where == "cubes.dimensions.name":
		kind := strings.ToLower(path[len(path)-2].Value.Get("type").String())
		o.inCube(cube.ViewOf(v.Snapshot, node), keys[1] == "measures" && (kind == cube.Calculated || kind == cube.Number), keys[1] == "joins")
	}
	return o.items
}

func (o *offers) add(label string, kind Kind, detail, documentation string) {
	o.items = append(o.items, Completion{Label: label, Kind: kind, Detail: detail, Documentation: documentation})
}

func (o *offers) models(typed string, bare bool) {
	for _, name := range o.SortedNames(project.Model) {
		if typed == "" && bare {
			o.add(name, NodeKind, "", "")
		} else if typed == "" {
			o.items = append(o.items, Completion{Label: name, Kind: NodeKind, Insert: "ref('" + name + "')"})
		}
	}
}

func (o *offers) nodes(kind project.Kind, except *snapshot.Node) {
	for _, name := range o.SortedNames(kind) {
		if found := cube.Find(o.Snapshot, kind, name); found != nil && (except.Kind != kind || name != except.Name) {
			o.add(name, NodeKind, string(kind), o.description(found))
		}
	}
}

func (o *offers) members(of *cube.View, roles ...cube.Role) {
	for _, member := range of.Members {
		if name := member.Part.Name.Text; slices.Contains(roles, member.Part.Role) {
			o.add(name, ColumnKind, strings.TrimSpace(member.Part.Type+" "+string(member.Part.Role)), prose(o.columnDescription(member.Owner, name)))
		}
	}
}

func (o *offers) inCube(view *cube.View, calculated, inJoin bool) {
	if o.qualifier != "" && !view.IsCalled(o.qualifier) {
		if view = cube.ViewNamed(o.Snapshot, o.qualifier); view == nil {
			return
		}
	}
	if o.inBraces && o.qualifier == "" {
		o.add("CUBE", AliasKind, "this cube", "")
		if inJoin {
			o.add(view.Name, AliasKind, "this cube", "")
			for _, join := range view.Joins {
				o.add(join.Part.Cube.Name, AliasKind, "cube", "")
			}
		}
	}
	switch {
	case calculated:
		o.members(view, cube.Measure)
	case o.inBraces:
		o.members(view, cube.Dimension, cube.Segment)
	}
	if !o.inBraces && view.Rows != nil {
		if rows, _ := compile.Query(o.ctx, o.Snapshot, view.Rows, view.Rows.Template); rows.Result != nil {
			for _, column := range rows.Result.Signature.Columns {
				o.items = append(o.items, Completion{Label: column.Name, Kind: ColumnKind, Detail: column.Type.Spell(o.dialect.Types), Insert: o.dialect.Spell(column.Name)})
			}
		}
	}
}

func (o *offers) inMetric(node *snapshot.Node, keys []string) {
	_, ofDbt := node.Spec.(*cube.DbtMetric)
	key := keys[len(keys)-1]
	if key == "name" && len(keys) > 2 {
		key = keys[len(keys)-2]
	}
	switch view := cube.ViewNamed(o.Snapshot, o.qualifier); {
	case ofDbt || node.Kind == project.SemanticModel:
		if kind, isInput := cube.DbtInputKeys[key]; isInput {
			o.nodes(kind, node)
		}
	case key == "expression" || key == "numerator" || key == "denominator":
		if view != nil {
			o.members(view, cube.Measure)
			return
		}
		o.nodes(project.Metric, node)
		o.nodes(project.Cube, node)
		if o.qualifier == "" {
			o.add("current", KeywordKind, "the value for this period", "")
			o.add("prior", KeywordKind, "the value for the period before", "")
		}
	case !slices.Contains([]string{"filters", "sql", "dimension", "member", "time_dimension"}, key):
	case view != nil:
		o.members(view, cube.Dimension, cube.Segment)
	case o.qualifier == "":
		o.nodes(project.Cube, node)
	}
}
