package functions_test

import (
	"testing"

	"runnel/analysis/sql/dialect/duckdb"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/types"
)

func TestResolvingAllocatesNothing(t *testing.T) {
	integer := functions.Argument{Operand: types.Operand{Type: types.Of(types.Integer)}}
	call := functions.Call{Args: []functions.Argument{integer}}
	for _, name := range []string{"SUM", "sqrt", "max"} {
		resolve := func() { duckdb.Dialect.Functions.Find(name).Resolve(call) }
		if allocations := testing.AllocsPerRun(10, resolve); allocations > 0 {
			t.Errorf("%s takes %v allocations", name, allocations)
		}
	}
}

// BenchmarkFirstCall is what the first call in a project costs.
func BenchmarkFirstCall(b *testing.B) {
	for _, d := range dialects.All {
		b.Run(d.Name, func(b *testing.B) {
			for b.Loop() {
				fresh := functions.Table{Types: d.Types, Generated: d.Functions.Generated, Written: d.Functions.Written}
				fresh.Find("sum")
			}
		})
	}
}
