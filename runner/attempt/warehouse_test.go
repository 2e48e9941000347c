package attempt

import (
	"testing"

	"runnel/runner/engine"
)

func TestTemplatesGetNumbersUnrounded(t *testing.T) {
	for digits, want := range map[engine.Number]any{"12": int64(12), "1.50": 1.5, "0.100000000000000000001": "0.100000000000000000001"} {
		if got := templateValue(digits); got != want {
			t.Errorf("%s: got %#v", digits, got)
		}
	}
}
