package cube

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// ReadSemantics reads the semantic models and metrics of a dbt properties file. A semantic model becomes a Cube.
func ReadSemantics(pkg *project.Package, fqn []string, root *yamldoc.Node) ([]*project.Resource, []diag.Diagnostic) {
	r := &reader{dialect: dialects.Any, pkg: pkg, fqn: fqn}
	for _, entry := range root.Get("semantic_models").Items() {
		if name, named := dbtName(entry); named && entry.Get("model").String() != "" {
			model := r.semanticModel(name, entry, excerpt(entry.Get("model")))
			for _, key := range []string{"measures", "dimensions", "entities"} {
				for _, item := range entry.Get(key).Items() {
					r.semanticMember(model, key, item)
				}
			}
			provide(model, project.Entity, entry.Get("primary_entity").String())
			r.checkSemanticModel(model, entry)
		}
	}
	for _, entry := range root.Get("models").Items() {
		r.inlineSemanticModel(entry)
	}
	for _, entry := range root.Get("metrics").Items() {
		r.dbtMetric(entry)
	}
	for _, entry := range root.Get("saved_queries").Items() {
		r.savedQuery(entry)
	}
	return r.resources, r.problems
}

func (r *reader) savedQuery(entry *yamldoc.Node) {
	name, named := dbtName(entry)
	if !named {
		return
	}
	resource := r.declare(project.SavedQuery, name, entry, nil)
	for _, item := range entry.Get("query_params").Get("metrics").Items() {
		if metric := excerpt(item); plainName.MatchString(metric.Text) {
			resource.References = append(resource.References, referenceTo(project.Metric, metric))
		}
	}
}

// dbtName reads a name. dbt has rules of its own for them, so one that we can't use is passed over in silence.
func dbtName(entry *yamldoc.Node) (text.Excerpt, bool) {
	name := excerpt(entry.Get("name"))
	return name, plainName.MatchString(name.Text)
}

func (r *reader) semanticModel(name text.Excerpt, entry *yamldoc.Node, model text.Excerpt) *project.Resource {
	resource := r.declare(project.SemanticModel, name, entry, &Cube{})
	resource.Template = modelRows(model)
	return resource
}

// inlineSemanticModel reads the newer form, in which a model's own entry marks columns and lists metrics.
func (r *reader) inlineSemanticModel(entry *yamldoc.Node) {
	name, named := dbtName(entry)
	settings := entry.Get("semantic_model")
	if !named || !settings.Get("enabled").Bool(settings.Bool(settings.Is(yamldoc.Mapping))) {
		return
	}
	own, renamed := dbtName(settings)
	if !renamed {
		own = name
	}
	model := r.semanticModel(own, nil, name)
	provide(model, project.Entity, entry.Get("primary_entity").String())
	for _, metric := range entry.Get("metrics").Items() {
		if metric.Get("agg") == nil {
			r.dbtMetric(metric)
		} else if measure := r.semanticMember(model, "measures", metric); measure != nil {
			r.measureMetric(measure.Name, metric)
		}
	}
	for _, keys := range [][2]string{{"dimension", "dimensions"}, {"entity", "entities"}} {
		key, list := keys[0], keys[1]
		for _, column := range entry.Get("columns").Items() {
			if details := column.Get(key); details != nil {
				provideMember(model, list, details.Get("name").String(), column.Get("name").String())
				noteIdentifier(model, cmp.Or(details.Get("type"), details), column.Get("name").String())
			}
		}
		for _, item := range entry.Get("derived_semantics").Get(list).Items() {
			provideMember(model, list, item.Get("name").String())
		}
	}
}

// measureMetric declares a metric that aggregates by itself. It is also a measure of its model, and reads that.
func (r *reader) measureMetric(name text.Excerpt, entry *yamldoc.Node) {
	measure := referenceTo(project.Measure, name)
	resource := r.declare(project.Metric, name, entry, &DbtMetric{name: name, simple: true, inputs: []dbtInput{{measure, name}}})
	resource.References = append(resource.References, measure)
	describe(resource, name, entry)
	referToDimensions(resource, entry.Get("filter"))
}

// provideMember provides an item of "dimensions" or of "entities". A query may group by an entity as by a dimension.
func provideMember(model *project.Resource, list string, names ...string) {
	provide(model, project.Dimension, names...)
	if list == "entities" {
		provide(model, project.Entity, names...)
	}
}

// provide lets the first name that is given find the model.
func provide(model *project.Resource, kind project.Kind, names ...string) {
	if at := slices.IndexFunc(names, func(name string) bool { return name != "" }); at >= 0 {
		model.Provides = append(model.Provides, project.Provided{Kind: kind, Name: strings.ToLower(names[at])})
	}
}

var dbtAggregates = map[string]string{"average": Avg, "sum_boolean": Count, "median": Avg, "percentile": Avg}

func (r *reader) semanticMember(model *project.Resource, key string, entry *yamldoc.Node) *Member {
	name, named := dbtName(entry)
	if !named {
		return nil
	}
	member := &Member{Role: Dimension, Name: name, Type: keyword(entry, "type"), SQL: excerpt(entry.Get("expr"))}
	if member.SQL.Text == "" {
		member.SQL = name
	}
	if key != "measures" {
		provideMember(model, key, name.Text)
		noteIdentifier(model, entry.Get("type"), member.SQL.Text)
	} else {
		aggregate := keyword(entry, "agg")
		member.Role, member.Type = Measure, cmp.Or(dbtAggregates[aggregate], aggregate)
		model.Provides = append(model.Provides, project.Provided{Kind: project.Measure, Name: name.Text})
		if entry.Get("create_metric").Bool(false) {
			model.Provides = append(model.Provides, project.Provided{Kind: project.Metric, Name: name.Text})
		}
	}
	spec := model.Spec.(*Cube)
	if !slices.ContainsFunc(spec.Members, func(other *Member) bool { return strings.EqualFold(other.Name.Text, name.Text) }) {
		spec.Members = append(spec.Members, member)
		describe(model, name, entry)
	}
	return member
}

// DbtMetric is the Spec of a metric in dbt's YAML. It is checked and traced, but can't be queried.
type DbtMetric struct {
	name   text.Excerpt
	simple bool
	inputs []dbtInput
}

// dbtInput is one mention of a measure or a metric.
type dbtInput struct {
	reference project.Reference
	name      text.Excerpt
}

func (r *reader) dbtMetric(entry *yamldoc.Node) {
	name, named := dbtName(entry)
	if !named {
		return
	}
	spec := &DbtMetric{name: name, simple: keyword(entry, "type") == Simple}
	resource := r.declare(project.Metric, name, entry, spec)
	describe(resource, name, entry)
	if label := entry.Get("label"); label.String() != "" && !label.IsTemplate() {
		resource.Provides = append(resource.Provides, project.Provided{Kind: project.MetricLabel, Name: label.Text})
	}
	params := entry.Get("type_params")
	for _, holder := range []*yamldoc.Node{entry, params, params.Get("conversion_type_params"), params.Get("cumulative_type_params")} {
		for key, value := range holder.Entries {
			if kind, isInput := DbtInputKeys[key.Text]; isInput {
				spec.read(resource, kind, value)
			}
		}
	}
	spec.readExpression(excerpt(either(entry, "expr", "expression")), excerpt(params.Get("expr")))
	referToDimensions(resource, entry.Get("filter"))
	// Before dbt 1.6 a metric named its model.
	if model, found := project.ParseCall(excerpt(entry.Get("model"))); found {
		resource.References = append(resource.References, model)
	}
}

// DbtInputKeys are the keys under which a metric of dbt names its inputs, and what each names.
var DbtInputKeys = map[string]project.Kind{
	"measure": project.Measure, "base_measure": project.Measure, "conversion_measure": project.Measure,
	"metrics": project.Metric, "metric": project.Metric, "numerator": project.Metric, "denominator": project.Metric,
	"input_metrics": project.Metric, "input_metric": project.Metric, "base_metric": project.Metric, "conversion_metric": project.Metric,
}

func (m *DbtMetric) read(resource *project.Resource, kind project.Kind, value *yamldoc.Node) {
	for _, item := range value.Items() {
		name := excerpt(item)
		if item.Is(yamldoc.Mapping) {
			name = excerpt(item.Get("name"))
			referToDimensions(resource, item.Get("filter"))
		}
		if plainName.MatchString(name.Text) {
			reference := referenceTo(kind, name)
			m.inputs, resource.References = append(m.inputs, dbtInput{reference, name}), append(resource.References, reference)
		}
	}
}

// readExpression adds the places where a derived metric's expression names an input, so that a rename reaches them.
func (m *DbtMetric) readExpression(expressions ...text.Excerpt) {
	listed := m.inputs
	for _, written := range expressions {
		for token := range syntax.Lex(written.Text, dialects.Any.Grammar) {
			if at := slices.IndexFunc(listed, func(input dbtInput) bool { return input.name.Text == token.Span.In(written.Text) }); at >= 0 {
				m.inputs = append(m.inputs, dbtInput{listed[at].reference, slice(written, text.Span(token.Span))})
			}
		}
	}
}

func slice(whole text.Excerpt, span text.Span) text.Excerpt {
	part := text.Rewriter{From: whole}
	part.Copy(span)
	return part.Excerpt()
}

var dimensionCall = regexp.MustCompile(`\b(?:Time)?Dimension\s*\(\s*['"](\w+)['"]`)

// referToDimensions checks each path, as in Dimension('loan__branch__city'): entities, and then a dimension.
func referToDimensions(resource *project.Resource, filter *yamldoc.Node) {
	for _, item := range filter.Items() {
		written := excerpt(item)
		for _, at := range dimensionCall.FindAllStringSubmatchIndex(written.Text, -1) {
			steps := strings.Split(written.Text[at[2]:at[3]], "__")
			if last := len(steps) - 1; last > 0 && slices.Contains(Grains, steps[last]) && (last > 1 || steps[0] == "metric_time") {
				steps = steps[:last]
			}
			start := at[2]
			for i, name := range steps {
				kind := project.Entity
				if i == len(steps)-1 {
					kind = project.Dimension
				}
				if name != "metric_time" && name != "" {
					reference := referenceTo(kind, slice(written, text.SpanOf(start, start+len(name))))
					reference.Name, reference.Unordered = strings.ToLower(name), true
					resource.References = append(resource.References, reference)
				}
				start += len(name) + len("__")
			}
		}
	}
}

// Reads is empty: a metric reads only what it names.
func (*DbtMetric) Reads(*snapshot.Snapshot, *snapshot.Node) []project.ID { return nil }

// Compose writes the metric as a query with one column, which is computed from its inputs.
func (m *DbtMetric) Compose(_ context.Context, s *snapshot.Snapshot, node *snapshot.Node) *render.Output {
	d := newDraft(s, node)
	d.write("select ")
	if !m.simple || len(m.inputs) != 1 {
		d.write(untyped)
	}
	d.write("(")
	for i, input := range m.inputs {
		if i > 0 {
			d.write(", ")
		}
		if s.Resolve(node.Resource, &input.reference) == nil {
			d.unresolved()
			continue
		}
		name := syntax.Ident{Name: input.name.Text, Span: text.RenderedSpanOf(0, len(input.name.Text))}
		d.column(verbatim(input.name), name, input.reference)
	}
	d.write(") as ")
	d.declared(m.name)
	d.write(d.from())
	return d.output()
}
