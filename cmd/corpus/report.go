package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"runnel/analysis/compile"
	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

const rowFormat = "%-30v %12v %14v %7v %8v %7v %8v %7v %7v\n"

// figures are a project's row of the report.
type figures struct {
	snapshot.Summary
	edges, errors, warnings, bytes int
	time                           time.Duration
}

// report prints a table of the runs with a profile and one of those without, and saves or compares their findings.
func report(projects []listed) error {
	var saved, found []finding
	var err error
	if *diffFile != "" {
		saved, err = loadFindings(*diffFile, projects)
	}
	if err != nil {
		return err
	}
	for _, noProfile := range []bool{false, true} {
		alike := slices.DeleteFunc(slices.Clone(projects), func(p listed) bool { return p.noProfile != noProfile })
		if len(alike) == 0 {
			continue
		}
		more, err := printTable(alike)
		if err != nil {
			return err
		}
		found = append(found, more...)
	}
	if *diffFile != "" {
		printDifference(saved, found)
	}
	if *saveFile != "" {
		return saveFindings(*saveFile, found)
	}
	return nil
}

func printTable(projects []listed) ([]finding, error) {
	var found []finding
	fmt.Printf(rowFormat, "project", "models", "edges", "parsed", "resolved", "errors", "warnings", "ms", "ms/MB")
	var total figures
	var expected listed
	for _, p := range projects {
		err := p.withOptions(func(options project.Options) error {
			started := time.Now()
			s, err := incremental.Load(context.Background(), p.root, options)
			if err != nil {
				return err
			}
			diagnostics := lint.All(s)
			row := figures{time: time.Since(started)}
			row.count(s, diagnostics)
			row.print(p)
			total.count(s, diagnostics)
			total.time += row.time
			printDetails(s, diagnostics)
			found = append(found, findingsOf(p, s, diagnostics)...)
			return profileHeap(s)
		})
		if err != nil {
			return nil, err
		}
		expected = listed{Name: "all", Models: expected.Models + p.Models, Edges: expected.Edges + p.Edges}
	}
	total.print(expected)
	fmt.Printf("parsed %.2f%%, resolved %.2f%%\n", percent(total.Parsed, total.Models), percent(total.Resolved, total.Models))
	return found, nil
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (f *figures) count(s *snapshot.Snapshot, diagnostics []diag.Diagnostic) {
	summary := s.Summary()
	f.Models, f.Parsed, f.Resolved = f.Models+summary.Models, f.Parsed+summary.Parsed, f.Resolved+summary.Resolved
	for node := range s.All() {
		if node.IsSQLModel() {
			f.edges += len(node.Parents)
		}
	}
	for file := range s.AllFiles() {
		f.bytes += len(file.Content)
	}
	for _, d := range diagnostics {
		switch d.Severity {
		case diag.Error:
			f.errors++
		case diag.Warning:
			f.warnings++
		}
	}
}

func (f *figures) print(p listed) {
	perMegabyte := f.time.Milliseconds() << 20 / int64(max(f.bytes, 1))
	fmt.Printf(rowFormat, p.label(), against(f.Models, p.Models), against(f.edges, p.Edges), f.Parsed, f.Resolved,
		f.errors, f.warnings, f.time.Milliseconds(), perMegabyte)
}

// against shows dbt's count beside ours when they differ.
func against(ours, dbts int) string {
	if dbts == 0 || ours == dbts {
		return fmt.Sprint(ours)
	}
	return fmt.Sprintf("%d≠%d", ours, dbts)
}

func printDetails(s *snapshot.Snapshot, diagnostics []diag.Diagnostic) {
	var lines []string
	groups := map[string]int{}
	for _, d := range diagnostics {
		if slices.Contains([]string{"all", d.Severity.String(), string(d.Code)}, *show) {
			lines = append(lines, fmt.Sprintf("%s %s[%s] %.200s", placeOf(s, d), d.Severity, d.Code, d.Message))
			groups[string(d.Code)]++
		}
	}
	for _, node := range s.Nodes() {
		if *show == "unresolved" && node.IsSQLModel() && node.Unresolved != "" {
			lines = append(lines, fmt.Sprintf("%s: %s (%.120s)", node.File(), node.Unresolved, firstStop(node)))
			groups[node.Unresolved]++
		}
		if node.Name == *showSQL {
			for _, variant := range compile.Inspect(context.Background(), s, node) {
				fmt.Printf("%s\n-- holes: %q\n", variant.Output.SQL, variant.Output.Holes)
			}
		}
	}
	for _, group := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Compare(groups[b], groups[a]) }) {
		fmt.Printf("  %d × %s\n", groups[group], group)
	}
	printSample(lines)
}

func firstStop(node *snapshot.Node) string {
	for _, column := range node.Lineage.Columns {
		if column.Stop != "" {
			return column.Stop
		}
	}
	return node.Signature.OpenBecause
}
