package duration

import (
	"testing"
	"time"
)

// examples map what is written to its plain form, or to "" when it is refused.
var examples = map[string]string{
	"2d6h30m": "2d6h30m", "36h": "1d12h", "14mo": "1y2mo", "1y1mo1d1h1m1s": "1y1mo1d1h1m1s", " 90M ": "1h30m", "0d": "0s",
	"": "", "5": "", "1h2d": "", "1.5h": "", "-1h": "", "1d 2h": "", "1w": "", "201y": "", "99999999999999999999999s": "",
}

func TestParse(t *testing.T) {
	for written, want := range examples {
		if period, err := Parse(written); (err != nil) != (want == "") || err == nil && period.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %q", written, period, err, want)
		}
	}
}

func TestParseAny(t *testing.T) {
	for written, want := range map[string]Period{
		"1.5h": {Fixed: 90 * time.Minute}, "2 days 5 Minutes": {Fixed: 2*Day + 5*time.Minute}, "250ms": {Fixed: time.Second / 4},
		"P1Y1MT1M": {13, time.Minute}, "p2w": {Fixed: 14 * Day}, "PT0.1S": {Fixed: time.Second / 10},
		"P": {}, "P0.5M": {}, "-P1D": {}, "5": {}, "h": {}, "1.2.3s": {}, "1 fortnight": {},
	} {
		if got, err := ParseAny(written); got != want || (err != nil) != want.IsZero() {
			t.Errorf("ParseAny(%q) = %#v, %v; want %#v", written, got, err, want)
		}
	}
}

func TestAddStopsAtTheEndOfAMonth(t *testing.T) {
	got := Period{Months: 1}.Add(time.Date(2024, 3, 31, 6, 0, 0, 0, time.UTC), -1)
	if want := time.Date(2024, 2, 29, 6, 0, 0, 0, time.UTC); !got.Equal(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for written := range examples {
		f.Add(written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		period, err := Parse(written)
		if err != nil {
			return
		}
		if again, err := Parse(period.String()); err != nil || again != period || period.Months < 0 || period.Fixed < 0 {
			t.Errorf("%q gave %#v, and then %#v, %v", written, period, again, err)
		}
	})
}
