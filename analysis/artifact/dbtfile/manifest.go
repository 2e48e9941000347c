package dbtfile

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"io"
	"maps"
	"slices"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

var nodeSections = [...]string{
	dbtnode.Nodes, dbtnode.Sources, dbtnode.Exposures, dbtnode.Metrics, dbtnode.Groups,
	dbtnode.SavedQueries, dbtnode.SemanticModels, dbtnode.UnitTests,
}

// manifest is a project's nodes, by dbt's id.
type manifest struct {
	*writer
	snapshot *snapshot.Snapshot
	view     *dbtnode.View
	enabled  map[string]*dbtnode.Node
	disabled map[string][]*dbtnode.Node
	// ids are the keys of enabled, in order.
	ids []string
}

// WriteManifest writes the whole project, a node at a time, so that a large one is never whole in memory.
func WriteManifest(w io.Writer, s *snapshot.Snapshot, options Options) error {
	m := &manifest{writer: newWriter(w, s.Project), snapshot: s, view: s.Dbt()}
	m.view.CreatedAt = float64(max(options.Started.Unix(), 0))
	m.gather()
	m.namedRecord("metadata", manifestMetadata(s, options))
	compiled := compiledSQL(options)
	for _, section := range nodeSections {
		m.object(section, func() {
			for _, id := range m.ids {
				if node := m.enabled[id]; node.Section() == section {
					m.namedRecord(id, withSQL(node, compiled(node.ID)))
				}
			}
		})
	}
	m.object("functions", func() {})
	m.object("macros", m.writeMacros)
	m.object("docs", m.writeDocs)
	m.named("selectors", append(data.Map{}, s.Project.Selectors...))
	m.object("disabled", m.writeDisabled)
	m.writeMaps()
	return m.finish()
}

func manifestMetadata(s *snapshot.Snapshot, options Options) data.Map {
	p := s.Project
	return append(metadata(s, "manifest/v12", options), data.Of(
		"project_name", p.Name, "project_id", fmt.Sprintf("%x", md5.Sum([]byte(p.Name))), "user_id", nil, "send_anonymous_usage_stats", false,
		"adapter_type", p.Target.Adapter,
		"quoting", data.Of("database", p.Quoting.Database, "schema", p.Quoting.Schema, "identifier", p.Quoting.Identifier, "column", nil),
		"run_started_at", dbtnode.Timestamp(options.Started),
	)...)
}

func compiledSQL(options Options) func(project.ID) string {
	ran := make(map[project.ID]string, len(options.Results))
	for _, result := range options.Results {
		ran[result.Entry.ID] = result.SQL
	}
	return func(id project.ID) string {
		if sql := ran[id]; sql != "" || options.Compiled == nil {
			return sql
		}
		return options.Compiled(id)
	}
}

func withSQL(node *dbtnode.Node, sql string) data.Map {
	if !node.HasSQL() {
		return node.Map()
	}
	return append(node.Map(), dbtnode.Compiled(sql)...)
}

func (m *manifest) gather() {
	m.enabled, m.disabled = map[string]*dbtnode.Node{}, map[string][]*dbtnode.Node{}
	for _, node := range slices.SortedFunc(m.snapshot.All(), snapshot.Compare) {
		entry, isListed := node.DbtEntry()
		for projected := range m.view.All(entry) {
			if id := projected.UniqueID(); isListed {
				m.enabled[id] = cmp.Or(m.enabled[id], projected)
			} else {
				m.disabled[id] = append(m.disabled[id], projected)
			}
		}
	}
	m.ids = slices.Sorted(maps.Keys(m.enabled))
}

func (m *manifest) writeDisabled() {
	for _, id := range slices.Sorted(maps.Keys(m.disabled)) {
		var records []data.Map
		for _, node := range m.disabled[id] {
			records = append(records, node.Map())
		}
		m.namedRecords(id, records)
	}
}

// writeMaps writes the edges of the graph both ways, and the members of each group.
func (m *manifest) writeMaps() {
	parents, children, members := map[string][]string{}, map[string][]string{}, map[string][]string{}
	var linked, groups []string
	for _, id := range m.ids {
		node := m.enabled[id]
		if node.Section() == dbtnode.Groups {
			groups = append(groups, node.Resource.Name)
			continue
		}
		linked, parents[id] = append(linked, id), slices.Sorted(slices.Values(node.Parents()))
		for _, parent := range parents[id] {
			children[parent] = append(children[parent], id)
		}
		if group, _ := node.Field("group"); group != nil {
			members[data.String(group)] = append(members[data.String(group)], id)
		}
	}
	write := func(name string, keys []string, lists map[string][]string) {
		m.object(name, func() {
			for _, key := range keys {
				m.namedIDs(key, lists[key])
			}
		})
	}
	write("parent_map", linked, parents)
	write("child_map", linked, children)
	write("group_map", groups, members)
}
