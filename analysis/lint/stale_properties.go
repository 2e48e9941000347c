package lint

import (
	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

func init() { register(rule{File: checkEntries}) }

func checkEntries(s *snapshot.Snapshot, file *snapshot.File) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, patch := range file.Declared.Patches {
		if !file.Unreadable && s.Patched(patch) == nil {
			found = append(found, checkStrayPatch(s, patch)...)
		}
	}
	return found
}

// checkStrayPatch reports an entry that describes nothing, or something that another entry describes.
func checkStrayPatch(s *snapshot.Snapshot, patch *project.Patch) []diag.Diagnostic {
	at, name := patch.Properties.Location, patch.Names[0]
	for _, candidate := range patch.Names {
		namesakes := s.Named(patch.Kind, candidate)
		for _, node := range namesakes {
			if first := node.Properties.Location; node.Enabled && node.Package == patch.Package && first.File != "" && first != at {
				d := diag.Errorf(diag.DuplicateName, at, "The %s '%s' is already described in %s",
					kindWord(node.Kind), candidate, first.File)
				d.Related = []diag.Note{{Location: first, Message: "first described here"}}
				return []diag.Diagnostic{d.WithHelp("Keep one of the two entries.")}
			}
		}
		if len(namesakes) > 0 {
			return nil
		}
	}
	d := diag.Warningf(diag.StaleProperties, at, "This entry describes '%s', which the project does not have", name)
	if len(patch.Names) == 1 && patch.Kind != project.Source {
		d = d.Suggest(name, at.Span, s.Names(patch.Kind))
	}
	if len(s.Project.MissingPackages) > 0 && len(d.Fixes) == 0 {
		return nil
	}
	return []diag.Diagnostic{d}
}
