package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

type nameArguments struct {
	Name string `json:"name" jsonschema:"a model, seed, snapshot, source (as source.table), cube or metric, maybe with .column after it"`
	Paging
}

func (s *server) describe(ctx context.Context, arguments nameArguments) (string, error) {
	now, node, column, err := s.find(ctx, arguments.Name)
	if err != nil {
		return "", err
	}
	answer := strings.Join(strings.Fields(fmt.Sprintf("%s %s %s", node.DisplayName(), lineage.Materialized(node), node.Kind)), " ") + ", in " + node.File() + "\n"
	if node.Kind.IsRelation() {
		answer += "Select from it with " + now.Project.Authoring.Call(node.Resource) + "\n"
	}
	if column != "" {
		return answer + columnText(now, lineage.New(now), node, column) + testsText(now, node, column), nil
	}
	if description := lineage.NodeDescription(now, node); description != "" {
		answer += description + "\n"
	}
	answer += grainText(node) + "Columns:\n" + columnsText(now, node) + testsText(now, node, "")
	if parents := now.Lookup(node.Parents); len(parents) > 0 {
		answer += "Reads: " + strings.Join(namesOf(parents), ", ") + "\n"
	}
	return answer, nil
}

func namesOf(nodes []*snapshot.Node) (names []string) {
	for _, node := range nodes {
		names = append(names, lineage.NameOf(node))
	}
	slices.Sort(names)
	return names
}

func grainText(node *snapshot.Node) (lines string) {
	for _, key := range node.Signature.Facts().Smallest() {
		lines += fmt.Sprintf("%s, by %s.\n", key.Sentence(), key.Because)
	}
	return cmp.Or(lines, "Its grain is not known.\n")
}

func columnsText(s *snapshot.Snapshot, node *snapshot.Node) string {
	var lines strings.Builder
	tracer := lineage.New(s)
	for _, column := range node.Signature.Columns {
		lines.WriteString(columnText(s, tracer, node, column.Name))
	}
	if !node.Signature.Closed {
		lines.WriteString("There may be other columns: " + node.Signature.OpenBecause + ".\n")
	}
	return lines.String()
}

func columnText(s *snapshot.Snapshot, tracer *lineage.Tracer, node *snapshot.Node, name string) string {
	words := []string{"-", name}
	if at, listed := node.Signature.Find(s.Dialect(), name); listed {
		words = append(words, node.Signature.Columns[at].Type.Spell(s.Dialect().Types))
	}
	if node.Signature.Facts().NotNull.Has(name) {
		words = append(words, "not null")
	}
	if description := tracer.Describe(node, name).Text; description != "" {
		words = append(words, "--", description)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ") + "\n"
}

// testsText lists the tests of a node, or of one of its columns.
func testsText(s *snapshot.Snapshot, node *snapshot.Node, column string) string {
	var tests []string
	for _, child := range s.Lookup(s.Children(node.ID)) {
		switch {
		case child.Test != nil && child.Edges[0].Target == node.ID && (column == "" || strings.EqualFold(child.Test.Column, column)):
			tests = append(tests, strings.TrimSuffix(child.Test.Macro+"("+child.Test.Column+")", "()"))
		case column == "" && child.Test == nil && (child.Kind == project.Test || child.Kind == project.UnitTest):
			tests = append(tests, child.Name)
		}
	}
	if slices.Sort(tests); len(tests) == 0 {
		return "No tests.\n"
	}
	return "Tests: " + strings.Join(tests, ", ") + "\n"
}
