package engine

import (
	"fmt"
	"sync"

	"runnel/analysis/sql/types"
)

// parsedTypes spares the parser the few names that come back for every column of every query.
var parsedTypes sync.Map // of writtenType to types.Type

type writtenType struct {
	system *types.System
	name   string
}

// TypeOf reads a type in the engine's spelling.
func (t *Traits) TypeOf(name string) types.Type {
	key := writtenType{t.Dialect.Types, name}
	if known, found := parsedTypes.Load(key); found {
		return known.(types.Type)
	}
	parsed := key.system.Parse(name)
	parsedTypes.Store(key, parsed)
	return parsed
}

// KindOf is the portable kind of a type in the engine's spelling.
func (t *Traits) KindOf(name string) types.Kind { return t.TypeOf(name).Portable() }

// KindsOf gives the portable kind of each column.
func (t *Traits) KindsOf(columns []Column) []types.Kind {
	kinds := make([]types.Kind, len(columns))
	for i, column := range columns {
		kinds[i] = t.KindOf(column.Type)
	}
	return kinds
}

// TypeName is the engine's widest ordinary type of a portable kind. Other is kept as text.
func (t *Traits) TypeName(kind types.Kind) string {
	if kind == types.Other {
		kind = types.Text
	}
	return t.Types[kind]
}

// Translate names the type of this engine that holds the values of any engine's type.
func (t *Traits) Translate(from types.Type) string {
	kind := from.Portable()
	if precision, scale := from.Digits(); precision > 0 {
		return fmt.Sprintf("decimal(%d,%d)", precision, scale)
	}
	if kind == types.Decimal && from.Kind().IsInteger() {
		return "decimal(38,0)"
	}
	return t.TypeName(kind)
}
