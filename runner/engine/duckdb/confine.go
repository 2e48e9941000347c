package duckdb

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// confinement keeps queries to Options.OnlyFiles. DuckDB lets nothing undo it while the instance runs.
func (p *profile) confinement() []string {
	if p.options.OnlyFiles == nil || !p.connection.Map("config_options").Bool("enable_external_access", true) {
		return nil // The profile has settled what may be read.
	}
	var files, folders []string
	for _, written := range p.options.OnlyFiles {
		if remote.MatchString(written) {
			if fixed, _, isPattern := strings.Cut(written, "*"); isPattern {
				folders = append(folders, quote(fixed[:strings.LastIndexByte(fixed, '/')+1]))
			}
			files = append(files, quote(written))
			continue
		}
		// A local pattern allows what it matches, and not its folder, which may be the project's own.
		matches, _ := doublestar.FilepathGlob(p.options.Resolve(written))
		for _, file := range append(matches, written, p.options.Resolve(written)) {
			files = append(files, quote(file))
		}
	}
	return []string{
		"set allowed_paths = [" + strings.Join(files, ", ") + "]", "set allowed_directories = [" + strings.Join(folders, ", ") + "]",
		"set enable_external_access = false",
	}
}
