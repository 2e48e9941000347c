package settings_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/settings"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/settings.md")

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTableHasEverySettingOfDbt(t *testing.T) {
	listed := map[string]bool{}
	for line := range strings.Lines(read(t, "testdata/dbt.txt")) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		head, names, _ := strings.Cut(line, ":")
		section, origin, _ := strings.Cut(head, " ")
		for name := range strings.FieldsSeq(names) {
			listed[section+" "+name] = true
			covers := func(row settings.Row) bool {
				isForOrigin := row.Adapters == nil || origin == "dbt-core" || slices.Contains(row.Adapters, origin)
				return string(row.Section) == section && row.Name == name && row.Value == "" && isForOrigin
			}
			if !slices.ContainsFunc(settings.Table(), covers) {
				t.Errorf("the table lacks the %s %s of %s", section, name, origin)
			}
		}
	}
	for _, row := range settings.Table() {
		if row.Section != settings.ConfigKey && !listed[string(row.Section)+" "+row.Name] {
			t.Errorf("dbt has no %s %s", row.Section, row.Name)
		}
		if !slices.Contains([]settings.Treatment{settings.Honoured, settings.Harmless, settings.Handed, settings.Refused}, row.Treatment) {
			t.Errorf("%s has the treatment %q", row.Name, row.Treatment)
		}
		if row.Treatment == settings.Harmless && row.Note == "" {
			t.Errorf("nothing says why %s is harmless", row.Name)
		}
	}
}

func TestManualIsCurrent(t *testing.T) {
	const path = "../../docs/settings.md"
	const marker = "<!-- The rest is generated from analysis/settings/table.txt by `go test ./analysis/settings -update`. -->\n"
	opening, generated, _ := strings.Cut(read(t, path), marker)
	want := section("Config keys", settings.ConfigKey) + section("Project flags", settings.Flag) + section("Variables", settings.Variable)
	if *update {
		if err := os.WriteFile(path, []byte(opening+marker+want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if generated != want {
		t.Error("docs/settings.md is out of date; run this test with -update")
	}
}

// section gives one line to the settings that are treated alike.
func section(title string, of settings.Section) string {
	var endings []string
	names := map[string][]string{}
	for _, row := range settings.Table() {
		if row.Section != of {
			continue
		}
		only := strings.Join(slices.Concat(row.Adapters, row.Materializations), ", ")
		ending := fmt.Sprintf("| %s | %s | %s |", row.Treatment, only, row.Note)
		if names[ending] == nil {
			endings = append(endings, ending)
		}
		names[ending] = append(names[ending], "`"+row.String()+"`")
	}
	page := "\n## " + title + "\n\n| Name | Is | Only for | Note |\n|---|---|---|---|\n"
	for _, ending := range endings {
		page += "| " + strings.Join(names[ending], ", ") + " " + ending + "\n"
	}
	return page
}
