package functions_test

import (
	"strings"
	"testing"

	"runnel/analysis/sql/dialects"
)

// Parsing panics at a line that is not well formed.
func TestEveryFunctionParsesAndIsDescribed(t *testing.T) {
	t.Parallel()
	for _, d := range dialects.All {
		var undescribed []string
		for _, name := range d.Functions.Sorted() {
			f := d.Functions.Find(name)
			if len(f.Signatures()) == 0 {
				t.Errorf("%s: %s has no overloads", d, name)
			}
			if !strings.HasSuffix(f.Description(), ".") {
				undescribed = append(undescribed, name)
			}
		}
		if undescribed != nil {
			t.Errorf("%s: descriptions.txt lacks %s", d, strings.Join(undescribed, " "))
		}
	}
}
