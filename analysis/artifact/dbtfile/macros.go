package dbtfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
)

// writeMacros writes those of the project and its packages. dbt's own are no part of either.
func (m *manifest) writeMacros() {
	described, written := macroEntries(m.snapshot), map[string]bool{}
	for macro := range m.snapshot.Macros.All() {
		if id := macro.DbtID(); !written[id] {
			written[id] = true
			m.namedRecord(id, m.macro(macro, cmp.Or(described[id], &project.Properties{})))
		}
	}
}

// macroEntries are the entries in YAML that describe macros, by dbt's id.
func macroEntries(s *snapshot.Snapshot) map[string]*project.Properties {
	entries := map[string]*project.Properties{}
	for file := range s.AllFiles() {
		for name, entry := range file.Declared.MacroEntries {
			id := "macro." + file.Package.Name + "." + name
			if other := entries[id]; other == nil || file.Path < other.Location.File {
				entries[id] = entry
			}
		}
	}
	return entries
}

func (m *manifest) macro(macro *render.Macro, described *project.Properties) data.Map {
	s, file := m.snapshot, dbtnode.FilePath(macro.Package, macro.Location.File)
	called, arguments := []any{}, []any{}
	for _, id := range s.Macros.CalledByMacro(macro) {
		called = append(called, id)
	}
	for _, argument := range described.Columns {
		arguments = append(arguments, data.Of("name", argument.Name, "type", argument.Extra.Get("type"),
			"description", s.Describe(macro.Package, argument.Description)))
	}
	var patchPath any
	if described.Location.File != "" {
		patchPath = dbtnode.PatchPath(s.Project, described.Location.File)
	}
	docs := data.Of("show", true, "node_color", nil)
	return data.Of(
		"name", macro.Name, "resource_type", "macro", "package_name", macro.Package.Name, "path", file, "original_file_path", file,
		"unique_id", macro.DbtID(), "macro_sql", macroText(macro), "depends_on", data.Of("macros", called),
		"description", s.Describe(macro.Package, described.Description), "meta", data.Map{}, "docs", docs,
		"config", data.Of("meta", data.Map{}, "docs", docs), "patch_path", patchPath, "arguments", arguments,
		"created_at", m.view.CreatedAt, "supported_languages", nil,
	)
}

// macroText is the block with the white space that its outer tags trim, which dbt counts as part of it.
func macroText(macro *render.Macro) string {
	before, after := macro.Template.Source[:macro.Block.Start], macro.Template.Source[macro.Block.End:]
	whole := macro.Source
	rest := strings.TrimRightFunc(before, unicode.IsSpace)
	if strings.HasPrefix(whole, "{%-") && rest != "" && !strings.HasSuffix(rest, "-%}") {
		whole = before[len(rest):] + whole
	}
	if rest = strings.TrimLeftFunc(after, unicode.IsSpace); strings.HasSuffix(whole, "-%}") && rest != "" {
		whole += after[:len(after)-len(rest)]
	}
	return whole
}

func (m *manifest) writeDocs() {
	docs := map[string]*project.Doc{}
	for doc := range m.snapshot.Docs() {
		docs[dbtnode.DocID(doc)] = m.snapshot.Doc(doc.Package, doc.Package.Name, doc.Name)
	}
	for _, id := range slices.Sorted(maps.Keys(docs)) {
		doc := docs[id]
		m.namedRecord(id, data.Of("name", doc.Name, "resource_type", "doc", "package_name", doc.Package.Name, "path", doc.Path,
			"original_file_path", dbtnode.FilePath(doc.Package, doc.Location.File), "unique_id", id, "block_contents", doc.Text))
	}
}
