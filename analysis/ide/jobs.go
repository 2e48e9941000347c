package ide

import (
	"slices"
	"strings"

	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/yamldoc"
)

// RunJob runs the lifecycle of a job or a target, up to the phase in the lens's Argument.
const RunJob Verb = "job"

func init() {
	extensions[project.Job] = extension{Occurrences: listedTargets, Complete: completeJobFile, Lenses: jobLenses}
	extensions[project.JobTarget] = extension{Occurrences: listedColumns, Complete: completeJobFile, Lenses: jobLenses}
}

func jobLenses(_ *View, node *snapshot.Node) []Lens {
	return []Lens{{Location: node.Location, Title: "Run", Verb: RunJob, Node: node, Argument: jobspec.Verify.Word()}}
}

// listedTargets are the entries of a job that name a model, or a target of another file.
func listedTargets(v *View, node *snapshot.Node) (found []Occurrence) {
	for _, entry := range jobspec.SpecOf(node.Resource).Fields.Get("targets").Items() {
		listed := jobspec.Find(v.Snapshot, project.JobTarget, entry.Text)
		if listed == nil {
			listed = jobspec.FindRelation(v.Snapshot, node, entry.Text)
		}
		if listed != nil && listed.File() != node.File() {
			found = append(found, v.Mention(NodeSymbol(listed), entry.Location()))
		}
	}
	return found
}

// listedColumns are the columns of its rows that a target names outside its queries.
func listedColumns(v *View, node *snapshot.Node) (found []Occurrence) {
	fields := jobspec.SpecOf(node.Resource).Fields
	entries := []*yamldoc.Node{fields}
	for _, assertion := range jobspec.Assertions(fields) {
		entries = append(entries, assertion.Fields)
	}
	for _, entry := range entries {
		rows := jobspec.RowsOf(v.Snapshot, node, entry)
		if rows != nil && strings.EqualFold(entry.Get("kind").String(), "expression") {
			for _, condition := range entry.Get("expected").Items() {
				found = append(found, v.ColumnsInSQL(condition.Excerpt(), rows)...)
			}
		}
		for _, name := range jobspec.ColumnsIn(entry) {
			if rows != nil {
				found = append(found, v.Mention(ColumnSymbol(rows.ID, name.Text), name.Location()))
			}
		}
	}
	return found
}

func completeJobFile(v *View, node *snapshot.Node, path []yamldoc.Step, typed string) []Completion {
	o := &offers{View: v}
	addNodes := func(kind project.Kind, except string) {
		group := typed[:strings.LastIndex(typed, ".")+1]
		for _, name := range v.SortedNames(kind) {
			if rest, inGroup := strings.CutPrefix(name, group); inGroup && name != except {
				named := v.Named(kind, name)[0]
				o.add(rest, NodeKind, string(named.Kind), v.description(named))
			}
		}
	}
	if len(path) < 3 {
		return nil
	}
	switch own := path[1].Key.String(); jobspec.NamesOf(jobspec.Schema.At(nil, path)) {
	case jobspec.JobNames:
		addNodes(project.Job, own)
	case jobspec.TargetNames:
		if path[0].Key.String() == "jobs" {
			addNodes(project.JobTarget, "")
			addNodes(project.Model, "")
		} else {
			addNodes(project.JobTarget, own)
		}
	case jobspec.RelationNames:
		addNodes(project.Model, "")
		addNodes(project.Source, "")
	}
	for _, step := range path {
		rows := jobspec.RowsOf(v.Snapshot, node, step.Value)
		if rows != nil && slices.Contains(jobspec.ColumnsIn(step.Value), path[len(path)-1].Value) {
			for _, column := range rows.Signature.Columns {
				o.add(column.Name, ColumnKind, column.Type.Spell(v.dialect.Types), "")
			}
		}
	}
	return o.items
}
