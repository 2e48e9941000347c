package project

import (
	"cmp"
	"slices"

	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/dialects"
)

// Sign is something in a project that points to the adapter it is written for.
type Sign struct {
	Strength SignStrength
	// Adapter is a profile's type.
	Adapter string
	// Because completes "The dialect was inferred because ...".
	Because string
	// Veto marks a sign that is too weak to choose a dialect, but speaks against choosing another.
	Veto bool
}

// SignStrength orders signs, from the most telling.
type SignStrength uint8

// The strengths of a sign.
const (
	SampleProfile SignStrength = iota
	// ToolSetting is the adapter among the project's requirements, or a SQL linter's dialect.
	ToolSetting
	// EngineFeature is a config key, a macro or a package that is of use with one engine.
	EngineFeature
)

// Inference is the likely dialect of a project that has no profile. It is a guess, so it serves analysis alone:
// what only it finds is a warning, and neither templates nor builds see it.
type Inference struct {
	// Dialect is dialects.Any for an adapter that Runnel has no dialect for.
	Dialect *dialect.Dialect
	Sign
}

// Infer follows the strongest signs. If they disagree the project suits several engines, and the result is nil.
func Infer(signs []Sign) *Inference {
	choosing := slices.DeleteFunc(slices.Clone(signs), func(sign Sign) bool { return sign.Veto })
	if len(choosing) == 0 {
		return nil
	}
	best := slices.MinFunc(choosing, func(a, b Sign) int {
		return cmp.Or(cmp.Compare(a.Strength, b.Strength), cmp.Compare(a.Because, b.Because))
	})
	chosen, _ := dialects.ByName(best.Adapter)
	for _, sign := range signs {
		if other, _ := dialects.ByName(sign.Adapter); sign.Strength == best.Strength && other != chosen {
			return nil
		}
	}
	return &Inference{chosen, best}
}

// String says which dialect was chosen, and why.
func (i *Inference) String() string {
	if i.Dialect.IsUnion() {
		return i.Adapter + ", for which Runnel has no dialect, because " + i.Because
	}
	return i.Dialect.Title + ", because " + i.Because
}
