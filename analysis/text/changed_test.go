package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEditedLinesEqualNewOnes(t *testing.T) {
	pieces := []string{"a", " ", "é", "è", "日", "😀", "\n", "\r\n", "\r", strings.Repeat("b", 3000)}
	random := rand.New(rand.NewPCG(1, 0))
	some := func(most int) (written string) {
		for range random.IntN(most) {
			written += pieces[random.IntN(len(pieces))]
		}
		return written
	}
	for range 2000 {
		head, tail := some(10), some(10)
		old, edited := head+some(4)+tail, head+some(4)+tail
		got, want := NewLines(old).Edited(edited), NewLines(edited)
		if !slices.Equal(got.starts, want.starts) || !slices.Equal(got.wide, want.wide) {
			t.Fatalf("from %q to %q: got %v %v, want %v %v", old, edited, got.starts, got.wide, want.starts, want.wide)
		}
	}
}
