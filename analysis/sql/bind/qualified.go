package bind

import (
	"cmp"
	"slices"
	"strings"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
)

// findSource finds a table by its name, from the innermost scope outwards.
func (b *binder) findSource(s *scope, n name, afterSchema bool) (*source, *scope) {
	for ; s != nil; s = s.outer {
		if s.frame == nil {
			continue
		}
		sources := s.inSight()
		if s.clause == dialect.InOn && b.names.OnSeesLaterTables {
			sources = s.frame.sources
		}
		var second *source
		for _, src := range sources {
			if b.sameTable(src.name, n) && (!afterSchema || !src.aliased) {
				return src, s
			}
			if second == nil && b.sameTable(src.otherName, n) {
				second = src
			}
		}
		if second != nil {
			return second, s
		}
	}
	return nil, nil
}

// longestQualifier is that of catalog.database.schema.table.
const longestQualifier = 4

func (b *binder) resolveDotted(parts []syntax.Ident, s *scope, how need) found {
	if b.isParameter(parts[0], s) {
		return b.withFields(parts, s, onlyListed)
	}
	var lacking *source
	var lackingAt int
	for i := range min(len(parts)-1, longestQualifier) {
		qualifier := nameOf(parts[i])
		for src, in := b.findSource(s, qualifier, i > 0); src != nil; src, in = b.findSource(in.outer, qualifier, i > 0) {
			if result := b.qualified(in, src, parts[i+1:]); result.column != nil {
				b.recordSource(parts[i].Span, cmp.Or(result.source, src), Uses)
				return result
			}
			if lacking == nil {
				lacking, lackingAt = src, i
			}
		}
		if i == 0 && b.names.DottedFields {
			result := b.withFields(parts, s, onlyListed)
			isStruct := result.column != nil && !result.isConstant && mayHaveFields(result.typ)
			if isStruct || result.column != nil && lacking == nil {
				return result
			}
		}
	}
	if result := b.dottedColumn(parts, s); result.column != nil {
		return result
	}
	if b.names.AliasQualifier && strings.EqualFold(parts[0].Name, "alias") {
		in := b.scopes.New(*b.enclosingSelect(s))
		in.hidesAliases = false
		if a := b.findAlias(in, nameOf(parts[1]), false); a != nil {
			result := b.useAlias(in, a)
			result.fields = parts[2:]
			return result
		}
	}
	if lacking == nil {
		return b.unknownQualifier(parts, s, how)
	}
	id := parts[lackingAt+1]
	b.recordSource(parts[lackingAt].Span, lacking, Uses)
	var result found
	if b.isPseudo(nameOf(id)) {
		result = b.constant(nameOf(id), types.Unknown)
	} else if how == mustExist {
		result = b.missing(id, []*source{lacking}, nil)
	}
	result.fields = parts[lackingAt+2:]
	return result
}

func (b *binder) isParameter(id syntax.Ident, s *scope) bool {
	for ; s != nil && s.frame == nil; s = s.outer {
		if slices.ContainsFunc(s.parameters, func(c *column) bool { return b.same(c.name, nameOf(id)) }) {
			return true
		}
	}
	return false
}

func mayHaveFields(t types.Type) bool {
	return t.Family() == types.NoFamily || t.Family() == types.Nested
}

// qualified finds a column in a table, or in another of the same name, which some engines allow.
func (b *binder) qualified(s *scope, src *source, parts []syntax.Ident) found {
	n := nameOf(parts[0])
	result := found{source: src, frame: s.frame, fields: parts[1:]}
	isTakenKey := slices.ContainsFunc(src.taken, func(keys *relation) bool { return keys.alike(n) != nil })
	if isTakenKey && s.clause&(dialect.InFrom|dialect.InOn) == 0 {
		b.reportTakenKey(parts[0])
	}
	if i := b.find(src.relation, n, -1); i >= 0 {
		result.column = src.slots[i].column
		if again := b.find(src.relation, n, i); again >= 0 && !src.slots[again].yields {
			b.reportAmbiguous(parts[0], s, result, found{column: src.slots[again].column, source: src})
		}
		b.reportTwinAlias(parts[0], s, result)
		return result
	}
	for _, twin := range s.frame.sources {
		if twin != src && b.sameTable(twin.name, src.name) {
			if c := b.member(twin.relation, n); c != nil && (!c.unsure || src.closed()) {
				result.column, result.source = c, twin
				return result
			}
		}
	}
	if src.element != nil && mayHaveFields(src.element.typ) && src.element.row == nil {
		return found{column: src.element, source: src, fields: parts}
	}
	if result.column = b.guess(src.relation, n); result.column == nil && b.names.AliasesHideColumns {
		// ClickHouse lets the columns that ARRAY JOIN makes be qualified by the table.
		for _, other := range s.frame.sources {
			if other.notInStar {
				result.column = cmp.Or(result.column, b.listed(other.relation, n))
			}
		}
	}
	return result
}

func (b *binder) withFields(parts []syntax.Ident, s *scope, how need) found {
	result := b.lookup(parts[0], s, how)
	result.fields = parts[1:]
	return result
}

// dottedColumn finds a column whose own name has a dot, with or without a table before it.
func (b *binder) dottedColumn(parts []syntax.Ident, s *scope) found {
	if !b.names.DottedColumns {
		return found{}
	}
	for start := range min(2, len(parts)-1) {
		joined := syntax.Ident{Name: strings.Join(identNames(parts[start:]), "."), Quoted: true}
		if result := b.lookup(joined, s, onlyListed); result.column != nil {
			return result
		}
		for _, src := range b.offered(s) {
			if n := nameOf(joined); slices.ContainsFunc(src.tolerated, n.alike) {
				return found{column: b.unknownColumn(n, dynamicStop)}
			}
		}
	}
	return found{}
}

func identNames(parts []syntax.Ident) []string {
	names := make([]string, len(parts))
	for i, id := range parts {
		names[i] = id.Name
	}
	return names
}

// unknownQualifier handles a dotted name that starts with no known table or column.
func (b *binder) unknownQualifier(parts []syntax.Ident, s *scope, how need) found {
	last := nameOf(parts[len(parts)-1])
	for in := s; in != nil; in = in.outer {
		if in.frame == nil {
			continue
		}
		for _, src := range in.frame.sources {
			if !src.anyName {
				continue
			}
			if c := b.member(src.relation, nameOf(parts[1])); c != nil {
				return found{column: c, source: src, fields: parts[2:]}
			}
			if parts[1].Name == "*" && src.table != nil {
				return found{column: b.rowValue(src.relation)}
			}
		}
		if why := in.frame.hiddenSources; why != nil {
			return found{column: b.unknownColumn(last, why)}
		}
	}
	if b.names.DottedFields && how != onlyListed {
		if result := b.withFields(parts, s, mayExist); result.column != nil {
			return result
		}
	}
	first := nameOf(parts[0])
	switch {
	case b.names.Sequences && strings.EqualFold(last.text, "nextval"), b.isPseudo(first), b.isVariable(first):
		return b.constant(last, types.Unknown)
	case how != mustExist:
		return found{}
	}
	b.reportUnknownTable(parts[0], s)
	return found{column: b.unknownColumn(last, unknownStop)}
}

// resolveStruct finds the value before `.*`, when that is no table.
func (b *binder) resolveStruct(parts []syntax.Ident, s *scope) found {
	if len(parts) > 1 || parts[0].Hole {
		return b.resolve(parts, s, mustExist)
	}
	if b.names.DottedFields {
		if result := b.resolve(parts, s, mayExist); result.column != nil {
			return result
		}
	}
	return b.unknownQualifier(append(parts[:1:1], syntax.Ident{Name: "*"}), s, mustExist)
}
