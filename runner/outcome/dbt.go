package outcome

import (
	"runnel/analysis/dbtnode"
	"runnel/analysis/diag"
)

// ForDbt is the result as end hooks and dbt's artifacts have it.
func (r *Result) ForDbt() *dbtnode.Result {
	result := &dbtnode.Result{
		Entry: r.Node.Entry(), Status: r.DbtStatus(), Message: r.Message, Started: r.Started, Rendered: r.Rendered,
		Seconds: r.Seconds, Rows: r.Rows, Failures: r.Failures, SQL: r.SQL, Freshness: r.Freshness,
	}
	if result.Message == "" && len(r.Warnings) > 0 {
		result.Message = r.Warnings[0]
	}
	if r.Freshness == nil && r.Node.Source != nil && !r.Node.IsWritten() {
		result.Freshness = &dbtnode.Freshness{}
	}
	if result.Freshness != nil {
		result.Status = r.freshnessStatus()
	}
	return result
}

func (r *Result) freshnessStatus() string {
	switch {
	case r.Status == Success && len(r.Warnings) > 0:
		return "warn"
	case r.Status == Success:
		return "pass"
	case r.Status == Error && r.Code != diag.TestFailed:
		return dbtnode.RuntimeError
	}
	return r.DbtStatus()
}
