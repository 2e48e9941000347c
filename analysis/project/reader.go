package project

import (
	"io"

	"runnel/analysis/diag"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// Files is how a reader sees the project: unsaved buffers over the disk, or a git revision.
// Paths use slashes and are relative to the root, which they may leave by ".."; profiles may be absolute.
type Files interface {
	// Read returns a file's decoded text. A missing file gives an error that is fs.ErrNotExist.
	Read(path string) (string, error)
	// Open streams a file's bytes, for seeds.
	Open(path string) (io.ReadCloser, error)
	// Folders lists the names of the folders in a folder, and of links to folders, sorted.
	Folders(dir string) []string
	// Resolve follows links, and reports whether the path exists.
	Resolve(path string) (string, bool)
}

// Layout is one way to lay a project out in files.
type Layout struct {
	// Marker is the name of the file that makes a folder a project.
	Marker string
	// Open reads the settings. It always gives a reader: what is wrong comes back in Reader.Settings.
	// Every path that it asks Files about is watched, and a change there opens the project again.
	Open func(files Files, options Options) Reader
	// PackageFolders lists the folders that packages may be installed in, without opening the project. It may be nil.
	PackageFolders func(files Files) []string
}

// Reader turns the files of one layout into resources. Its methods are pure, and are called from many goroutines.
type Reader interface {
	Project() *Project
	// Settings has an entry for each settings file with diagnostics or resources (run hooks) of its own.
	Settings() []*File
	// Folders are the folders under which Role may claim files. They may be missing, and may overlap.
	Folders() []string
	// Role says what a path is, from its name alone.
	Role(path string) (Role, *Package)
	// Read parses one file whose role is Declarations or SeedData; a seed's content is "".
	Read(path, content string) *File
	// Complete returns a resource that Read declared with its patch, which may be nil, and its folder's config.
	Complete(declared *Resource, patch *Patch) *Resource
}

// Role is what a file is to its project.
type Role uint8

const (
	// Unrelated files are never read.
	Unrelated Role = iota
	// Declarations are models, YAML, docs and whatever else Reader.Read parses.
	Declarations
	// Macros are Jinja files of macros, generic tests and materializations.
	Macros
	// SeedData is streamed rather than held in memory.
	SeedData
)

// File is what one file declares.
type File struct {
	Path string
	// Section is set for YAML that is Runnel's own, to the kind of resource that its folder is for. No model rests on it.
	Section     Kind
	Resources   []*Resource
	Patches     []*Patch
	Docs        []*Doc
	Diagnostics []diag.Diagnostic
	// Macros is Jinja that a reader wrote for declarations in another language, such as SQLBuild's constants.
	Macros text.Excerpt
	// Functions are the SQL functions that the file declares. Those that its SQL creates are found by CreatedFunctions.
	Functions []Function
	// MacroEntries describe macros by name. Their Columns are the macro's arguments.
	MacroEntries map[string]*Properties
	// EnabledReadsTarget and ReadsInvocation are as in Project, for this file's entries.
	EnabledReadsTarget, ReadsInvocation bool
	// Schema says which keys a YAML file may have.
	Schema *yamldoc.Schema
	// Fixture is the name under which unit tests use this CSV or SQL file's content.
	Fixture string
	// HasTimeSpine says that an entry marks a model as the calendar of the semantic layer.
	HasTimeSpine bool
}

// Patch is an entry in one file that describes a resource which another file declares.
type Patch struct {
	// Kind is the namespace of the resource.
	Kind    Kind
	Package *Package
	// Names are the lookup names, as declared, that it may apply to: the first that exists.
	// One version of a model lists the names of the files that could hold it.
	// A patch of Kind Source names a group instead, and applies to each of its tables.
	Names []string
	// Properties locate the entry.
	Properties *Properties
	// Detail is whatever else the reader wants back in Complete.
	Detail any
}

// Doc is a docs block.
type Doc struct {
	Package *Package
	Name    string
	// Location is the name in the block's tag.
	Location text.Location
	Text     string
	// Path is the file's path from its resource folder.
	Path string
}
