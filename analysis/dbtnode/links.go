package dbtnode

import (
	"slices"
	"strconv"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

func (n *Node) calls() Calls {
	if n.view.Graph == nil {
		return Calls{}
	}
	return n.view.Graph.Calls(n.ID)
}

// references are the node's uses of ref, source or metric. A generic test's own subject comes last, as in dbt.
func (n *Node) references(kind project.Kind) []project.Reference {
	all := slices.Concat(n.calls().References, n.Resource.References)
	return slices.DeleteFunc(all, func(reference project.Reference) bool {
		// Metrics name their inputs with no call.
		return reference.Kind != kind || n.kind() == project.Metric
	})
}

func (n *Node) refs() any {
	calls := []any{}
	for _, reference := range n.references(project.Model) {
		version := orNone(reference.Version)
		if number, err := strconv.ParseInt(reference.Version, 10, 64); err == nil {
			version = number
		}
		calls = append(calls, data.Of("name", reference.Name, "package", orNone(reference.Package), "version", version))
	}
	return calls
}

func (n *Node) sources() any {
	calls := []any{}
	for _, reference := range n.references(project.Source) {
		calls = append(calls, []any{reference.Group, reference.Name})
	}
	return calls
}

func (n *Node) metrics() any {
	calls := []any{}
	for _, reference := range n.references(project.Metric) {
		calls = append(calls, []any{reference.Name})
	}
	return calls
}

func (n *Node) macros() []any {
	if n.view.Graph == nil || n.Section() != Nodes {
		return []any{}
	}
	return data.ListOf(n.view.Graph.Macros(n.ID))
}

func (n *Node) macrosAlone() any { return data.Of("macros", n.macros()) }

func (n *Node) dependsOn() any {
	return data.Of("macros", n.macros(), "nodes", data.ListOf(n.Parents()))
}

// Parents are dbt's ids of the nodes that this one depends on: sources, then what ref finds, then metrics.
func (n *Node) Parents() []string {
	switch {
	case n.view.Graph == nil:
		return nil
	case n.measure != nil:
		return []string{ID(n.Resource)}
	case n.version != nil:
		return []string{ID(n.version.Resource)}
	case n.kind() == project.UnitTest:
		return n.resolved([]project.Reference{n.unitSpec().Model})
	case isSemantic(n.kind()) && n.kind() != project.SemanticModel:
		return n.resolved(slices.DeleteFunc(slices.Clone(n.Resource.References), func(r project.Reference) bool { return r.Unordered }))
	case !n.Config.Enabled() && n.kind() != project.Test:
		return nil
	}
	return n.resolved(slices.Concat(n.references(project.Source), n.references(project.Model), n.references(project.Metric)))
}

func (n *Node) resolved(references []project.Reference) (ids []string) {
	seen := make(map[string]bool, len(references))
	for _, reference := range references {
		target := n.view.Graph.Resolve(n.Resource, &reference)
		if target == nil || shapeOf(target.Resource).section == "" {
			continue
		}
		id := ID(target.Resource)
		if reference.Kind == project.Metric && target.Resource.Kind == project.SemanticModel {
			id = "metric." + target.Resource.Package.Name + "." + reference.Name
		}
		if !seen[id] {
			seen[id], ids = true, append(ids, id)
		}
	}
	return ids
}
