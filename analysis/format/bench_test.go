package format_test

import (
	"fmt"
	"strings"
	"testing"

	"runnel/analysis/format"
)

func BenchmarkSource(b *testing.B) {
	const fourLines = "  base.column_%d,\n  CASE WHEN base.id > %[1]d AND kind = '{{ var(\"kind\", 1) }}'\n    THEN COALESCE(amount, 0) END AS amount_%[1]d,\n  -- A note.\n"
	for _, lines := range []int{1000, 20000} {
		var model strings.Builder
		for i := range lines / 4 {
			fmt.Fprintf(&model, fourLines, i)
		}
		source, options := "SELECT\n"+model.String()+"  1 AS id FROM base\n", optionsFor("duckdb")
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := format.Source(source, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
