package facts

import "strings"

// String says what a row is, as in "one row per order_id".
func (k Key) String() string {
	if len(k.Columns) == 0 {
		return "at most one row"
	}
	return "one row per " + k.Columns.String()
}

// Sentence is String with a capital.
func (k Key) Sentence() string {
	words := k.String()
	return strings.ToUpper(words[:1]) + words[1:]
}

// String is as in "GROUP BY in orders".
func (r Reason) String() string {
	if r.In == "" {
		return r.What
	}
	return r.What + " in " + r.In
}
