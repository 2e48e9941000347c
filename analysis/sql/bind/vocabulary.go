package bind

import (
	"strings"
	"sync"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// vocabulary is the words of a dialect that stand for a value and are no listed column, ready to be looked up.
type vocabulary struct {
	bareFunctions   wordSet[types.Kind]
	likelierColumns wordSet[struct{}]
	pseudoColumns   wordSet[struct{}]
	pseudoPrefixes  []string
}

// vocabularies holds a *vocabulary for each *dialect.Names that has been used.
var vocabularies sync.Map

func vocabularyOf(names *dialect.Names) *vocabulary {
	if known, found := vocabularies.Load(names); found {
		return known.(*vocabulary)
	}
	v := &vocabulary{wordSet[types.Kind]{}, words(names.LikelierColumns), words(names.PseudoColumns), strings.Fields(names.PseudoPrefixes)}
	for _, functions := range names.BareFunctions {
		v.bareFunctions.add(functions.Names, functions.Type)
	}
	vocabularies.Store(names, v)
	return v
}

// IsDatePart reports whether some engine takes a bare word for a date part, as it does the day of dateadd(day, 1, x).
func IsDatePart(word string) bool { return dateParts.has(nameOf(syntax.Ident{Name: word})) }

var dateParts = words(`millennium millennia mil mils century centuries c cent cents decade decades dec decs
	year years y yy yyy yyyy yr yrs isoyear yearofweek yearofweekiso quarter quarters q qq qtr qtrs
	month months mm mon mons week weeks w ww wk isoweek weekofyear woy wy weekiso week_iso weekofyeariso weekofyear_iso
	day days d dd dayofmonth dayofweek weekday dow dw dayofweekiso dayofweek_iso weekday_iso dow_iso dw_iso dayofyear yearday doy dy
	hour hours h hh hr hrs minute minutes m mi n min mins second seconds s ss sec secs
	millisecond milliseconds ms msec msecs msecond mseconds millisec millisecs millisecon
	microsecond microseconds us usec usecs usecond useconds microsec microsecs mcs
	nanosecond nanoseconds ns nsec nanosec nsecond nanosecs nseconds
	epoch epoch_second epoch_seconds epoch_millisecond epoch_milliseconds epoch_microsecond epoch_microseconds
	epoch_nanosecond epoch_nanoseconds timezone timezone_hour tzh timezone_minute tzm
	monday tuesday wednesday thursday friday saturday sunday`)
