package bind

import "runnel/analysis/sql/syntax"

// IsDatePart reports whether some engine takes a bare word for a date part, as it does the day of dateadd(day, 1, x).
func IsDatePart(word string) bool { return dateParts.has(nameOf(syntax.Ident{Name: word})) }
