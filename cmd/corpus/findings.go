package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

var (
	saveFile = flag.String("save", "", "write the findings to this file, one a line")
	diffFile = flag.String("diff", "", "print how the findings differ from those that -save wrote to this file")
)

// findingsHeader opens a saved run, and versions its format: the fields of a finding, with tabs between them.
const findingsHeader = "runnel corpus findings 1"

// finding is a diagnostic, or a model that is unparsed or unresolved.
type finding struct{ project, kind, place, message string }

func (f finding) String() string {
	return strings.Join([]string{f.project, f.kind, f.place, f.message}, "\t")
}

// findingsOf leaves out hints, which are many and say nothing of whether the SQL runs.
func findingsOf(p listed, s *snapshot.Snapshot, diagnostics []diag.Diagnostic) []finding {
	var found []finding
	add := func(kind, place, message string) {
		found = append(found, finding{p.label(), kind, place, strings.Join(strings.Fields(message), " ")})
	}
	for _, d := range diagnostics {
		if d.Severity != diag.Hint {
			add(fmt.Sprintf("%s[%s]", d.Severity, d.Code), placeOf(s, d), d.Message)
		}
	}
	for _, node := range s.Nodes() {
		switch {
		case !node.IsSQLModel():
		case !node.Parsed:
			add("unparsed", node.File(), node.Unresolved)
		case node.Unresolved != "":
			add("unresolved", node.File(), node.Unresolved)
		}
	}
	return found
}

func placeOf(s *snapshot.Snapshot, d diag.Diagnostic) string {
	at := s.File(d.File).Lines().Position(int(d.Span.Start), text.Runes)
	return fmt.Sprintf("%s:%d:%d", d.File, at.Line+1, at.Column+1)
}

func saveFindings(path string, found []finding) error {
	lines := []string{findingsHeader}
	for _, f := range found {
		lines = append(lines, f.String())
	}
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

// loadFindings reads a saved run's findings in some projects, so that a run of a few compares with a run of all.
func loadFindings(path string, projects []listed) ([]finding, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 || lines[0] != findingsHeader {
		return nil, fmt.Errorf("%s was not written by -save", path)
	}
	var found []finding
	for _, line := range lines[1:] {
		fields := strings.Split(line, "\t")
		if len(fields) != 4 {
			return nil, fmt.Errorf("%s: %q is not a finding", path, line)
		}
		if slices.ContainsFunc(projects, func(p listed) bool { return p.label() == fields[0] }) {
			found = append(found, finding{fields[0], fields[1], fields[2], fields[3]})
		}
	}
	return found, nil
}

// lacking lists the findings that others lack. A message may be reworded, so it takes no part in the comparison.
func lacking(found, others []finding) []finding {
	unmatched := map[finding]int{}
	for _, f := range others {
		f.message = ""
		unmatched[f]++
	}
	return slices.DeleteFunc(slices.Clone(found), func(f finding) bool {
		f.message = ""
		unmatched[f]--
		return unmatched[f] >= 0
	})
}

func printDifference(saved, found []finding) {
	added, removed := lacking(found, saved), lacking(saved, found)
	fmt.Printf("\n%d new, %d gone\n", len(added), len(removed))
	printByKind("+", added)
	printByKind("-", removed)
}

func printByKind(sign string, found []finding) {
	byKind := map[string][]string{}
	for _, f := range found {
		byKind[f.kind] = append(byKind[f.kind], fmt.Sprintf("%s %s %s %.200s", sign, f.project, f.place, f.message))
	}
	for _, kind := range slices.SortedFunc(maps.Keys(byKind), cmp.Compare) {
		fmt.Printf("%s %d × %s\n", sign, len(byKind[kind]), kind)
		printSample(byKind[kind])
	}
}

// printSample picks lines evenly, which shows more kinds of finding than the first few would.
func printSample(lines []string) {
	count := min(len(lines), *most)
	for i := range count {
		fmt.Println("    " + lines[i*len(lines)/count])
	}
}
