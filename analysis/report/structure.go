package report

import (
	"slices"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/snapshot"
)

// structureCodes are the findings about a project's files, templates and references, rather than about its SQL.
var structureCodes = []diag.Code{
	diag.UnknownRef, diag.UnknownSource, diag.UnknownDoc, diag.PrivateRef, diag.DuplicateName, diag.MissingPackage, diag.Cycle,
	diag.JinjaSyntax, diag.YAMLSyntax, diag.TOMLSyntax, diag.HeaderSyntax, diag.UnreadableFile, diag.BadValue, diag.StaleProperties,
}

// CheckStructure gathers the findings that dbt's parser would have: those, and whatever a template's first pass raised.
func CheckStructure(s *snapshot.Snapshot) *Check {
	found := slices.DeleteFunc(lint.All(s), func(d diag.Diagnostic) bool { return !slices.Contains(structureCodes, d.Code) })
	for node := range s.All() {
		for _, d := range node.Discovery.Diagnostics {
			if d.Severity == diag.Error && d.Code == diag.JinjaError {
				found = append(found, d)
			}
		}
	}
	return newCheck(s, diag.Normalize(found), s.All())
}
