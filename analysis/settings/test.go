package settings

import (
	"cmp"
	"strings"

	"runnel/analysis/project"
)

// Test is how the rows of a data test are judged and kept.
type Test struct {
	// FailCalc is the SQL that counts the failures. WarnIf and ErrorIf follow it in a condition, or are "" for any failure.
	FailCalc, WarnIf, ErrorIf string
	// Limit is the most rows to look at, or "".
	Limit string
	// OnlyWarns says that no number of failures is an error.
	OnlyWarns bool
	// StoreAs is a table or a view, or "" when the failing rows are not kept.
	StoreAs project.Materialization
}

func (r *reader) readTest() {
	config := r.config
	r.Test = &Test{
		FailCalc: cmp.Or(config.String("fail_calc"), "count(*)"), WarnIf: config.String("warn_if"), ErrorIf: config.String("error_if"),
		Limit: config.String("limit"), OnlyWarns: strings.EqualFold(config.String("severity"), "warn"),
	}
	as := oneOf(r, Invalid, "store_failures_as", project.AsTable, project.AsView, project.AsEphemeral)
	if config.StoresFailures() {
		r.Test.StoreAs = as
	}
	if !r.snapshot.Project.Flags.Bool("require_sql_header_in_test_configs", false) {
		r.Header = ""
	}
}
