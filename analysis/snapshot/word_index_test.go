package snapshot

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Searches come at any time and to any snapshot, so the list is sometimes made early, sometimes late and sometimes anew.
func TestEverySnapshotFindsItsOwnFilesByWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	word := func() string { return fmt.Sprintf("w%dx", random.IntN(20)) }
	var draft Draft
	var frozen []*Snapshot
	for range 2000 {
		path := fmt.Sprint(random.IntN(3 * mostChanges))
		if random.IntN(5) == 0 {
			draft.SetFile(path, nil)
		} else {
			draft.SetFile(path, &File{Path: path, Content: word() + " " + word(), Declared: nothingDeclared})
		}
		if frozen = append(frozen, draft.Freeze()); random.IntN(3) > 0 {
			continue
		}
		s, wanted := frozen[max(0, len(frozen)-1-random.IntN(4))], word()
		found := s.FilesThatMayHave(wanted)
		for file := range s.AllFiles() {
			if strings.Contains(file.Content, wanted) && !slices.Contains(found, file) {
				t.Fatalf("%s has %s, and is not found", file.Path, wanted)
			}
		}
	}
}
