package dbt

import "testing"

func TestIgnoreList(t *testing.T) {
	for _, c := range []struct{ content, ignored, kept string }{
		{"draft_?.sql", "models/draft_1.sql", "models/draft_10.sql"},
		{"loans (old).sql", "models/loans (old).sql", "models/loans old.sql"},
		{"{a,b}+.sql", "models/{a,b}+.sql", "models/a+.sql"},
		{"v[!0-4].sql", "models/v5.sql", "models/v4.sql"},
		{"old/", "models/old/deep/a.sql", "models/old"},
		{"/old", "old/a.sql", "models/old/a.sql"},
		{"models/*.py", "models/a.py", "tests/models/a.py"},
		{"models/**/old", "models/old/a.sql", "models/older/a.sql"},
		{"*.py\r\n!kept.py \r\n", "models/a.py", "models/kept.py"},
		{"# a.sql\r[\rb.sql\r", "b.sql", "# a.sql"},
	} {
		if list := parseIgnoreList(c.content); !list.ignores(c.ignored) || list.ignores(c.kept) {
			t.Errorf("%q should ignore %s and keep %s", c.content, c.ignored, c.kept)
		}
	}
}
