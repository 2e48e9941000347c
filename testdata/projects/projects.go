// Package projects embeds the sample project that `runnel init` writes.
package projects

import "embed"

// Library holds the sample under the folder "library". The patterns leave out what building it writes.
//
//go:embed library/*.yml library/*.md library/*/*.yml library/data library/macros library/models library/seeds library/tests
var Library embed.FS
