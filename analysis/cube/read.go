package cube

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/template/jinja"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// Read reads a YAML file of cubes and metrics. It leaves alone the files of other tools that share those folders.
func Read(p *project.Project, file, content string) *project.File {
	root, problems := yamldoc.Read(file, content, fileSchema)
	if isForeign(root, content) {
		return &project.File{Path: file}
	}
	r := &reader{dialect: p.Dialect, pkg: p.Root(), fqn: setup.FQN(p.Name, file), problems: problems}
	for _, entry := range root.Get("cubes").Items() {
		r.cube(entry)
	}
	for _, entry := range root.Get("metrics").Items() {
		r.metric(entry)
	}
	if slices.ContainsFunc(problems, func(d diag.Diagnostic) bool { return d.Code == diag.YAMLSyntax }) {
		// What seems to be missing may be on the broken line.
		r.problems = problems
	}
	return &project.File{Path: file, Resources: r.resources, Diagnostics: r.problems, Schema: fileSchema}
}

var ownSection = regexp.MustCompile(`(?m)^["']?(cub|metr)\w*["']?\s*:?\s*(\[|#|\r?$)`)

func isForeign(root *yamldoc.Node, content string) bool {
	metrics := root.Get("metrics")
	if root.Get("semantic_models") != nil || metrics.Is(yamldoc.Mapping) || slices.ContainsFunc(metrics.Items(), func(metric *yamldoc.Node) bool {
		return metric.Get("type_params") != nil || metric.Get("calculation_method") != nil
	}) {
		return true
	}
	return metrics == nil && root.Get("cubes") == nil && strings.ContainsAny(content, ":-") && !ownSection.MatchString(content)
}

type reader struct {
	dialect   *dialect.Dialect
	pkg       *project.Package
	fqn       []string
	resources []*project.Resource
	problems  []diag.Diagnostic
}

func (r *reader) errorf(at text.Location, format string, args ...any) {
	r.problems = append(r.problems, diag.Errorf(diag.BadValue, at, format, args...))
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// name reads an entry's name, and reports whether it has one that SQL can use.
func (r *reader) name(entry *yamldoc.Node) (text.Excerpt, bool) {
	name := excerpt(entry.Get("name"))
	valid := plainName.MatchString(name.Text)
	if !valid && name.Text != "" {
		r.errorf(name.Location(), "The name '%s' may hold only letters, digits and underscores, and can't start with a digit", name.Text)
	}
	return name, valid
}

// excerpt is a scalar's text, and empty for any other node.
func excerpt(node *yamldoc.Node) text.Excerpt {
	if strings.TrimSpace(node.String()) == "" {
		return text.Excerpt{}
	}
	return node.Excerpt()
}

// either is the value of the first of two spellings of a key.
func either(entry *yamldoc.Node, key, other string) *yamldoc.Node {
	if value := entry.Get(key); value != nil {
		return value
	}
	return entry.Get(other)
}

func keyword(entry *yamldoc.Node, key string) string { return strings.ToLower(entry.Get(key).String()) }

func referenceTo(kind project.Kind, name text.Excerpt) project.Reference {
	at := name.Location()
	return project.Reference{Kind: kind, Name: name.Text, Location: at, NameSpan: at.Span}
}

func (r *reader) declare(kind project.Kind, name text.Excerpt, entry *yamldoc.Node, spec any) *project.Resource {
	resource := &project.Resource{
		Kind: kind, Package: r.pkg, Name: name.Text, FQN: append(slices.Clip(r.fqn), name.Text), Location: name.Location(), Spec: spec,
		Properties: &project.Properties{Location: name.Location(), Description: description(entry)},
	}
	resource.Config = resource.Config.Merge(entry.Get("config").Map())
	if meta := entry.Get("meta").Map(); meta != nil {
		resource.Config.Map = resource.Config.With("meta", meta)
	}
	r.resources = append(r.resources, resource)
	return resource
}

func description(entry *yamldoc.Node) project.Description {
	return project.Description{Text: entry.Get("description").String()}
}

// describe lists a member, or a metric's one value, among the resource's columns.
func describe(resource *project.Resource, name text.Excerpt, entry *yamldoc.Node) {
	column := project.Column{Name: name.Text, Location: name.Location(), Description: description(entry)}
	resource.Properties.Columns = append(resource.Properties.Columns, column)
}

func (r *reader) cube(entry *yamldoc.Node) {
	name, valid := r.name(entry)
	if !valid {
		return
	}
	spec := &Cube{entry: entry.Span}
	resource := r.declare(project.Cube, name, entry, spec)
	if parent := excerpt(entry.Get("extends")); parent.Text != "" {
		spec.Extends = new(referenceTo(project.Cube, parent))
		resource.References = append(resource.References, *spec.Extends)
	}
	resource.Template = r.rows(entry, spec.Extends != nil)
	r.members(resource, spec, entry)
	for _, item := range entry.Get("joins").Items() {
		if join := r.join(item, name.Text); join != nil {
			spec.Joins, resource.References = append(spec.Joins, join), append(resource.References, join.Cube)
		}
	}
	for _, key := range ignoredKeys {
		if len(entry.Get(key).Items()) > 0 {
			r.problems = append(r.problems, diag.Errorf(diag.IgnoredKey, entry.Key(key).Location(), "Runnel reads '%s' but does not act on it", key).
				WithSeverity(diag.Info).WithHelp("Every query reads the cube's own rows, through the target's connection."))
		}
	}
}

// rows is the template of the query that gives a cube's rows.
func (r *reader) rows(entry *yamldoc.Node, inherits bool) text.Excerpt {
	var template text.Excerpt
	for _, key := range []string{"sql", "sql_table", "model"} {
		switch written := excerpt(entry.Get(key)); {
		case written.Text == "":
		case template.Text != "":
			r.errorf(entry.Key(key).Location(), "A cube takes only one of 'sql', 'sql_table' and 'model'")
		case key == "sql":
			template = written
		case key == "sql_table":
			template = framed("select * from ", written, "")
		default:
			template = modelRows(written)
		}
	}
	if template.Text == "" && !inherits {
		r.errorf(entry.Get("name").Location(), "The cube needs one of 'sql', 'sql_table', 'model' and 'extends'")
	}
	return template
}

// modelRows selects from a model that is given by name, by a call, or by a template.
func modelRows(model text.Excerpt) text.Excerpt {
	switch {
	case jinja.HasTags(model.Text):
		return framed("select * from ", model, "")
	case strings.Contains(model.Text, "("):
		return framed("select * from {{ ", model, " }}")
	}
	return framed("select * from {{ ref('", model, "') }}")
}

// framed puts text of ours around an excerpt.
func framed(before string, inner text.Excerpt, after string) text.Excerpt {
	out, end := text.Rewriter{From: inner}, len(inner.Text)
	out.Write(before, text.Span{})
	out.Copy(text.SpanOf(0, end))
	out.Write(after, text.SpanOf(end, end))
	return out.Excerpt()
}

func (r *reader) members(resource *project.Resource, spec *Cube, entry *yamldoc.Node) {
	seen := map[string]*Member{}
	for _, role := range []Role{Measure, Dimension, Segment} {
		for _, item := range entry.Get(string(role) + "s").Items() {
			name, valid := r.name(item)
			switch first := seen[strings.ToLower(name.Text)]; {
			case !valid:
			case first != nil:
				d := diag.Errorf(diag.DuplicateName, name.Location(), "Cube '%s' already has a %s named '%s'", resource.Name, first.Role, name.Text)
				d.Related = []diag.Note{{Location: first.Name.Location(), Message: "also declared here"}}
				r.problems = append(r.problems, d)
			default:
				member := r.member(role, name, item)
				seen[strings.ToLower(name.Text)], spec.Members = member, append(spec.Members, member)
				describe(resource, name, item)
			}
		}
	}
}

func (r *reader) member(role Role, name text.Excerpt, entry *yamldoc.Node) *Member {
	member := &Member{Role: role, Name: name, Type: keyword(entry, "type"), SQL: excerpt(entry.Get("sql")), PrimaryKey: entry.Get("primary_key").Bool(false)}
	for _, grain := range entry.Get("granularities").Items() {
		member.Grains = append(member.Grains, strings.ToLower(grain.String()))
	}
	for _, filter := range entry.Get("filters").Items() {
		if condition := conditionOf(filter); condition.Text != "" {
			member.Filters = append(member.Filters, condition)
		}
	}
	switch {
	case role == Dimension && member.SQL.Text == "":
		member.SQL = name
	case role != Measure:
	case member.Type == Number:
		member.Type = Calculated
	case member.Type == "countdistinct":
		member.Type = CountDistinct
	case member.Type == Count && strings.TrimSpace(member.SQL.Text) == "*":
		member.SQL = text.Excerpt{}
	}
	if role == Measure && member.SQL.Text == "" && member.Type != Count && member.Type != "" {
		r.errorf(name.Location(), "The %s measure '%s' needs 'sql'", member.Type, name.Text)
	}
	return member
}

// conditionOf reads a filter that is SQL, written alone or under `sql`.
func conditionOf(filter *yamldoc.Node) text.Excerpt {
	if filter.Is(yamldoc.Mapping) {
		return excerpt(filter.Get("sql"))
	}
	return excerpt(filter)
}

func (r *reader) join(entry *yamldoc.Node, from string) *Join {
	other := excerpt(either(entry, "cube", "name"))
	switch {
	case !entry.Is(yamldoc.Mapping):
		return nil
	case other.Text == "":
		r.errorf(entry.Head(), "The join needs 'cube'")
		return nil
	case other.Text == from:
		r.errorf(other.Location(), "A cube can't join itself. Declare a cube that extends it, and join that")
		return nil
	}
	relationship := keyword(entry, "relationship")
	join := &Join{
		Cube: referenceTo(project.Cube, other), SQL: excerpt(entry.Get("sql")),
		FromMany: !strings.HasPrefix(relationship, "one_"), ToMany: !strings.HasSuffix(relationship, "_one"),
	}
	// Two cubes may join each other, which is no cycle.
	join.Cube.Unordered = true
	return join
}
