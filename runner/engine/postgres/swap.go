package postgres

// A PostgreSQL view is bound to its table, not to the table's name: it follows a rename and blocks a drop.
// So the old relation is renamed aside ("retired"), its views are defined again over the new one, and it is dropped.
// A view that no longer fits keeps the retired relation, and so its old rows, until it is rebuilt or fits again.

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	"runnel/runner/engine"
)

const retiredTagLength = 6

var retiredSuffix = regexp.MustCompile(fmt.Sprintf(`__runnel_old_[a-z2-7]{%d}$`, retiredTagLength))

func retiredName(s *engine.Session, relation project.Relation) project.Relation {
	return s.Aside(relation, "old_"+strings.ToLower(rand.Text()[:retiredTagLength]))
}

func (server) Publish(ctx context.Context, s *engine.Session, staged, destination project.Relation, _ engine.Layout) error {
	return swap(ctx, s, engine.Table, staged, destination, func() error { return nil })
}

func (server) ReplaceView(ctx context.Context, s *engine.Session, view project.Relation, query string, _ engine.Layout) error {
	staged := s.Aside(view, "view")
	if _, err := s.ExecQuery(ctx, "create view "+s.Name(staged)+" as", query); err != nil {
		return err
	}
	return swap(ctx, s, engine.View, staged, view, func() error { return nil })
}

// swap gives a staged relation the destination's name, lets prepare change it, and hands it the destination's views.
func swap(ctx context.Context, s *engine.Session, kind engine.Kind, staged, destination project.Relation, prepare func() error) error {
	h, err := findHandover(ctx, s, destination, true)
	if err != nil {
		return err
	}
	if _, err := h.retireCurrent(ctx); err != nil {
		return err
	}
	if err := s.Rename(ctx, kind, staged, destination); err != nil {
		return err
	}
	if err := prepare(); err != nil {
		return err
	}
	return h.complete(ctx)
}

// handover moves views from the relations that have had a name to the one that has it now.
type handover struct {
	*engine.Session
	destination project.Relation
	// retired are to be dropped, last first. successors has the relation that takes the place of each, by its name.
	retired    []object
	successors map[string]project.Relation
	views      []dependent
	// misfits say which views had to stay, and why.
	misfits []string
}

// findHandover finds the destination's retired copies, with withCurrent the destination itself, and the views on them.
func findHandover(ctx context.Context, s *engine.Session, destination project.Relation, withCurrent bool) (h *handover, err error) {
	h = &handover{Session: s, destination: destination, successors: map[string]project.Relation{}}
	example := retiredName(s, destination).Identifier
	h.retired, err = findObjects(ctx, s, fmt.Sprintf("n.nspname = %s and (%t and c.relname = %s or starts_with(c.relname, %s))",
		quote(destination.Schema), withCurrent, quote(destination.Identifier), quote(example[:len(example)-retiredTagLength])))
	if len(h.retired) == 0 {
		return h, err
	}
	var ids []string
	for _, old := range h.retired {
		ids = append(ids, old.id)
		if old.Identifier != destination.Identifier {
			h.successors[old.Identifier] = destination
		}
	}
	hasViews, err := takeTurn(ctx, s, strings.Join(ids, ", "))
	if hasViews {
		h.views, err = dependentsOf(ctx, s, strings.Join(ids, ", "))
	}
	return h, err
}

// retireCurrent frees the destination's name, and returns the relation that had it, if any.
func (h *handover) retireCurrent(ctx context.Context) (object, error) {
	at := slices.IndexFunc(h.retired, func(old object) bool { return old.Identifier == h.destination.Identifier })
	if at < 0 {
		return object{}, nil
	}
	current := &h.retired[at]
	current.Relation = retiredName(h.Session, h.destination)
	h.successors[current.Identifier] = h.destination
	return *current, h.Rename(ctx, current.kind, h.destination, current.Relation)
}

// complete moves the views, drops what is retired, and warns of what has to stay.
func (h *handover) complete(ctx context.Context) error {
	if err := h.moveViews(ctx); err != nil {
		return err
	}
	for _, old := range slices.Backward(h.retired) {
		err := attempt(ctx, h.Session, old.drop())
		if err != nil && h.successors[old.Identifier] == h.destination {
			h.Warnf("The old rows of %s stay in %s for what still depends on them: %s",
				h.destination.Identifier, old.Identifier, cmp.Or(strings.Join(h.misfits, "; "), err.Error()))
		}
	}
	return ctx.Err()
}

// moveViews takes each view by itself, so that one which no longer fits holds back only those that read it.
func (h *handover) moveViews(ctx context.Context) error {
	// Both are sets of ids: the relations that are retired, and those whose rows are new.
	replaced, renewed := map[string]bool{}, map[string]bool{}
	for _, old := range h.retired {
		replaced[old.id] = true
	}
	for _, view := range h.views {
		readsOneOf := func(ids map[string]bool) bool {
			return slices.ContainsFunc(view.reads, func(id string) bool { return ids[id] })
		}
		switch {
		case replaced[view.id]:
		case retiredSuffix.MatchString(view.Identifier):
			h.noteRetired(view.object, retiredSuffix.ReplaceAllString(view.Identifier, ""))
			replaced[view.id] = true
		case readsOneOf(replaced):
			recreated, misfit := h.move(ctx, view)
			if misfit != nil {
				h.misfits = append(h.misfits, fmt.Sprintf("the %s %s.%s no longer fits (%v)", view.kind, view.Schema, view.Identifier, misfit))
			}
			replaced[view.id], renewed[view.id] = recreated, misfit == nil
		case readsOneOf(renewed):
			refresh(ctx, h.Session, view)
			renewed[view.id] = true
		}
	}
	return ctx.Err()
}

func (h *handover) noteRetired(old object, successorName string) {
	successor := old.Relation
	successor.Identifier = successorName
	h.retired, h.successors[old.Identifier] = append(h.retired, old), successor
}

// move defines a view again in place if it can. A materialized view, or one with a column whose type changed,
// it retires and creates again with all that it had.
func (h *handover) move(ctx context.Context, view dependent) (recreated bool, err error) {
	definition := view.name() + h.inNewNames(view.definition)
	if view.kind == engine.View && attempt(ctx, h.Session, "create or replace view "+definition) == nil {
		return false, nil
	}
	had, err := server{}.Belongings(ctx, h.Session, view.Relation)
	if err != nil {
		return false, err
	}
	if !view.populated {
		definition += " with no data"
	}
	old := view.object
	old.Identifier = retiredName(h.Session, view.Relation).Identifier
	statements := []string{
		fmt.Sprintf("alter %s %s rename to %s", view.kind, view.name(), quoteName(old.Identifier)),
		fmt.Sprintf("create %s %s", view.kind, definition),
	}
	for _, item := range had.Items {
		statements = append(statements, h.inNewNames(item.Restore))
	}
	if err := attempt(ctx, h.Session, statements...); err != nil {
		return false, err
	}
	h.noteRetired(old, view.Identifier)
	return true, nil
}

// inNewNames puts its successor in the place of each retired relation that SQL of the catalog names.
func (h *handover) inNewNames(sql string) string {
	var renamed strings.Builder
	copied, afterDot := 0, false
	for token := range syntax.Lex(sql, h.Dialect.Grammar) {
		name, isName := engine.NameOf(token, sql)
		if successor, isRetired := h.successors[name]; isName && isRetired {
			renamed.WriteString(sql[copied:token.Span.Start])
			if !afterDot {
				renamed.WriteString(quoteName(successor.Schema) + ".")
			}
			renamed.WriteString(quoteName(successor.Identifier))
			copied = int(token.Span.End)
		}
		afterDot = token.Span.In(sql) == "."
	}
	return renamed.String() + sql[copied:]
}

// dropRetired drops our retired relations that no view reads any more. One that can't be dropped stays for next time.
func dropRetired(ctx context.Context, s *engine.Session) error {
	retired, err := findObjects(ctx, s, "c.relname ~ "+quote(retiredSuffix.String())+" and c.relowner = to_regrole(quote_ident(current_user))")
	for _, old := range slices.Backward(retired) {
		_, _ = s.Exec(ctx, "set local lock_timeout = 100; "+old.drop())
	}
	return err
}
