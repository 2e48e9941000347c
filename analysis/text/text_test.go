package text

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestPositionsCountEachUnit(t *testing.T) {
	pieces := []string{"a", " ", "é", "日", "😀", "\n", "\r\n", "\r"}
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		var content strings.Builder
		for range random.IntN(30) {
			content.WriteString(pieces[random.IntN(len(pieces))])
		}
		lines := NewLines(content.String())
		for offset, r := range content.String() + " " {
			before := content.String()[:offset]
			if r == '\n' && strings.HasSuffix(before, "\r") {
				continue
			}
			rows := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(before), "\n")
			last := rows[len(rows)-1]
			for unit, column := range map[Unit]int{Bytes: len(last), Runes: len([]rune(last)), UTF16: len(utf16.Encode([]rune(last)))} {
				want := Position{len(rows) - 1, column}
				if got := lines.Position(offset, unit); got != want || lines.Offset(want, unit) != offset {
					t.Fatalf("%q at %d in unit %d: got %v and back %d, want %v", content.String(), offset, unit, got, lines.Offset(want, unit), want)
				}
			}
		}
	}
}

func TestDecodeFollowsAByteOrderMark(t *testing.T) {
	for _, raw := range []string{"é\r\n", "\xef\xbb\xbfé\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00", "\xfe\xff\x00\xe9\x00\r\x00\n"} {
		if got, err := Decode([]byte(raw)); got != "é\r\n" || err != nil {
			t.Errorf("%q gave %q, %v", raw, got, err)
		}
	}
}

func TestExcerptLeadsBackToTheFile(t *testing.T) {
	// The file has 'it''s x' from offset 10.
	excerpt := Excerpt{Text: "it's x", Pieces: []Piece{{0, Span{11, 13}}, {2, Span{13, 15}}, {3, Span{15, 18}}}}
	for within, want := range map[Span]Span{{0, 2}: {11, 13}, {2, 3}: {13, 15}, {1, 4}: {12, 16}, {5, 6}: {17, 18}, {6, 6}: {18, 18}} {
		if got := excerpt.Locate(within).Span; got != want {
			t.Errorf("%v is at %v, want %v", within, got, want)
		}
	}
	if offset, reached := excerpt.Offset(17); offset != 5 || !reached {
		t.Errorf("offset 17 is %d, %v", offset, reached)
	}
}

func TestMaskHidesASecretThatHoldsAnother(t *testing.T) {
	if got := Mask("pass or password1", []string{"pass", "", "password1"}); got != "***** or *****" {
		t.Errorf("got %q", got)
	}
}
