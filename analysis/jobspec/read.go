package jobspec

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/text"
	y "runnel/analysis/yamldoc"
)

// Spec is the Resource.Spec of a target or a job.
type Spec struct {
	// Kind is a key of Kinds. It is "" for a job, and for a target whose kind is unknown.
	Kind   string
	Fields *y.Node
	// UnknownKeys are errors in a target, since without the key it might write or delete far more than was meant.
	UnknownKeys []diag.Diagnostic
}

// SpecOf gives the declaration of a target or a job.
func SpecOf(resource *project.Resource) *Spec { return resource.Spec.(*Spec) }

// Read parses one file of jobs/.
func Read(p *project.Project, path, content string) *project.File {
	file := &project.File{Path: path}
	root, problems := y.Parse(path, content)
	if isForeign(root) || len(problems) > 0 && !ourKeys.MatchString(content) {
		return file
	}
	if file.Schema = Schema; len(problems) == 0 {
		problems = Schema.Validate(root)
	}
	file.Diagnostics = problems
	declared := map[string]bool{}
	var unknownKeys []diag.Diagnostic
	for name, fields := range root.Get("targets").Entries {
		declared[name.Text] = true
		target := readTarget(p, file, name, fields)
		file.Resources, unknownKeys = append(file.Resources, target), append(unknownKeys, SpecOf(target).UnknownKeys...)
	}
	isRaised := func(warning diag.Diagnostic) bool {
		isSame := func(d diag.Diagnostic) bool { return d.Code == warning.Code && d.Span == warning.Span }
		return slices.ContainsFunc(unknownKeys, isSame)
	}
	file.Diagnostics = append(slices.DeleteFunc(file.Diagnostics, isRaised), diag.Normalize(slices.Clone(unknownKeys))...)
	for name, fields := range root.Get("jobs").Entries {
		file.Resources = append(file.Resources, readJob(p, file, name, fields, declared))
	}
	return file
}

var ourKeys = regexp.MustCompile(`(?m)^(targets|jobs)\b`)

// isForeign reports a file of another tool that also keeps a folder called jobs, as Databricks and dbt Cloud do.
func isForeign(root *y.Node) bool {
	hasEntryWith := func(keys ...string) bool {
		for _, section := range root.Entries {
			for _, entry := range section.Entries {
				if slices.ContainsFunc(keys, func(key string) bool { return entry.Key(key) != nil }) {
					return true
				}
			}
		}
		return false
	}
	if root.Is(y.Null|y.Scalar) || hasEntryWith("kind", "targets", "extends") {
		return false
	}
	return root.Key("targets") == nil && root.Key("jobs") == nil || root.Get("jobs").Is(y.List) && root.Key("targets") == nil ||
		root.Key("bundle") != nil || hasEntryWith("project_id", "workspace", "tasks", "steps")
}

func newResource(p *project.Project, kind project.Kind, name, fields *y.Node, spec *Spec) *project.Resource {
	return &project.Resource{
		Kind: kind, Package: p.Root(), Name: name.Text, FQN: []string{p.Name, "jobs", name.Text}, Location: name.Location(), Spec: spec,
		// With the declaration in its config, any change to it has the jobs checked again.
		Config:     project.Config{Map: data.Map{{Key: "declaration", Value: fields.Map()}}},
		Properties: &project.Properties{Description: project.Description{Text: fields.Get("description").String()}},
	}
}

func nameReference(kind project.Kind, name *y.Node) project.Reference {
	return project.Reference{Kind: kind, Name: name.Text, Location: name.Location(), NameSpan: name.Span}
}

func readTarget(p *project.Project, file *project.File, name, fields *y.Node) *project.Resource {
	written := fields.Get("kind")
	spec := &Spec{Kind: KindOf(written.String()), Fields: fields, UnknownKeys: unknownKeysIn(targetSchema, fields)}
	resource := newResource(p, project.JobTarget, name, fields, spec)
	if fields.Is(y.Null) {
		file.Diagnostics = append(file.Diagnostics, diag.Errorf(diag.BadValue, name.Location(), "This target needs 'kind'"))
	} else if spec.Kind == "" && written.Is(y.Scalar) {
		file.Diagnostics = append(file.Diagnostics, diag.Errorf(diag.UnknownKind, written.Location(), "Unknown kind '%s'", written.Text).
			Suggest(written.Text, written.Span, maps.Keys(Kinds)).WithHelp("The kinds are: "+strings.Join(slices.Sorted(maps.Keys(Kinds)), ", ")+"."))
	}
	for _, other := range slices.Concat(fields.Get("before").Items(), fields.Get("after").Items()) {
		if other.Is(y.Scalar) {
			reference := nameReference(project.JobTarget, other)
			reference.Unordered = true
			resource.References = append(resource.References, reference)
		}
	}
	var queries []text.Excerpt
	visit(targetSchema, fields, func(role role, value *y.Node) {
		switch name := nameIn(value); {
		case role == isSQL:
			queries = append(queries, parameterize(value.Excerpt(), notIn(p.Root().Vars)))
		case role == isTarget && value == fields.Get("target"):
			resource.References = append(resource.References, nameReference(project.JobTarget, value))
		case role.isRows() && name != nil && !hasVariables(name.Text):
			resource.References = append(resource.References, relationReference(name.Excerpt()))
		}
	})
	// As the target's template, its SQL has its references found like a model's.
	resource.Template = join(file.Path, "\n;\n", queries...)
	return resource
}

// nameIn gives the part of a dataset that names a node, or nil.
func nameIn(dataset *y.Node) *y.Node {
	if name := cmp.Or(dataset.Get("mapping"), dataset.Get("relation"), dataset); name.Is(y.Scalar) {
		return name
	}
	return nil
}

var versioned = regexp.MustCompile(`^(.+)\.v(\d+)$`)

// relationReference reads "model", "model.v2", "group.table", or a call of ref or source.
func relationReference(name text.Excerpt) project.Reference {
	if reference, isCall := project.ParseCall(name); isCall {
		return reference
	}
	part := func(start, end int) text.Span { return name.Locate(text.SpanOf(start, end)).Span }
	reference := project.Reference{Kind: project.Model, Name: name.Text, Location: name.Location(), NameSpan: name.Location().Span}
	if match := versioned.FindStringSubmatch(name.Text); match != nil {
		reference.Name, reference.Version, reference.NameSpan = match[1], match[2], part(0, len(match[1]))
	} else if group, table, dotted := strings.Cut(name.Text, "."); dotted {
		reference.Kind, reference.Group, reference.Name = project.Source, group, table
		reference.GroupSpan, reference.NameSpan = part(0, len(group)), part(len(group)+1, len(name.Text))
	}
	return reference
}

// join makes one excerpt of several. Text with no pieces is our own, and stands at the end of what came before.
func join(path, separator string, parts ...text.Excerpt) text.Excerpt {
	joined := text.Excerpt{File: path}
	var written strings.Builder
	add := func(part text.Excerpt) {
		if part.Pieces == nil && part.Text != "" && joined.Pieces != nil {
			end := joined.Pieces[len(joined.Pieces)-1].From.End
			part.Pieces = []text.Piece{{From: text.Span{Start: end, End: end}}}
		}
		for _, piece := range part.Pieces {
			joined.Pieces = append(joined.Pieces, text.Piece{At: piece.At + int32(written.Len()), From: piece.From})
		}
		written.WriteString(part.Text)
	}
	for i, part := range parts {
		if i > 0 {
			add(text.Excerpt{Text: separator})
		}
		add(part)
	}
	joined.Text = written.String()
	return joined
}

// readJob refers only to the targets of its own file. Another name may be a model too, which Analyze finds out.
func readJob(p *project.Project, file *project.File, name, fields *y.Node, declared map[string]bool) *project.Resource {
	resource := newResource(p, project.Job, name, fields, &Spec{Fields: fields})
	for _, parent := range fields.Get("extends").Items() {
		resource.References = append(resource.References, nameReference(project.Job, parent))
	}
	for _, target := range fields.Get("targets").Items() {
		if declared[target.Text] {
			resource.References = append(resource.References, nameReference(project.JobTarget, target))
		}
	}
	file.Diagnostics = append(file.Diagnostics, checkJobFields(fields)...)
	return resource
}

func checkJobFields(fields *y.Node) (problems []diag.Diagnostic) {
	check := func(at *y.Node, err error) {
		if err != nil {
			problems = append(problems, badValue(at.Head(), err))
		}
	}
	for _, entry := range fields.Get("parameters").Items() {
		parameter := readParameter(entry)
		if parameter.Default != nil && !hasVariables(parameter.Default.Text) {
			_, err := parameter.parse(parameter.Default.Text)
			check(parameter.Default, err)
		}
	}
	var patterns []*y.Node
	for _, execution := range fields.Get("executions").Items() {
		patterns = append(patterns, execution.Get("targets").Items()...)
	}
	for _, metric := range fields.Get("metrics").Get("metrics").Items() {
		patterns = append(patterns, metric.Get("selector").Get("name").Items()...)
	}
	for _, pattern := range patterns {
		_, err := Pattern(pattern.Text)
		check(pattern, err)
	}
	return append(problems, checkEnvironment(fields)...)
}

func checkEnvironment(fields *y.Node) (problems []diag.Diagnostic) {
	for _, entry := range fields.Get("environment").Items() {
		if entry.Is(y.Scalar) && !strings.Contains(entry.Text, "=") {
			problems = append(problems, diag.Errorf(diag.BadValue, entry.Location(), "An entry of 'environment' is written name=value"))
		}
	}
	return problems
}

// Pattern compiles regular expressions, one of which must match a whole name.
func Pattern(expressions ...string) (*regexp.Regexp, error) {
	for _, expression := range expressions {
		if _, err := regexp.Compile(expression); err != nil {
			return nil, err
		}
	}
	// Each has brackets of its own, or a flag such as (?i) would hold for those after it.
	return regexp.Compile("^(?:(?:" + strings.Join(expressions, ")|(?:") + "))$")
}
