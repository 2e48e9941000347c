package site

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// details are what only a node's own page shows.
type details struct {
	Facts []fact `json:"facts,omitempty"`
	// Keys are the columns of the smallest keys, and NotNull those that are known never to be null.
	Keys    []string `json:"keys,omitempty"`
	NotNull []string `json:"not_null,omitempty"`
	Tests   []test   `json:"tests,omitempty"`
	// Code is the node as it is written. Compiled is "" unless all of the SQL is known with no warehouse.
	Code     string `json:"code,omitzero"`
	Compiled string `json:"compiled,omitzero"`
}

// fact is a label and its value.
type fact [2]string

type test struct {
	// Name is that of a generic test's macro, or else the test's own. Kind is "generic", "singular" or "unit".
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Column    string `json:"column,omitzero"`
	Arguments string `json:"arguments,omitzero"`
}

func (b *builder) detailsPart(ctx context.Context, nodes []*lineage.IndexedNode) []details {
	part := make([]details, len(nodes))
	for i, indexed := range nodes {
		s, node := b.snapshot, indexed.Node
		part[i] = details{Facts: factsOf(s, node), Tests: testsOf(s, node), Code: codeOf(s, node)}
		part[i].addGrain(node)
		if part[i].Code != "" && !node.Python {
			output := compile.SQL(ctx, s, node, compile.Request{})
			if _, hasHole := text.FindHole(output.SQL); !hasHole && !output.Failed && !strings.Contains(output.SQL, render.UnknownName) {
				part[i].Compiled = strings.TrimSpace(output.SQL)
			}
		}
	}
	return part
}

// addGrain puts what is known of the node's rows before the other facts.
func (d *details) addGrain(node *snapshot.Node) {
	known := node.Signature.Facts()
	var grain []fact
	for _, key := range known.Smallest() {
		grain, d.Keys = append(grain, fact{"Grain", key.Sentence()}), append(d.Keys, key.Columns...)
	}
	if grain == nil && node.Kind == project.Model {
		grain = []fact{{"Grain", "Not known"}}
	}
	d.Facts = append(grain, d.Facts...)
	for _, column := range node.Signature.Columns {
		if known.NotNull.Has(column.Name) {
			d.NotNull = append(d.NotNull, column.Name)
		}
	}
}

func factsOf(s *snapshot.Snapshot, node *snapshot.Node) []fact {
	config := node.Config()
	spec, _ := node.Spec.(data.Map)
	owner := spec.Map("owner")
	facts := []fact{
		{"Relation", relationOf(s, node)},
		{"Tags", strings.Join(slices.Compact(slices.Sorted(slices.Values(config.Tags()))), ", ")},
		{"Group", config.String("group")},
		{"Type", spec.String("type")},
		{"Maturity", spec.String("maturity")},
		{"Owner", strings.TrimSpace(owner.String("name") + " " + strings.Join(owner.Strings("email"), ", "))},
		{"URL", spec.String("url")},
	}
	if node.Package != s.Project.Root() {
		facts = append(facts, fact{"Package", node.Package.Name})
	}
	for _, entry := range config.Map.Map("meta") {
		facts = append(facts, fact{entry.Key, spell(entry.Value)})
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f[1] == "" })
}

// relationOf is "" where the name would be a guess: with no profile, or with a part that is not known.
func relationOf(s *snapshot.Snapshot, node *snapshot.Node) string {
	stored := node.Kind.IsRelation() && lineage.Materialized(node) != "ephemeral"
	if !stored || s.Project.Target.Elsewhere || render.IsUnknown(node.Relation()) {
		return ""
	}
	return node.Relation().SQL(s.Project.Dialect)
}

// spell writes a value of YAML on one line. One that is not known is "".
func spell(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case nil, data.Unknown:
		return ""
	}
	var written strings.Builder
	encoder := json.NewEncoder(&written)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What has no JSON, such as NaN, is left out.
	return strings.TrimSpace(written.String())
}

func testsOf(s *snapshot.Snapshot, node *snapshot.Node) []test {
	var tests []test
	for _, child := range s.Lookup(s.Children(node.ID)) {
		switch generic := child.Test; {
		case generic != nil:
			// A relationship is a child of both its sides, and a test of one.
			if subject := s.Resolve(child.Resource, &generic.Subject); subject != nil && subject.ID == node.ID {
				tests = append(tests, genericTest(generic))
			}
		case child.Kind == project.Test:
			tests = append(tests, test{Name: child.Name, Kind: "singular"})
		case child.Kind == project.UnitTest && len(child.Edges) > 0 && child.Edges[0].Target == node.ID:
			tests = append(tests, test{Name: child.Name, Kind: "unit"})
		}
	}
	slices.SortFunc(tests, func(a, b test) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Arguments, b.Arguments))
	})
	return tests
}

func genericTest(generic *project.GenericTest) test {
	var arguments []string
	for _, entry := range generic.Arguments {
		if entry.Key != "column_name" {
			arguments = append(arguments, entry.Key+": "+spell(entry.Value))
		}
	}
	return test{
		Name: strings.TrimPrefix(generic.Namespace+"."+generic.Macro, "."), Kind: "generic",
		Column: generic.Column, Arguments: strings.Join(arguments, ", "),
	}
}

// codeOf prefers a node's whole file to its template, which a reader may have rewritten.
func codeOf(s *snapshot.Snapshot, node *snapshot.Node) string {
	code := node.Template.Text
	if file := s.File(node.File()); file != nil && (code != "" || node.Python) && node.Location.Span.Start == 0 {
		code = file.Content
	}
	return strings.TrimSpace(code)
}
