package dbtnode

import (
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/seed"
)

var unitTestShape = &shape{UnitTests, slices.Concat([]field{
	{"model", func(n *Node) any { return n.unitSpec().Model.Name }},
	{"given", func(n *Node) any { return data.ListOf(n.given()) }},
	{"expect", func(n *Node) any { return n.fixture(n.unitSpec().Expect) }},
}, named, []field{
	fqn, description, {"overrides", (*Node).overrides}, dependsOn, config, {"checksum", (*Node).unitChecksum},
	{"schema", (*Node).testedSchema}, createdAt, {"versions", (*Node).versions}, {"version", (*Node).testedVersion},
})}

func (n *Node) unitSpec() *project.UnitTestSpec { return n.Resource.Spec.(*project.UnitTestSpec) }

// perVersion splits a unit test of a model that has versions.
func (n *Node) perVersion() (nodes []*Node) {
	if n.view.Graph == nil {
		return []*Node{n}
	}
	parents := n.view.Graph.Parents(n.ID)
	if len(parents) == 0 || parents[0].Resource.Version == "" {
		return []*Node{n}
	}
	for _, model := range parents {
		if !slices.Contains(n.unitSpec().ExceptVersions, model.Resource.Version) {
			one := *n
			one.version = model
			nodes = append(nodes, &one)
		}
	}
	return nodes
}

func (n *Node) testedVersion() any {
	if n.version == nil {
		return nil
	}
	return n.view.Of(n.version).modelVersion()
}

func (n *Node) testedSchema() any {
	if n.view.Graph != nil {
		if model := n.view.Graph.Resolve(n.Resource, &n.unitSpec().Model); model != nil {
			return model.Relation.Schema
		}
	}
	return nil
}

func (n *Node) overrides() any {
	return ifMap(n.entry().Get("overrides"), func(overrides data.Map) data.Map {
		return filled(data.Of("macros", data.Map{}, "vars", data.Map{}, "env_vars", data.Map{}), overrides)
	})
}

func (n *Node) versions() any {
	return ifMap(n.entry().Get("versions"), func(versions data.Map) data.Map { return filled(nones("include", "exclude"), versions) })
}

func (n *Node) given() []data.Map {
	var inputs []data.Map
	for _, given := range n.unitSpec().Given {
		fixture := n.fixture(given.Rows)
		if given.Format == "dict" && given.Omitted {
			fixture = fixture.With("rows", n.seedRows(&given.Input))
		}
		inputs = append(inputs, append(data.Of("input", given.Call), fixture...))
	}
	return inputs
}

func (n *Node) fixture(rows project.Rows) data.Map {
	content := rows.Text
	if rows.Fixture != "" && n.view.Graph != nil {
		content, _ = n.view.Graph.Fixture(n.Resource.Package, rows.Fixture)
		content = strings.TrimSpace(content)
	}
	var value any = content
	switch rows.Format {
	case "dict":
		value = fullRowFirst(rows.Values)
	case "csv":
		value = fullRowFirst(n.csvRows(content))
	}
	return data.Of("rows", value, "format", rows.Format, "fixture", orNone(rows.Fixture))
}

// csvRows gives no rows for a broken file, which fails when the test runs.
func (n *Node) csvRows(content string) []data.Map {
	rows, _ := seed.Fixture(content, nil, n.view.Project.Dialect)
	return rows
}

// seedRows are those of an input that gives none. An empty cell is empty text there.
func (n *Node) seedRows(input *project.Reference) []any {
	if n.view.Graph == nil {
		return []any{}
	}
	from := n.view.Graph.Resolve(n.Resource, input)
	if from == nil || from.Resource.Kind != project.Seed {
		return []any{}
	}
	content, _ := n.view.Of(from).content()
	rows := n.csvRows(content)
	for _, row := range rows {
		for i := range row {
			row[i].Value = data.String(row[i].Value)
		}
	}
	return data.ListOf(rows)
}

// fullRowFirst swaps the first row that has no null to the front, as dbt does.
func fullRowFirst(rows []data.Map) []any {
	list := data.ListOf(rows)
	if at := slices.IndexFunc(rows, func(row data.Map) bool { return len(WithoutNones(row)) == len(row) }); at > 0 {
		list[0], list[at] = list[at], list[0]
	}
	return list
}

var formatNames = map[string]string{"dict": "Dict", "csv": "CSV", "sql": "SQL"}

func (n *Node) unitChecksum() any {
	object := func(class string, value any) any {
		fields, isMap := value.(data.Map)
		if !isMap {
			return nil
		}
		if format := fields.String("format"); format != "" {
			fields = fields.With("format", verbatim("<UnitTestFormat."+formatNames[format]+": '"+format+"'>"))
		}
		return instance{class, fields}
	}
	inputs, fromFiles := []any{}, ""
	for _, input := range n.given() {
		if inputs = append(inputs, object("UnitTestInputFixture", input)); input.Get("fixture") != nil {
			fromFiles += "-" + str(input.Get("rows"))
		}
	}
	return sha256Of(strings.Join([]string{
		n.unitSpec().Model.Name, repr(object("UnitTestNodeVersions", n.versions())), repr(inputs),
		repr(object("UnitTestOutputFixture", n.fixture(n.unitSpec().Expect))), repr(object("UnitTestOverrides", n.overrides())),
	}, "-") + fromFiles)
}
