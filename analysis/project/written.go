package project

import "runnel/analysis/data"

// Written is what files say of a resource, in the form in which they say it. Only dbt's manifest and `graph` need it.
type Written struct {
	// Path is the file's path from its resource folder.
	Path string
	// Folder is what the package's project file sets for the resource, with its templates not rendered.
	// RootFolder is the same from the root's project file, for a resource of another package.
	Folder, RootFolder data.Map
	// Config is that of the resource's YAML entries, not merged: a later key follows an earlier one of the same name.
	Config data.Map
	// Calls are the arguments of a Python model's calls of dbt.config().
	Calls []data.Map
	// Entry has other keys of the YAML entry. A "description" in it, at any depth, is a Description.
	Entry data.Map
}
