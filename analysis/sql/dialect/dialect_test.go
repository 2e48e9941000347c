package dialect_test

import (
	"slices"
	"testing"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
)

func TestQuotedTextIsOneTokenInItsDialect(t *testing.T) {
	for _, d := range append(slices.Clone(dialect.All), dialect.Any) {
		for _, s := range []string{"it's", `a"b`, "a`b", `ends in \`, `\'; --`, "two\nlines", "''", "'''"} {
			for quoted, kind := range map[string]syntax.TokenKind{d.QuoteString(s): syntax.TokenString, d.QuoteIdent(s): syntax.TokenQuotedName} {
				if tokens := slices.Collect(syntax.Lex(quoted, d)); len(tokens) != 1 || tokens[0].Kind != kind || tokens[0].Unclosed {
					t.Errorf("%s: %s is %v", d, quoted, tokens)
				}
			}
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{dialect.Postgres.Spell("Fee_1"), "Fee_1"},
		{dialect.Postgres.Spell("user"), `"user"`},
		{dialect.BigQuery.Spell("1st"), "`1st`"},
		{dialect.Snowflake.Key("fee", false), "FEE"},
		{dialect.Snowflake.Key("fee", true), "fee"},
		{dialect.Postgres.Key("Fee", false), "fee"},
		{dialect.Trino.Stored("Fee", true), "fee"},
		{dialect.DuckDB.Stored("Fee", false), "Fee"},
		{dialect.DuckDB.Key("Fee", true), "fee"},
		{dialect.ClickHouse.Key("Fee", false), "Fee"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestByName(t *testing.T) {
	if d, known := dialect.ByName("Athena"); d != dialect.Trino || !known {
		t.Errorf("got %s, %v", d, known)
	}
	if d, known := dialect.ByName("oracle"); d != dialect.Any || known {
		t.Errorf("got %s, %v", d, known)
	}
}
