package sqlite

import (
	"cmp"
	_ "embed"

	"runnel/analysis/data"
	"runnel/analysis/sql/dialect"
)

var (
	//go:embed macros.sql
	macros string
)

var dbt = dialect.Dbt{
	Macros:    macros,
	SeedTypes: dialect.SeedTypes{HugeInteger: "text", Float: "real"},
	Adapters:  []*dialect.Adapter{{Name: "sqlite", BuiltByRunnel: true, NoDatabases: true, WithFile: withFile}},
}

func withFile(settings data.Map, _ string) data.Map {
	file := cmp.Or(settings.Get("path"), settings.Get("database"))
	return settings.With("schemas_and_paths", data.Map{{Key: "main", Value: file}})
}
