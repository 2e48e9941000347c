package render

import (
	"context"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/text"
)

// Declarations that the renderer replaces.
type (
	Macros struct{}
	Macro  struct {
		Name, Source string
		Package      *project.Package
		Location     text.Location
	}
	MacroFile struct {
		Macros      []*Macro
		Diagnostics []diag.Diagnostic
	}
)

func ParseMacros(*project.Package, string, string) *MacroFile            { panic("not written") }
func NewMacros(*project.Project, []*MacroFile) *Macros                   { panic("not written") }
func Discover(*project.Project, *Macros, *project.Resource) *Discovery   { panic("not written") }
func Render(context.Context, *project.Project, *Macros, Request) *Output { panic("not written") }
