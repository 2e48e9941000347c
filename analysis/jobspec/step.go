package jobspec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	y "runnel/analysis/yamldoc"
)

// Step is a target of a job, with its template and its variables resolved.
type Step struct {
	Name string
	// Kind is never "template". Target is the node that declares Fields; both are nil for a model that has no target.
	Kind   string
	Target *snapshot.Node
	Fields *y.Node
	*Variables
	Labels map[string]string
	// Model is the node that the step builds from its own definition, or nil.
	Model *snapshot.Node
	// Implied marks a model that the job does not list, but that one of its targets reads.
	Implied bool
	// Problem says why the step can't run.
	Problem error
	// UnknownKeys are those of its target, and of the templates that lead to it.
	UnknownKeys []diag.Diagnostic

	// Reads are what the step's product is made from.
	Reads []Resource
	// After lists the steps to wait for, by index, and Inputs those of them that write what this one reads.
	After, Inputs []int

	snapshot *snapshot.Snapshot
	// entry is where the job lists the step.
	entry         *y.Node
	before, after []*y.Node
	// changes are among writes, but rest on rows that are there.
	writes, changes []Resource
}

// Resource is a node's relation, another table, a schema or a path.
type Resource struct {
	// Node is nil for a table that is no node. A schema has a Table with no Identifier.
	Node  *snapshot.Node
	Table project.Relation
	Path  string
}

// Dataset is a source or a destination of rows: a Resource, SQL or records.
type Dataset struct {
	Resource
	// Fields is the dataset as written, for its other keys.
	Fields *y.Node
}

// IsTable reports whether the resource is a relation in the warehouse, or an ephemeral model.
func (r Resource) IsTable() bool { return r.Node != nil || r.Table.Identifier != "" }

// ResourceOf is a node's relation.
func ResourceOf(node *snapshot.Node) Resource { return Resource{Node: node, Table: node.Relation()} }

// Dataset resolves a field that gives rows.
func (step *Step) Dataset(written *y.Node) (set Dataset, err error) {
	set.Fields = written
	switch name, file := nameIn(written), cmp.Or(written.Get("file"), written.Get("location")); {
	case name != nil:
		set.Resource, err = step.named(name)
	case file != nil:
		set.Path, err = step.Path(file.String())
	case written.Get("table") != nil:
		set.Table, err = step.table(written.Get("table").String())
	case written.Get("sql") == nil && written.Get("records") == nil:
		err = errEmptyDataset
	}
	return set, err
}

var errEmptyDataset = errors.New("a dataset needs one of 'mapping', 'relation', 'table', 'file', 'sql' and 'records'")

// errUnresolved marks a name whose reference the compiler reports.
var errUnresolved = errors.New("is no model, seed or source of the project")

func (step *Step) named(name *y.Node) (_ Resource, err error) {
	written := name.Text
	if hasVariables(written) {
		if written, err = step.Text(written); err != nil {
			return Resource{}, err
		}
	}
	node := FindRelation(step.snapshot, step.Target, written)
	if node == nil {
		return Resource{}, fmt.Errorf("'%s' %w", written, errUnresolved)
	}
	return ResourceOf(node), nil
}

// FindRelation looks up a model, seed, snapshot or source as a job file names it, or returns nil.
func FindRelation(s *snapshot.Snapshot, from *snapshot.Node, name string) *snapshot.Node {
	reference := relationReference(text.Excerpt{Text: name})
	return s.Resolve(from.Resource, &reference)
}

func (step *Step) table(written string) (project.Relation, error) {
	p := step.snapshot.Project
	parts := []string{p.Target.Database, p.Target.Schema, ""}
	// A dot in a parameter is part of the name, so it is hidden while the parts are found.
	filled, err := step.expand(written, func(_ string, argument Argument) (string, error) {
		return strings.ReplaceAll(argument.String(), ".", "\x00"), nil
	})
	given := strings.Split(filled, ".")
	if err != nil || len(given) > len(parts) || slices.Contains(given, "") {
		return project.Relation{}, cmp.Or(err, fmt.Errorf("'%s' is no name of the form database.schema.table", filled))
	}
	for i, part := range given {
		parts[len(parts)-len(given)+i] = strings.ReplaceAll(part, "\x00", ".")
	}
	return project.Relation{Database: parts[0], Schema: parts[1], Identifier: parts[2], Quoting: p.Quoting}, nil
}

// Schema is the schema of a hiveDatabase.
func (step *Step) Schema() (project.Relation, error) {
	written := step.Fields.Get("database").String() + ".table"
	if catalog := step.Fields.Get("catalog").String(); catalog != "" {
		written = catalog + "." + written
	}
	schema, err := step.table(written)
	schema.Identifier = ""
	return schema, err
}

func modelStep(s *snapshot.Snapshot, node *snapshot.Node, variables *Variables) *Step {
	step := &Step{Name: node.DisplayName(), Kind: "relation", Variables: variables, snapshot: s}
	step.builds(node)
	return step
}

func (step *Step) builds(node *snapshot.Node) {
	step.Model, step.Reads, step.writes = node, nil, []Resource{ResourceOf(node)}
	for _, parent := range step.snapshot.Lookup(node.Parents) {
		step.Reads = append(step.Reads, ResourceOf(parent))
	}
	if file := ImportedFile(node); file != "" {
		step.Reads = append(step.Reads, Resource{Path: file})
	}
}

var rooted = regexp.MustCompile(`^(~|[A-Za-z]:)?[/\\]`)

// ImportedFile is the file that a source is loaded from, absolute or relative to the project's root, or "".
func ImportedFile(node *snapshot.Node) string {
	settings, _ := node.Config().Own("import").(data.Map)
	name := settings.String("file")
	if name == "" || rooted.MatchString(name) {
		return name
	}
	return path.Join(node.Package.Dir, name)
}

// IsBuilt reports whether a build writes the node's relation.
func IsBuilt(node *snapshot.Node) bool {
	if node.Kind == project.Source {
		return ImportedFile(node) != ""
	}
	return node.Kind.IsRelation() && node.Config().Materialized() != "ephemeral"
}

// targetStep follows templates to the target that does the work.
func targetStep(s *snapshot.Snapshot, target *snapshot.Node, variables *Variables) *Step {
	step := &Step{Name: target.Name, Variables: variables, Labels: map[string]string{}, snapshot: s}
	for seen := map[*snapshot.Node]bool{}; ; target = Find(s, project.JobTarget, step.Fields.Get("target").String()) {
		if target == nil || seen[target] {
			step.Kind, step.Problem = "empty", fmt.Errorf("its template leads to what %w", errUnresolved)
			return step
		}
		spec := SpecOf(target.Resource)
		seen[target], step.Target, step.Kind, step.Fields = true, target, spec.Kind, spec.Fields
		step.UnknownKeys = append(step.UnknownKeys, spec.UnknownKeys...)
		step.before = append(step.before, step.Fields.Get("before").Items()...)
		step.after = append(step.after, step.Fields.Get("after").Items()...)
		for _, labels := range []*y.Node{step.Fields.Get("labels"), step.Fields.Get("metadata").Get("labels")} {
			for name, value := range labels.Entries {
				step.Labels[name.Text] = cmp.Or(step.Labels[name.Text], value.Text)
			}
		}
		if step.Kind != "template" {
			break
		}
		step.Variables = &Variables{project: s.Project, environment: readEnvironment(step.Fields, map[string]string{}), outer: step.Variables}
	}
	for _, name := range slices.Sorted(maps.Keys(step.Labels)) {
		var err error
		step.Labels[name], err = step.Text(step.Labels[name])
		step.Problem = cmp.Or(step.Problem, err)
	}
	step.findResources()
	return step
}

func (step *Step) findResources() {
	visit(targetSchema, step.Fields, func(role role, value *y.Node) {
		var set Dataset
		var err error
		switch {
		case role.isRows():
			set, err = step.Dataset(value)
		case role.isPath():
			set.Path, err = step.Path(value.Text)
		}
		if step.Problem = cmp.Or(step.Problem, err); err != nil || !set.IsTable() && set.Path == "" {
			return
		}
		switch role {
		case readsRows, readsPath:
			step.Reads = append(step.Reads, set.Resource)
		case changesRows:
			step.changes = append(step.changes, set.Resource)
			fallthrough
		case writesRows, writesPath:
			step.writes = append(step.writes, set.Resource)
		}
	})
	// The SQL of a command may as well write what it refers to, so only before and after order it.
	for _, edge := range step.Target.Edges[min(len(step.Target.References), len(step.Target.Edges)):] {
		if edge.Target != "" && step.Kind != "jdbcCommand" {
			step.Reads = append(step.Reads, ResourceOf(step.snapshot.Node(edge.Target)))
		}
	}
	switch step.Kind {
	case "hiveDatabase":
		schema, err := step.Schema()
		step.writes, step.Problem = []Resource{{Table: schema}}, cmp.Or(step.Problem, err)
	case "relation", "stream":
		// One node, named once or twice, is built from its own definition.
		own, ownErr := step.Dataset(cmp.Or(step.Fields.Get("relation"), step.Fields.Get("mapping")))
		rows, rowsErr := step.Dataset(cmp.Or(step.Fields.Get("mapping"), step.Fields.Get("relation")))
		if cmp.Or(ownErr, rowsErr) == nil && own.Node != nil && IsBuilt(own.Node) && (own.Node == rows.Node || step.Kind == "stream") {
			step.builds(own.Node)
		}
	}
}
