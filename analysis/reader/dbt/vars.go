package dbt

import (
	"runnel/analysis/data"
	"runnel/analysis/diag"
	"runnel/analysis/reader/setup"
	"runnel/analysis/yamldoc"
)

const varsFile = "vars.yml"

var varsSchema = yamldoc.Object(
	yamldoc.Optional("vars", yamldoc.AnyMapping, "Values for var(), for all packages or under one's name."),
).Opened()

// readVarsFile gives the vars of vars.yml. As in dbt, the project file may then have none.
func (r *reader) readVarsFile(projectFile *yamldoc.Node) data.Map {
	vars := r.YAML(varsFile, varsSchema).Get("vars").Map()
	if len(vars) > 0 && len(projectFile.Get("vars").Map()) > 0 {
		r.Report(diag.Errorf(diag.BadValue, projectFile.Key("vars").Location(), "Vars are set both here and in %s", varsFile).
			WithHelp("Keep them in one of the two files."))
	}
	return vars
}

// varsOf applies dbt's scoping: the root project beats the package, and in each a package's own section beats the rest.
func (r *reader) varsOf(pkg *pack) data.Map {
	own, root := pkg.file.Get("vars").Map(), setup.Overlay(r.root.file.Get("vars").Map(), r.sharedVars)
	return setup.Overlay(own, own.Map(pkg.Name), root, root.Map(pkg.Name), r.Project().Options.Vars)
}
