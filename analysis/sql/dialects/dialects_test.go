package dialects_test

import (
	"slices"
	"testing"

	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
)

func TestQuotedTextIsOneTokenInItsDialect(t *testing.T) {
	for _, d := range append(slices.Clone(dialects.All), dialects.Any) {
		for _, s := range []string{"it's", `a"b`, "a`b", `ends in \`, `\'; --`, "two\nlines", "''", "'''"} {
			for quoted, kind := range map[string]syntax.TokenKind{d.QuoteString(s): syntax.TokenString, d.QuoteIdent(s): syntax.TokenQuotedName} {
				if tokens := slices.Collect(syntax.Lex(quoted, d.Grammar)); len(tokens) != 1 || tokens[0].Kind != kind || tokens[0].Unclosed {
					t.Errorf("%s: %s is %v", d, quoted, tokens)
				}
			}
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{postgres.Dialect.Spell("Fee_1"), "Fee_1"},
		{postgres.Dialect.Spell("user"), `"user"`},
		{bigquery.Dialect.Spell("1st"), "`1st`"},
		{snowflake.Dialect.Key("fee", false), "FEE"},
		{snowflake.Dialect.Key("fee", true), "fee"},
		{postgres.Dialect.Key("Fee", false), "fee"},
		{trino.Dialect.Stored("Fee", true), "fee"},
		{duckdb.Dialect.Stored("Fee", false), "Fee"},
		{duckdb.Dialect.Key("Fee", true), "fee"},
		{clickhouse.Dialect.Key("Fee", false), "Fee"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestByName(t *testing.T) {
	if d, known := dialects.ByName("Athena"); d != trino.Dialect || !known {
		t.Errorf("got %s, %v", d, known)
	}
	if d, known := dialects.ByName("oracle"); d != dialects.Any || known {
		t.Errorf("got %s, %v", d, known)
	}
}
