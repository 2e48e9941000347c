package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/incremental"
	"runnel/runner/engine/all"
	"runnel/runner/engine/enginetest"
	"runnel/runner/outcome"
)

func TestSavedFormsReadAlikeInSeedsImportsAndJobs(t *testing.T) {
	const clean = "id,name,fee,lent_on\n1,'t Hart,1234.5,2026-01-31\n2,Rovers',7.25,\n"
	want := []string{"1|'t Hart|1234.5|2026-01-31", "2|Rovers'|7.25|null"}
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	forms := map[string]string{
		"windows":  "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"mac":      strings.ReplaceAll(strings.ReplaceAll(clean, "\n", "\r"), ",", ", "),
		"utf16":    utf16,
		"european": "sep=;\n" + strings.NewReplacer(",", ";", "1234.5", "1.234,50", "7.25", "7,25").Replace(clean),
		"sheet":    "Fees for May,,,,\n,,,,\n" + strings.NewReplacer("\n", ",\n,,,,\n", "1234.5", `"$1,234.50"`).Replace(clean),
		// These are refused.
		"long":   clean + "3,Reed, Jo,1,2026-02-01\n",
		"totals": clean + "Total,,1241.75,\n",
	}
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		files, targets := map[string]string{"dbt_project.yml": "{name: library, profile: test}"}, []string{}
		files["models/desk.yml"] = "sources:\n- name: desk\n  schema: " + target.Schema + "\n  tables:\n"
		files["jobs/main.yml"] = "targets:\n"
		for form, content := range forms {
			files["seeds/seed_"+form+".csv"], files["in/"+form+".csv"] = content, content
			files["models/desk.yml"] += fmt.Sprintf("  - {name: import_%s, meta: {import: {file: in/%[1]s.csv}}}\n", form)
			files["jobs/main.yml"] += fmt.Sprintf("  job_%s: {kind: copy, source: {file: in/%[1]s.csv}, target: {table: job_%[1]s}}\n", form)
			targets = append(targets, "seed_"+form, "desk.import_"+form, "job_"+form)
		}
		files["jobs/main.yml"] += "jobs: {main: {targets: [" + strings.Join(targets, ", ") + "]}}"
		for name, content := range files {
			path := filepath.Join(target.Root, name)
			_ = os.MkdirAll(filepath.Dir(path), 0o777) // The write tells.
			if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		s, err := incremental.Load(t.Context(), target.Root, project.Options{ProfilesDir: target.Root})
		if err != nil {
			t.Fatal(err)
		}
		report, err := Run(t.Context(), s, Options{Open: all.Open, Phase: spec.Build, NoLifecycle: true, KeepGoing: true})
		if err != nil || len(report.Results) != len(targets) {
			t.Fatal(report, err)
		}
		session := target.Open(t)
		for _, result := range report.Results {
			table := strings.TrimPrefix(result.Name, "desk.")
			isRefused := strings.HasSuffix(table, "long") || strings.HasSuffix(table, "totals")
			if isRefused || result.Status != outcome.Success {
				if !isRefused || !strings.Contains(result.Message, "Line 4") {
					t.Errorf("%s: %s %s", table, result.Status, result.Message)
				}
				continue
			}
			query := "select * from " + session.Name(project.Relation{Identifier: table}) + " order by id"
			if rows := enginetest.Rows(t, session, query); !slices.Equal(rows, want) {
				t.Errorf("%s has %q", table, rows)
			}
		}
	})
}
