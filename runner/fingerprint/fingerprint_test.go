package fingerprint

import (
	"os"
	"path/filepath"
	"testing"

	"runnel/analysis/project"
	"runnel/incremental"
)

func sumOf(t *testing.T, file, content string) Sum {
	t.Helper()
	root := t.TempDir()
	for name, content := range map[string]string{"dbt_project.yml": "name: shop", file: content} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := incremental.Load(t.Context(), root, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return new(Cache).Of(t.Context(), s, s.Nodes()[0])
}

const pinnedModel = `{{ config(materialized='incremental', unique_key='id') }}
SELECT 1.5e3 as id, 'It''s' || $$a -- b$$ as "Text", x.y::int as a, [1, 2][1] <> -1 as b, 7 // 2 as c /* gone */ from (select 1 as y) x -- gone
{% if is_incremental() %} where id >= (select max(id) from {{ this }}) {% endif %}`

// Users' warehouses hold these sums. If they must change, raise `way`.
func TestSumsStayTheSame(t *testing.T) {
	sum := sumOf(t, "models/m.sql", pinnedModel)
	want := Sum{
		Query:  "b6195161821014ea789aaabf3bcc2d28.39347ff402b6c53d831154110e30ac6a",
		All:    "692503db8472e947afd13f5babb0c398.39347ff402b6c53d831154110e30ac6a",
		Source: "2:8f9b623a056d8e9a88f874081383b2d0",
	}
	if sum != want {
		t.Errorf("got %#v", sum)
	}
	if !sum.Matches("692503db8472e947afd13f5babb0c398") || !sum.HasQuery("b6195161821014ea789aaabf3bcc2d28") {
		t.Error("a record in the first format no longer matches")
	}
}

func TestWhatIsAChange(t *testing.T) {
	const asks = "{% set n = run_query('select 1') %}"
	for _, c := range []struct {
		file, before, after string
		isChange            bool
	}{
		{"models/m.sql", "select {{ 1 + 1 }}", "select {% set n = 2 %}{{ n }}", false},
		{"models/m.sql", asks + "select 1", "{% set n = run_query('select 2') %}select 1", true},
		{"models/m.sql", asks + "select 1 {% if n %} + 1 {% endif %} + 2", asks + "select 1 {% if n %} + 1 + 2 {% endif %}", true},
		{"models/m.sql", asks + "select '{{ n }} A'", asks + "select '{{ n }} a'", true},
		{"models/m.sql", asks + "select 1\r\n{% if n %}, 'a\r\nb'{% endif %}", asks + "select 1\n{% if n %}, 'a\nb'{% endif %}", false},
		{"models/m.sql", "select 1 {% if flags.FULL_REFRESH %} + 1{% endif %}", "select 1 {% if flags.FULL_REFRESH %} + 2{% endif %}", true},
		{"seeds/s.csv", "a\r\n1\r\n2\r\n", "a\n1\n2\n", false},
		{"seeds/s.csv", "a\r1\r23", "a\r12\r3", true},
	} {
		if isChange := sumOf(t, c.file, c.before).All != sumOf(t, c.file, c.after).All; isChange != c.isChange {
			t.Errorf("from %q to %q: a change is %v", c.before, c.after, isChange)
		}
	}
}
