package dialects

import "runnel/analysis/sql/dialect"

var baseAdapter = &dialect.Adapter{}

// Adapter finds the facts of a profile's type, given in lower case. A type that isn't known gets dbt's defaults.
func Adapter(adapterType string) *dialect.Adapter {
	for _, d := range All {
		for _, adapter := range d.Dbt.Adapters {
			if adapter.Name == adapterType {
				return adapter
			}
		}
	}
	if d, _ := ByName(adapterType); d != Any {
		return d.Dbt.Adapters[0]
	}
	return baseAdapter
}

// withoutDialect are adapters whose SQL Runnel has no dialect for.
var withoutDialect = dialect.Words(`db2 doris dremio exasol firebolt flink greenplum hive ibmdb2 impala mariadb materialize maxcompute
	mysql netezza oracle risingwave singlestore starrocks teradata tidb timescaledb vertica yellowbrick`)

// IsAdapter reports whether a lower-case word is the type of an adapter that we have heard of.
func IsAdapter(word string) bool {
	d, _ := ByName(word)
	return d != Any || withoutDialect[word]
}
