package write

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/settings"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// inspect makes sure that the destination is this snapshot's table, and learns what the changes must allow for.
func (s *versioner) inspect(ctx context.Context) (err error) {
	s.had, err = s.Columns(ctx, s.Destination)
	if err != nil {
		return err
	}
	own := []string{s.ID, s.ValidFrom, s.ValidTo}
	if s.HardDeletes == settings.NewRecord {
		own = append(own, s.Deleted)
	}
	for _, name := range own {
		if _, found := Find(s.had, name); !found {
			return refuse("the table %s has no column %s, so it is not this snapshot's; it was left as it is", s.Name(s.Destination), name)
		}
	}
	if err := s.resolveChecked(); err != nil {
		return err
	}
	one, err := s.Value(ctx, fmt.Sprintf("select 1 from %s t where %s limit 1", s.Name(s.Destination), join(s.Keys, "(%s) is null", " or ")))
	s.nullKeys = one != nil
	return err
}

func (s *versioner) resolveChecked() error {
	if slices.Equal(s.Compare, []string{"all"}) {
		for _, column := range s.incoming {
			s.checkColumn(column)
		}
		return nil
	}
	for _, written := range s.Compare {
		if columns, areColumns := findAll(s.incoming, written); areColumns {
			for _, column := range columns {
				s.checkColumn(column)
			}
			continue
		}
		readsColumn := false
		for token := range syntax.Lex(written, s.Dialect.Grammar) {
			if column, found := Find(s.incoming, token.Span.In(written)); found {
				readsColumn = true
				s.noteIfNew(column)
			}
		}
		if !readsColumn {
			return refuse("check_cols lists %s, which is not a column of the snapshot's query", written)
		}
		s.checked = append(s.checked, written)
	}
	return nil
}

// findAll reads a list of columns with commas between them.
func findAll(columns []engine.Column, list string) (named []engine.Column, allFound bool) {
	for name := range strings.SplitSeq(list, ",") {
		column, found := Find(columns, name)
		if !found {
			return nil, false
		}
		named = append(named, column)
	}
	return named, true
}

func (s *versioner) checkColumn(column engine.Column) {
	s.noteIfNew(column)
	s.checked = append(s.checked, Comparable(s.Database, s.Dialect.QuoteIdent(column.Name), column.Type))
}

func (s *versioner) noteIfNew(column engine.Column) {
	_, isKept := Find(s.had, column.Name)
	s.checksNewColumn = s.checksNewColumn || !isKept
}

func (s *versioner) checkItems() (items string) {
	if s.checksNewColumn {
		return ""
	}
	for i, expression := range s.checked {
		items += fmt.Sprintf(", %s as runnel_check_%d", expression, i)
	}
	return items
}

// changed is the condition that a row differs from its current version.
func (s *versioner) changed() string {
	switch {
	case s.checksNewColumn:
		return "true"
	case len(s.checked) > 0:
		differences := make([]string, len(s.checked))
		for i := range differences {
			differences[i] = fmt.Sprintf("s.runnel_check_%d is distinct from c.runnel_check_%[1]d", i)
		}
		return strings.Join(differences, " or ")
	}
	changed := fmt.Sprintf("%s or c.%s is null and s.runnel_updated is not null", s.precedes("c."+s.ValidFrom, "s.runnel_updated"), s.ValidFrom)
	if _, isKept := Find(s.had, s.Updated); isKept {
		// A version may be valid from later than it was updated.
		changed += " or " + s.precedes("c."+s.Updated, "s.runnel_updated")
	}
	return changed
}

// precedes is the condition that one time is before another.
func (s *versioner) precedes(a, b string) string {
	if !s.Untyped {
		return a + " < " + b
	}
	// Times are text in any spelling. As instants they keep only milliseconds, and what is no time is compared as it is.
	fraction := func(time string) string { return "cast('0' || substr(" + time + ", 20) as real)" }
	return fmt.Sprintf("coalesce((%s, %s) < (%s, %s), %s < %s)", s.Instant(a), fraction(a), s.Instant(b), fraction(b), a, b)
}

// notBefore is a time, unless that is null or earlier than another.
func (s *versioner) notBefore(time, earliest string) string {
	return fmt.Sprintf("case when %[1]s is null or %[2]s then %[3]s else %[1]s end", time, s.precedes(time, earliest), earliest)
}

// sameKey is the condition that one of the query's rows has the key of a row in another table.
func (s *versioner) sameKey(alias string) string {
	if s.nullKeys {
		// Unlike IS NOT DISTINCT FROM, these are equalities, which an engine can hash.
		const same = "coalesce(cast(s.%[1]s as varchar), '') = coalesce(cast(ALIAS.%[1]s as varchar), '') and (s.%[1]s is null) = (ALIAS.%[1]s is null)"
		return join(s.keyNames(), strings.ReplaceAll(same, "ALIAS", alias), " and ")
	}
	return join(s.keyNames(), "s.%[1]s = "+alias+".%[1]s", " and ")
}

// changes goes on from the query's CTE to select the versions to add, and those to end under their present ids.
// No version ends before it began, or begins before the one that it follows has ended.
func (s *versioner) changes() string {
	table, keys := s.Name(s.Destination), strings.Join(s.keyNames(), ", ")
	tables := fmt.Sprintf(",\nrunnel_current as (select t.*%s%s from %s t where %s)", s.keyItems(), s.checkItems(), table, s.isCurrent("t"))
	validFrom, _ := Find(s.had, s.ValidFrom)
	now := s.Cast(s.Now, validFrom.Type)
	updated := "s.runnel_updated"
	if kind := s.KindOf(validFrom.Type); s.Untyped || kind == types.Date || kind == types.Timestamp || kind == types.TimestampTZ {
		updated = "coalesce(" + updated + ", " + now + ")" // A version with a null end would stay current.
	}
	changedAt, deletedAt := s.notBefore(updated, "c."+s.ValidFrom), s.notBefore(now, "c."+s.ValidFrom)

	changed := s.changed()
	gone := fmt.Sprintf(" from runnel_current c where not exists (select 1 from runnel_source s where %s)", s.sameKey("c"))
	if s.HardDeletes == settings.NewRecord {
		changed += " or c." + s.Deleted + " = 'True'"
		gone += " and coalesce(c." + s.Deleted + ", '') <> 'True'"
	}
	firstAt, ended := "s.runnel_updated", ""
	if s.HardDeletes == settings.Invalidate {
		tables += fmt.Sprintf(",\nrunnel_ended as (select %[1]s, max(runnel_end) as runnel_end from (select t.%[2]s as runnel_end%[3]s from %[4]s t"+
			" where not (%[5]s)) versions group by %[1]s)", keys, s.ValidTo, s.keyItems(), table, s.isCurrent("t"))
		firstAt, ended = s.notBefore(firstAt, "e.runnel_end"), " left join runnel_ended e on "+s.sameKey("e")
	}
	openedAt := fmt.Sprintf("case when c.%s is null then %s else %s end", s.ID, firstAt, changedAt)
	closed := func(at string) string { return s.row("c", "c."+s.ID, at, "c."+s.ValidFrom, at, "c."+s.Deleted) }
	parts := []string{
		fmt.Sprintf("%s left join runnel_current c on %s%s where c.%s is null or %s", s.opened(openedAt), s.sameKey("c"), ended, s.ID, changed),
		fmt.Sprintf("%s from runnel_source s join runnel_current c on %s where %s", closed(changedAt), s.sameKey("c"), changed),
	}
	if s.HardDeletes != settings.IgnoreDeletes {
		parts = append(parts, closed(deletedAt)+gone)
	}
	if s.HardDeletes == settings.NewRecord {
		parts = append(parts, s.row("c", s.hash("c."+s.ID, s.Now), now, deletedAt, "c."+s.ValidTo, "'True'")+gone)
	}
	return tables + "\n" + strings.Join(parts, "\nunion all\n")
}

// checkOneCurrent refuses changes that end a version of some key and leave it with several current ones.
func (s *versioner) checkOneCurrent(ctx context.Context, changes project.Relation) error {
	keys := strings.Join(s.keyNames(), ", ")
	versions := fmt.Sprintf("select case when %[1]s then 1 else -1 end as runnel_change%[2]s from %[3]s t union all select 1%[2]s from %[4]s t where %[1]s",
		s.isCurrent("t"), s.keyItems(), s.Name(changes), s.Name(s.Destination))
	_, repeated, err := s.Fetch(ctx, fmt.Sprintf(
		"select %[1]s from (%[2]s) versions group by %[1]s having min(runnel_change) < 0 and sum(runnel_change) > 1", keys, versions), 1)
	if len(repeated) == 0 {
		return err
	}
	values := make([]string, len(repeated[0]))
	for i, cell := range repeated[0] {
		values[i] = s.Literal(cell)
	}
	return refuse("several rows have the unique_key %s, so it is not known which is its current version; the table was left as it is",
		strings.Join(values, ", "))
}
