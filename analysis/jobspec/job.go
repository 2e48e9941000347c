package jobspec

import (
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	y "runnel/analysis/yamldoc"
)

// Job is a job with all that it takes over from those it extends.
type Job struct {
	Node *snapshot.Node
	// Lineage is the job and all that it extends.
	Lineage    []*snapshot.Node
	Parameters []Parameter
	// Targets name targets or models, each once.
	Targets []*y.Node
	// Executions are its own alone. Metrics has its block, or else the nearest that it takes over.
	Executions []*y.Node
	Metrics    *y.Node

	snapshot    *snapshot.Snapshot
	environment map[string]string
	// lenient leaves a parameter with no value unset, since a lone target may not use it.
	lenient bool
}

// Find looks up a job or a target by name, or returns nil.
func Find(s *snapshot.Snapshot, kind project.Kind, name string) *snapshot.Node {
	if named := s.Named(kind, name); len(named) > 0 {
		return named[0]
	}
	return nil
}

// Resolve gathers a job.
func Resolve(s *snapshot.Snapshot, node *snapshot.Node) *Job {
	j := &Job{Node: node, snapshot: s, environment: map[string]string{}, Executions: SpecOf(node.Resource).Fields.Get("executions").Items()}
	j.inherit(node, map[string]bool{})
	return j
}

// Around makes a job of one target, with the parameters and environment of a job that lists it, if any does.
func Around(s *snapshot.Snapshot, target *snapshot.Node) *Job {
	j := &Job{Node: target, snapshot: s}
	for _, name := range append([]string{"main"}, slices.Sorted(s.Names(project.Job))...) {
		if node := Find(s, project.Job, name); node != nil {
			if listing := Resolve(s, node); slices.ContainsFunc(listing.Targets, func(t *y.Node) bool { return t.Text == target.Name }) {
				j = listing
				break
			}
		}
	}
	j.Targets, j.Executions, j.Lineage, j.lenient = []*y.Node{{Kind: y.String, Text: target.Name}}, nil, nil, true
	return j
}

func (j *Job) inherit(node *snapshot.Node, listed map[string]bool) {
	if node == nil || slices.Contains(j.Lineage, node) {
		return
	}
	j.Lineage = append(j.Lineage, node)
	fields := SpecOf(node.Resource).Fields
	for _, parent := range fields.Get("extends").Items() {
		j.inherit(Find(j.snapshot, project.Job, parent.Text), listed)
	}
	readEnvironment(fields, j.environment)
	for _, entry := range fields.Get("parameters").Items() {
		parameter := readParameter(entry)
		j.Parameters = append(slices.DeleteFunc(j.Parameters, func(p Parameter) bool { return p.Name == parameter.Name }), parameter)
	}
	for _, target := range fields.Get("targets").Items() {
		if !listed[target.Text] && target.Is(y.Scalar) {
			listed[target.Text], j.Targets = true, append(j.Targets, target)
		}
	}
	if metrics := fields.Get("metrics"); metrics != nil {
		j.Metrics = metrics
	}
}

// Variables are those of one lifecycle.
func (j *Job) Variables(arguments Arguments) *Variables {
	return &Variables{project: j.snapshot.Project, arguments: arguments, environment: j.environment}
}
