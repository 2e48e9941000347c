package handoff

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/selection"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
)

// longestSelection leaves room for the rest of a command line. Windows allows 8,191 characters where dbt is a batch file.
const longestSelection = 6000

// Selector picks one node and no other: a name alone would also match a folder.
func Selector(node *snapshot.Node) string {
	if node.Kind.IsTest() {
		return fmt.Sprintf("fqn:%s,resource_type:%s,package:%s", node.Name, node.Kind, node.Package.Name)
	}
	if node.Kind == project.Source {
		return fmt.Sprintf("source:%s.%s.%s", node.Package.Name, node.Group, node.Name)
	}
	return fmt.Sprintf("fqn:%s,file:%s,package:%s", node.DisplayName(), path.Base(node.File()), node.Package.Name)
}

// criteriaOf spells the parts of a Selector as selectors.yml does.
func criteriaOf(selector string) (criteria []map[string]any) {
	for part := range strings.SplitSeq(selector, ",") {
		method, value, _ := strings.Cut(part, ":")
		method, withParents := strings.CutPrefix(method, "+")
		criteria = append(criteria, map[string]any{"method": method, "value": value, "parents": withParents, "indirect_selection": "empty"})
	}
	return criteria
}

// selection gives the flags that select the nodes, and the selectors to put in a file when those are too many.
// dbt passes over the whole project for each selector, so the user's own few are better than one a node.
func (r Request) selection() (flags, inFile []string) {
	if own, isUsable := r.ownSelection(); isUsable && len(strings.Join(own, " ")) <= longestSelection {
		return own, nil
	}
	var selectors []string
	for _, node := range r.Nodes {
		selectors = append(selectors, Selector(node))
	}
	selectors = append(selectors, r.functionSelectors()...)
	flags = []string{"--indirect-selection", "empty"}
	if len(strings.Join(selectors, " ")) > longestSelection {
		return append(flags, "--selector", selectorName), selectors
	}
	return slices.Concat(flags, []string{"--select"}, selectors), nil
}

// functionSelectors pick the project's functions that the nodes call. They are nodes to dbt, and not to Runnel.
func (r Request) functionSelectors() (selectors []string) {
	if r.Command != "build" {
		return nil
	}
	for _, node := range r.Nodes {
		for _, name := range settings.FunctionsCalled(r.Snapshot, node) {
			if selector := "resource_type:function,+fqn:" + name; !slices.Contains(selectors, selector) {
				selectors = append(selectors, selector)
			}
		}
	}
	return selectors
}

var (
	// sharedMethods mean the same to dbt and need no artifacts.
	sharedMethods = strings.Fields(`fqn tag group access source path file package config test_name test_type resource_type
		exposure metric semantic_model saved_query unit_test version`)
	methodInTerm   = regexp.MustCompile(`(?:^|[\s,+@])([a-z_]+)(?:\.[\w.-]+)?:`)
	needsArtifacts = regexp.MustCompile(`"method":"(state|result|source_status)"|\b(state|result|source_status):`)
	// RunnelKinds are the nodes that dbt does not have, and so can't select from.
	RunnelKinds = []project.Kind{project.Cube, project.Job, project.JobTarget}
)

// ownSelection spells the user's selection for dbt, unless dbt might read it in another way.
func (r Request) ownSelection() (flags []string, isUsable bool) {
	asked := r.Selection
	if asked == nil || !r.isShared(asked) {
		return nil, false
	}
	add := func(flag string, values ...string) {
		for _, value := range values {
			flags = append(flags, flag, value)
		}
	}
	add("--select", asked.Select...)
	add("--exclude", asked.Exclude...)
	if asked.Selector != "" {
		add("--selector", asked.Selector)
	}
	for _, kind := range asked.Kinds {
		add("--resource-type", string(kind))
	}
	for _, kind := range asked.ExcludeKinds {
		add("--exclude-resource-type", string(kind))
	}
	add("--indirect-selection", selection.IndirectNames[asked.Indirect])
	return flags, true
}

func (r Request) isShared(asked *selection.Request) bool {
	for _, term := range methodInTerm.FindAllStringSubmatch(strings.Join(slices.Concat(asked.Select, asked.Exclude), " "), -1) {
		if !slices.Contains(sharedMethods, term[1]) {
			return false
		}
	}
	kinds := slices.Concat(asked.Kinds, asked.ExcludeKinds)
	if len(kinds) > 0 && r.Command != "build" {
		return false // dbt's other commands lack those flags.
	}
	if slices.ContainsFunc(kinds, func(kind project.Kind) bool { return slices.Contains(RunnelKinds, kind) }) {
		return false
	}
	saved, err := json.Marshal(r.Snapshot.Project.Selectors)
	mayUseSaved := asked.Selector != "" || !asked.Narrows() && strings.Contains(string(saved), `"default":true`)
	return err == nil && (!mayUseSaved || !needsArtifacts.Match(saved))
}
