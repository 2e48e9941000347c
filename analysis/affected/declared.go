package affected

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// labels are the settings that change nothing in a table.
var labels = []string{"tags", "meta", "docs", "description", "group", "access", "enabled", "freshness", "persist_docs", "grants", "pre_hook", "post_hook"}

// declaration sums up what makes a node's table besides its query and its inputs.
func (s *summer) declaration(node *snapshot.Node) sum {
	config := map[string]any{}
	for _, entry := range node.Config().Map {
		if !slices.Contains(labels, entry.Key) {
			config[entry.Key] = entry.Value
		}
	}
	for _, entry := range node.Config().Map.Map("meta") {
		if settings.IsConfigKey(entry.Key) {
			config["meta."+entry.Key] = entry.Value
		}
	}
	if node.Config().ContractEnforced() {
		for _, column := range node.Properties.Columns {
			config["column."+column.Name] = data.Map{{Key: column.Type, Value: column.Extra.Get("constraints")}}
		}
	}
	parts := []any{config, node.Relation()}
	for _, hook := range s.renderHooks(node) {
		parts = append(parts, s.compact(hook))
	}
	switch {
	case node.Kind == project.Seed || node.Python:
		parts = append(parts, s.file(node.File()))
	case node.Materialization() == project.AsImport:
		parts = append(parts, s.file(jobspec.ImportedFile(node)))
	case node.Source != nil:
		parts = append(parts, node.Source.Expression)
	}
	return sumOf(parts...)
}

func hooksOf(node *snapshot.Node) []project.Hook {
	return append(node.Config().Hooks("pre_hook"), node.Config().Hooks("post_hook")...)
}

func (s *summer) renderHooks(node *snapshot.Node) (rendered []*render.Output) {
	for _, hook := range hooksOf(node) {
		template := &text.Excerpt{File: node.File(), Text: hook.SQL}
		output := render.Render(s.ctx, s.Project, s.Macros, render.Request{Subject: node.Entry(), Graph: s.Graph(), Template: template})
		if !isWhole(output) {
			output.SQL = fmt.Sprint(s.source(hook.SQL, output.MacroNames))
		}
		rendered = append(rendered, output)
	}
	return rendered
}

// isWhole reports whether rendered SQL is all that the template would give in a build.
func isWhole(output *render.Output) bool {
	return !output.Failed && len(output.Holes) == 0 && output.Guesses&^render.GuessedTarget == 0
}

// written sums up a node's SQL. Where part of that is known only in a build, it takes the template and its macros too.
func (s *summer) written(node *snapshot.Node, variants []compile.Variant) sum {
	var parts []any
	for _, variant := range variants {
		if parts = append(parts, s.compact(variant.Output)); !isWhole(variant.Output) {
			parts = append(parts, s.source(node.Template.Text, slices.Concat(node.Discovery.MacroNames, variant.Output.MacroNames)))
		}
	}
	if len(variants) == 0 && node.Template.Text != "" {
		parts = append(parts, s.source(node.Template.Text, node.Discovery.MacroNames))
	}
	return sumOf(parts...)
}

// source sums up a template with the macros of some names and with the variables, any of which it may read.
func (s *summer) source(template string, macroNames []string) sum {
	parts := []any{withoutReturns.Replace(template), s.Project.Root().Vars}
	for _, name := range macroNames {
		for _, pkg := range s.Project.Packages {
			if macro := s.Macros.Find(nil, pkg.Name, name); macro != nil {
				parts = append(parts, withoutReturns.Replace(macro.Source))
			}
		}
	}
	return sumOf(parts...)
}

func (s *summer) compact(output *render.Output) string {
	return syntax.Compact(output.SQL, s.Project.Dialect.Grammar) + tablesOf(output)
}

// tablesOf names what a query reads, which a placeholder in its SQL does not say in full.
func tablesOf(output *render.Output) (names string) {
	for _, table := range output.Tables {
		names += fmt.Sprint(table.This, table.Reference.Package, table.Reference.LookupName(), table.Reference.Version)
	}
	return names
}

// withoutReturns lets a checkout with CRLF agree with what git keeps.
var withoutReturns = strings.NewReplacer("\r\n", "\n")

func (s *summer) file(path string) sum {
	reader, err := s.Files.Open(path)
	if err != nil {
		return sum{}
	}
	defer reader.Close()
	hash, lines := xxh3.New(), bufio.NewReader(reader)
	for err == nil || errors.Is(err, bufio.ErrBufferFull) {
		var line []byte
		line, err = lines.ReadSlice('\n')
		_, _ = withoutReturns.WriteString(hash, string(line)) // A hash never fails.
	}
	return hash.Sum128()
}
