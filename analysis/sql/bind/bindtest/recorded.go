package bindtest

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"testing"

	"runnel/analysis/sql/types"
)

// Recorded reads a gzipped file of what an engine has answered.
func Recorded(t testing.TB, path string) string {
	t.Helper()
	packed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// IsWrong reports whether our type contradicts an engine's. A decimal's digits and a text's length count where we claim to know them.
func IsWrong(ours, theirs types.Type) bool {
	precision, _ := ours.Digits()
	return types.Differ(ours, theirs) || theirs.Known() && (precision > 0 || ours.Length() > 0) && ours != theirs
}
