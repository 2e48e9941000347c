package snapshot

import (
	"io"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/project"
	"runnel/analysis/template/render"
)

// Dbt shows the snapshot's nodes as dbt's artifacts have them.
func (s *Snapshot) Dbt() *dbtnode.View {
	return &dbtnode.View{Project: s.Project, Graph: s.Graph(), Root: s.Root, OnlyKnown: true}
}

// DbtEntry is the node as dbt has it, and whether dbt lists it in `graph`. It lists a test that is switched off
// only because what it reads is.
func (n *Node) DbtEntry() (entry *dbtnode.Entry, isListed bool) {
	if entry = n.Entry(); !n.Enabled {
		entry.Config = entry.Config.Merge(data.Of("enabled", false))
	}
	return entry, n.Enabled || n.Kind == project.Test && n.Config().Enabled()
}

// Fixture is the text of a package's fixture file for unit tests, and whether there is one.
func (s *Snapshot) Fixture(in *project.Package, name string) (string, bool) {
	for _, path := range s.fixtures.list(name) {
		if file := s.File(path); file.Package == in {
			return file.Content, true
		}
	}
	return "", false
}

// HasTimeSpine reports whether some model is the calendar of the semantic layer, by its YAML or by its name.
func (s *Snapshot) HasTimeSpine() bool {
	return len(s.timeSpines) > 0 || len(s.Named(project.Model, "metricflow_time_spine")) > 0
}

func (g templateGraph) Tests(id project.ID) (tests []*dbtnode.Entry) {
	node := g.Node(id)
	if node == nil {
		return nil
	}
	for _, referrer := range g.Referrers(node) {
		if referrer.Test != nil && g.Snapshot.Resolve(referrer.Resource, &referrer.Test.Subject) == node {
			tests = append(tests, referrer.Entry())
		}
	}
	return tests
}

func (g templateGraph) Place(entry *dbtnode.Entry) project.Relation {
	return render.Place(g.Project, g.Snapshot.Macros, entry)
}

func (g templateGraph) Calls(id project.ID) dbtnode.Calls {
	if node := g.Node(id); node != nil {
		return dbtnode.Calls{References: node.Discovery.References, Configs: node.Discovery.ConfigCalls}
	}
	return dbtnode.Calls{}
}

func (g templateGraph) Macros(id project.ID) []string {
	if node := g.Node(id); node != nil {
		return g.Snapshot.Macros.CalledByResource(node.Resource, node.Discovery)
	}
	return nil
}

func (g templateGraph) IsStatic(model *project.Resource) bool {
	return g.Snapshot.Macros.IsStatic(model)
}

func (g templateGraph) Content(path string, limit int64) (string, bool) {
	if file := g.File(path); file == nil {
		return "", true
	} else if file.Role != project.SeedData || file.Open {
		return file.Content, true
	}
	seed, err := g.Files.Open(path)
	if err != nil {
		return "", false
	}
	defer seed.Close()
	content, err := io.ReadAll(io.LimitReader(seed, limit+1))
	return string(content), err == nil && int64(len(content)) <= limit
}
