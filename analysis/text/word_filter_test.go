package text

import (
	"fmt"
	"strings"
	"testing"
)

func TestWordFilterHasEveryWordAndFewOthers(t *testing.T) {
	var content strings.Builder
	for i := range 500 {
		fmt.Fprintf(&content, "{{ ref('Loans_%d') }}.é%d,", i, i)
	}
	filter, strays := NewWordFilter(content.String()), 0
	for i := range 500 {
		if !filter.MayHave(KeyOf(fmt.Sprint("loans_", i))) {
			t.Errorf("loans_%d is missing", i)
		}
		if filter.MayHave(KeyOf(fmt.Sprint("fees_", i))) {
			strays++
		}
	}
	if strays > 15 || NewWordFilter("").MayHave(KeyOf("loans")) {
		t.Errorf("%d of 500 absent words pass", strays)
	}
}
