package modified

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"runnel/analysis/previous"
	"runnel/analysis/project"
)

func sameContract(old, now *previous.Node) bool {
	if now.Kind != project.Model || !old.Contract.Enforced && !now.Contract.Enforced {
		return true
	}
	sameColumn := func(a, b previous.Column) bool { return a.Type == b.Type && same(a.Constraints, b.Constraints) }
	sameConstraints := !hasConstraints(old) && !hasConstraints(now) ||
		old.Config.Materialized == now.Config.Materialized && same(old.Constraints, now.Constraints)
	return old.Contract.Enforced == now.Contract.Enforced && maps.EqualFunc(old.Columns, now.Columns, sameColumn) && sameConstraints
}

// hasConstraints reports whether a model is built in a way that can enforce them.
func hasConstraints(model *previous.Node) bool {
	how := project.Materialization(model.Config.Materialized)
	return how == project.AsTable || how == project.AsIncremental
}

// Breach is a change that breaks what an enforced contract promised.
type Breach struct {
	Message string
	// Versioned says that the model has versions, so that the change belongs in a new one. dbt then refuses it.
	Versioned bool
}

// Breaches lists those of every model, in order. A model may go once its deprecation date has passed.
func (c *Comparison) Breaches(today time.Time) (found []Breach) {
	for _, id := range slices.Sorted(maps.Keys(c.Old.Nodes)) {
		old, now := c.Old.Nodes[id], c.New.Nodes[id]
		if old.Kind != project.Model || !old.Contract.Enforced {
			continue
		}
		broken := []string{"the model is gone or disabled"}
		if now != nil {
			broken = brokenPromises(old, now)
		} else if until, err := time.Parse(time.RFC3339, old.DeprecationDate); err == nil && until.Before(today) {
			continue
		}
		if len(broken) > 0 {
			found = append(found, Breach{fmt.Sprintf("the contract of %s is broken: %s", id, strings.Join(broken, "; ")), old.Version != nil})
		}
	}
	return found
}

func brokenPromises(old, now *previous.Node) (broken []string) {
	if !now.Contract.Enforced {
		broken = append(broken, "it is no longer enforced")
	}
	lost := lostConstraints(old.Constraints, now.Constraints)
	hadAny := len(old.Constraints) > 0
	for _, name := range slices.Sorted(maps.Keys(old.Columns)) {
		was := old.Columns[name]
		hadAny = hadAny || len(was.Constraints) > 0
		column, kept := now.Columns[name]
		switch {
		case !kept:
			broken = append(broken, "the column "+name+" is gone")
		case withoutSize(was.Type) != withoutSize(column.Type):
			broken = append(broken, fmt.Sprintf("the column %s was %s, and is %s", name, was.Type, column.Type))
		}
		if kept {
			lost = append(lost, lostConstraints(was.Constraints, column.Constraints)...)
		}
	}
	if hasConstraints(old) && len(lost) > 0 {
		broken = append(broken, "constraints are gone ("+strings.Join(lost, ", ")+")")
	}
	if hasConstraints(old) && !hasConstraints(now) && hadAny {
		broken = append(broken, "a "+now.Config.Materialized+" enforces no constraints")
	}
	return broken
}

func withoutSize(typeName string) string {
	name, _, _ := strings.Cut(typeName, "(")
	return strings.ToLower(strings.TrimSpace(name))
}

func lostConstraints(old, now []previous.Fields) (kinds []string) {
	for _, constraint := range old {
		if !slices.ContainsFunc(now, func(kept previous.Fields) bool { return same(constraint, kept) }) {
			kinds = append(kinds, fmt.Sprint(constraint["type"]))
		}
	}
	return kinds
}
