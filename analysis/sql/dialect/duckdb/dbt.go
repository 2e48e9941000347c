package duckdb

import (
	"cmp"
	_ "embed"
	"path"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/sql/dialect"
)

var (
	//go:embed macros.sql
	macros string
	//go:embed unsupported_macros.txt
	unsupportedMacros string
)

var dbt = dialect.Dbt{
	Macros:      macros,
	CopiesSeeds: true,
	Adapters: []*dialect.Adapter{
		{
			Name: "duckdb", UnsupportedMacros: unsupportedMacros, BuiltByRunnel: true, ExternalSources: true,
			DoubleFloatsFlag: "duckdb_float_as_double", Materializations: []string{"external"},
			DatabaseAt: databaseAt, WithFile: withFile, SizedDtypes: true, NestedColumns: true, TextDataType: textDataType,
		},
		{Name: "motherduck", MacrosOf: "duckdb", WithFile: withMotherDuckName, SizedDtypes: true, NestedColumns: true, TextDataType: textDataType},
	},
}

// textDataType is dbt's spelling. DuckDB ignores the length.
const textDataType = "character varying(256)"

// databaseAt is the name that DuckDB gives to the database in a file.
func databaseAt(file any) any {
	written, isText := file.(string)
	switch {
	case file == nil, written == ":memory:":
		return "memory"
	case !isText:
		return file
	}
	for _, scheme := range [...]string{"md:", "motherduck:"} {
		if name, found := strings.CutPrefix(written, scheme); found {
			return cmp.Or(name, "my_db")
		}
	}
	base := path.Base(strings.ReplaceAll(written, `\`, "/"))
	name, _, _ := strings.Cut(strings.TrimLeft(base, "."), ".")
	return DatabaseName(name)
}

// DatabaseName is what DuckDB calls a database whose file has that name, since it keeps a few names for itself.
func DatabaseName(file string) string {
	if file == "main" || file == "temp" || file == "system" {
		return file + "_db"
	}
	return file
}

func withFile(settings data.Map, fallback string) data.Map {
	file := settings.Get("database")
	if file == nil {
		file = fallback
	}
	return settings.With("type", "duckdb").With("path", file).With("database", nil)
}

func withMotherDuckName(settings data.Map, _ string) data.Map {
	return withFile(settings.With("database", "md:"+strings.TrimPrefix(settings.String("database"), "md:")), "")
}
