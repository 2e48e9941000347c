package duckdb

// The linked DuckDB is 2.x, and most projects and files were made with 1.x. A profile can override each setting here.

import (
	"context"
	"database/sql/driver"
	"net/url"

	godb "github.com/duckdb/duckdb-go/v2"

	"runnel/analysis/data"
)

func defaultOptions() url.Values {
	return url.Values{
		// This is the version of new files only. One that exists keeps its own, be it older or newer.
		"storage_compatibility_version": {"v1.0.0"},
		"lambda_syntax":                 {"ENABLE_SINGLE_ARROW"},
		// Asking for a relation that is not there must leave a transaction usable.
		"default_transaction_invalidation_policy": {"SYNTACTIC_ERRORS_DO_NOT_INVALIDATE"},
	}
}

// meaningIn1x restores what SQL meant before 2.0: ~ matches the whole text, 1 // 0 is null, and a bare null is an INTEGER.
var meaningIn1x = data.Map{
	{Key: "regex_match_operator_semantics", Value: "full"},
	{Key: "error_on_division_by_zero", Value: false},
	{Key: "legacy_disable_null_type", Value: true},
}

// keepMeaning gives a query the same rows as the DuckDB whose format the target's file has.
func (p *profile) keepMeaning(ctx context.Context, first *godb.Conn) error {
	rows, err := first.QueryContext(ctx, "select count(*) > 0 from duckdb_databases() where database_name = "+quote(p.database)+
		" and not regexp_matches(tags['storage_version'], '^v[01][.]')", nil)
	if err != nil {
		return err
	}
	isNewer := make([]driver.Value, 1)
	err = rows.Next(isNewer)
	_ = rows.Close()
	if err != nil || isNewer[0] == true {
		return err
	}
	for _, setting := range meaningIn1x {
		if p.connection.Map("config_options").Get(setting.Key) != nil {
			continue
		}
		if _, err := first.ExecContext(ctx, "set global "+setting.Key+" = "+optionValue(setting.Value), nil); err != nil {
			return err
		}
	}
	return nil
}
