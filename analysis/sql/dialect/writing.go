package dialect

// Writing is how Runnel spells, for an engine, the SQL that it makes up itself. Each zero value is the common form.
type Writing struct {
	// StartOf gives the start of the second, minute, hour, day, week, month, quarter or year that holds a time.
	// Weeks start on Monday. With no function, it is date_trunc over a timestamp.
	StartOf func(time, grain string) string
	// Later is the format of a time, a count and a unit that gives a later time.
	Later string
	// TimesAreText says that the engine has no types for dates and times, and keeps them as text.
	TimesAreText bool
	// OffsetFirst puts OFFSET before LIMIT.
	OffsetFirst bool
	// Array is the format of an array of some items, and JSON that of the JSON value in a string.
	Array, JSON string
	// StarReplace has * REPLACE (x AS a).
	StarReplace bool
	// LooseCasts says that a cast to a declared type may lose the value, as to a date where there is no such type.
	LooseCasts bool
}
