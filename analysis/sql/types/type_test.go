package types_test

import (
	"testing"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/dialect/clickhouse"
	"runnel/analysis/sql/dialect/databricks"
	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialect/postgres"
	"runnel/analysis/sql/dialect/snowflake"
	"runnel/analysis/sql/dialect/trino"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/types"
)

func TestParseAndSpell(t *testing.T) {
	for _, c := range []struct {
		dialect                    *dialect.Dialect
		written, standard, spelled string
	}{
		{duckdb.Dialect, "numeric", "DECIMAL(18,3)", "DECIMAL(18,3)"},
		{duckdb.Dialect, "float", "FLOAT", "FLOAT"},
		{duckdb.Dialect, "struct(a int, b text[])", "STRUCT(a INTEGER, b VARCHAR[])", "STRUCT(a INTEGER, b VARCHAR[])"},
		{postgres.Dialect, "float", "DOUBLE", "DOUBLE PRECISION"},
		{postgres.Dialect, "Character Varying(20)", "VARCHAR(20)", "VARCHAR(20)"},
		{postgres.Dialect, "timestamp(3) with time zone", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH TIME ZONE"},
		{snowflake.Dialect, "int", "DECIMAL(38,0)", "NUMBER(38,0)"},
		{snowflake.Dialect, "object", "STRUCT", "OBJECT"},
		{bigquery.Dialect, "timestamp", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP"},
		{bigquery.Dialect, "ARRAY<STRUCT<k STRING, n INT64>>", "STRUCT(k VARCHAR, n BIGINT)[]", "ARRAY<STRUCT<k STRING, n INT64>>"},
		{trino.Dialect, "map(varchar, row(x real))", "MAP(VARCHAR, STRUCT(x FLOAT))", "MAP(VARCHAR, ROW(x REAL))"},
		{databricks.Dialect, "struct<a:decimal>", "STRUCT(a DECIMAL(10,0))", "STRUCT<a: DECIMAL(10,0)>"},
		{clickhouse.Dialect, "LowCardinality(Nullable(String))", "VARCHAR", "String"},
		{clickhouse.Dialect, "Int8", "TINYINT", "Int8"},
		{trino.Dialect, "array(no_such_type)", "ARRAY", "ARRAY"},
		{dialects.Any, "not (a type", "", ""},
	} {
		parsed := c.dialect.Types.Parse(c.written)
		if standard, spelled := parsed.String(), parsed.Spell(c.dialect.Types); standard != c.standard || spelled != c.spelled {
			t.Errorf("%s %q: got %q and %q, want %q and %q", c.dialect, c.written, standard, spelled, c.standard, c.spelled)
		}
		if again := c.dialect.Types.Parse(c.spelled); again != parsed {
			t.Errorf("%s: %q reads back as %q", c.dialect, c.spelled, again)
		}
	}
}

func TestDiffer(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"int", "bigint"}: true, {"int[]", "text[]"}: true, {"int", "integer"}: false, {"decimal(9,2)", "decimal(18,4)"}: false,
		{"int", "mystery"}: false, {"int[]", "mystery[]"}: false,
	} {
		if got := types.Differ(duckdb.Dialect.Types.Parse(pair[0]), duckdb.Dialect.Types.Parse(pair[1])); got != want {
			t.Errorf("Differ%v = %v", pair, got)
		}
	}
}

func TestHugeTypesLoseTheirParts(t *testing.T) {
	doubled := types.Of(types.Integer)
	for range 100 {
		doubled = types.StructOf([]types.Field{{Name: "a", Type: doubled}, {Name: "b", Type: doubled}})
	}
	if got := doubled.String(); got != "STRUCT" {
		t.Errorf("got %.100s", got)
	}
}
