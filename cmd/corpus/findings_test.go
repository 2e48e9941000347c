package main

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestDifferenceFromSavedRun(t *testing.T) {
	kept := finding{"shop", "error[unknown-column]", "models/a.sql:1:8", "Unknown column 'x'"}
	fixed := finding{"shop", "unresolved", "models/b.sql", "a hole"}
	notRun := finding{"shop/no-profile", "unparsed", "models/c.sql", "the SQL did not parse"}
	path := filepath.Join(t.TempDir(), "saved")
	if err := saveFindings(path, []finding{kept, fixed, notRun}); err != nil {
		t.Fatal(err)
	}
	saved, err := loadFindings(path, []listed{{Name: "shop"}})
	if err != nil {
		t.Fatal(err)
	}
	reworded, second := kept, kept
	reworded.message, second.message = "There is no column 'x'", "Unknown column 'y'"
	found := []finding{reworded, second}
	if added := lacking(found, saved); !slices.Equal(added, []finding{second}) {
		t.Errorf("new: %v", added)
	}
	if gone := lacking(saved, found); !slices.Equal(gone, []finding{fixed}) {
		t.Errorf("gone: %v", gone)
	}
}
