// Package sqltype describes the types of columns.
package sqltype

// Type is a column's type. The zero value is unknown.
type Type struct{ name string }

// String is the type as users read it, and "" when it is unknown.
func (t Type) String() string { return t.name }
