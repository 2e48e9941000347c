// Package layouts lists the ways to lay out a project that Runnel reads.
package layouts

import (
	"runnel/analysis/project"
	"runnel/analysis/reader/dbt"
	"runnel/analysis/reader/olytix"
	"runnel/analysis/reader/sqlbuild"
)

// All is in order of precedence, for a folder that has the markers of several.
var All = []project.Layout{
	withSections(withSemantics(dbt.Standard).Layout()),
	withSections(sqlbuild.Layout),
	withSections(withSemantics(olytix.Flavor).Layout()),
}
