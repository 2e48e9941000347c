package functions

import (
	"regexp"
	"strings"
	"testing"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/dialects"
)

func TestTablesAreWellFormed(t *testing.T) {
	format := regexp.MustCompile(`^[\w. ]+\([\w?., ]*\) \| (\*|[dlprsbtkc]+) \| ([^|]+) \| [A-Za-z-].*\.\n$`)
	for line := range strings.Lines(scalars + aggregates + windows + tableFunctions) {
		fields := format.FindStringSubmatch(line)
		if fields == nil {
			t.Errorf("bad line: %q", line)
			continue
		}
		for _, d := range dialects.All {
			result, _ := resultFor(d, fields[2])
			rule, _, _ := strings.Cut(result, "@")
			if result != "?" && ruleNames[rule] == Fixed && !strings.HasPrefix(result, "table ") && !duckdb.Dialect.Types.Parse(result).Known() {
				t.Errorf("unknown result %q in %q", result, line)
			}
		}
	}
}

func TestEachDialectHasItsOwn(t *testing.T) {
	for d, want := range map[*dialect.Dialect]string{
		bigquery.Dialect: "date_diff(end, start, part)", trino.Dialect: "date_diff(part, start, end)",
	} {
		if got := Find(d, "DATE_DIFF").Signature(); got != want {
			t.Errorf("%s: got %s, want %s", d, got, want)
		}
	}
	if Find(postgres.Dialect, "iff") != nil || Find(dialects.Any, "iff") == nil {
		t.Error("iff is Snowflake's, and so also in any")
	}
	if !IsCombined(clickhouse.Dialect, "argMaxIfState") || IsCombined(clickhouse.Dialect, "multiIf") {
		t.Error("only aggregates take suffixes")
	}
}
