package types_test

import (
	"testing"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

func TestParseAndSpell(t *testing.T) {
	for _, c := range []struct {
		dialect                    *dialect.Dialect
		written, standard, spelled string
	}{
		{dialect.DuckDB, "numeric", "DECIMAL(18,3)", "DECIMAL(18,3)"},
		{dialect.DuckDB, "float", "FLOAT", "FLOAT"},
		{dialect.DuckDB, "struct(a int, b text[])", "STRUCT(a INTEGER, b VARCHAR[])", "STRUCT(a INTEGER, b VARCHAR[])"},
		{dialect.Postgres, "float", "DOUBLE", "DOUBLE PRECISION"},
		{dialect.Postgres, "Character Varying(20)", "VARCHAR", "TEXT"},
		{dialect.Postgres, "timestamp(3) with time zone", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH TIME ZONE"},
		{dialect.Snowflake, "int", "DECIMAL(38,0)", "NUMBER(38,0)"},
		{dialect.Snowflake, "object", "STRUCT", "OBJECT"},
		{dialect.BigQuery, "timestamp", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP"},
		{dialect.BigQuery, "ARRAY<STRUCT<k STRING, n INT64>>", "STRUCT(k VARCHAR, n BIGINT)[]", "ARRAY<STRUCT<k STRING, n INT64>>"},
		{dialect.Trino, "map(varchar, row(x real))", "MAP(VARCHAR, STRUCT(x FLOAT))", "MAP(VARCHAR, ROW(x REAL))"},
		{dialect.Databricks, "struct<a:decimal>", "STRUCT(a DECIMAL(10,0))", "STRUCT<a: DECIMAL(10,0)>"},
		{dialect.ClickHouse, "LowCardinality(Nullable(String))", "VARCHAR", "String"},
		{dialect.ClickHouse, "Int8", "TINYINT", "Int8"},
		{dialect.Trino, "array(no_such_type)", "ARRAY", "ARRAY"},
		{dialect.Any, "not (a type", "", ""},
	} {
		parsed := types.Parse(c.dialect, c.written)
		if standard, spelled := parsed.String(), parsed.Spell(c.dialect); standard != c.standard || spelled != c.spelled {
			t.Errorf("%s %q: got %q and %q, want %q and %q", c.dialect, c.written, standard, spelled, c.standard, c.spelled)
		}
		if again := types.Parse(c.dialect, c.spelled); again != parsed {
			t.Errorf("%s: %q reads back as %q", c.dialect, c.spelled, again)
		}
	}
}

func TestDiffer(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"int", "bigint"}: true, {"int[]", "text[]"}: true, {"int", "integer"}: false, {"decimal(9,2)", "decimal(18,4)"}: false,
		{"int", "mystery"}: false, {"int[]", "mystery[]"}: false,
	} {
		if got := types.Differ(types.Parse(dialect.DuckDB, pair[0]), types.Parse(dialect.DuckDB, pair[1])); got != want {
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
