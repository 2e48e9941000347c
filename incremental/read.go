package incremental

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"time"

	"golang.org/x/text/transform"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// read brings files into the draft, then discovers and links what they declare.
func (c *compiler) read(from files, changed set[string]) {
	started := time.Now()
	c.draft.Files = from
	paths := sorted(changed)
	macros := map[string]macroChange{}
	functions := map[string][]project.Function{}
	read := inParallel(context.Background(), paths, c.readFile)
	if c.opening {
		c.makeRoomFor(read)
	}
	for i, file := range read {
		old := c.draft.File(paths[i])
		if old == nil && file == nil {
			continue
		}
		c.touched[paths[i]] = true
		c.draft.SetFile(paths[i], file)
		before, after := orEmpty(old), orEmpty(file)
		if len(before.Functions)+len(after.Functions) > 0 {
			functions[paths[i]] = after.Functions
		}
		if before.Macros != after.Macros {
			macros[paths[i]] = macroChange{before.Macros, after.Macros}
		}
		if before.Declared != after.Declared {
			c.redeclare(before, after)
			c.changeDocs(before.Declared.Docs, after.Declared.Docs)
		}
	}
	c.changeMacros(macros)
	c.changeFunctions(functions)
	c.record("parsing", started, len(paths))
	c.complete()
	c.link()
}

// makeRoomFor spares the largest sets from growing step by step.
func (c *compiler) makeRoomFor(files []*snapshot.File) {
	nodes := 0
	for _, file := range files {
		nodes += len(orEmpty(file).Nodes)
	}
	c.resources, c.toComplete, c.toLink = make(map[project.ID]*project.Resource, nodes), make(set[project.ID], nodes), make(set[project.ID], nodes)
}

var (
	nothingDeclared = &project.File{}
	noFile          = &snapshot.File{Declared: nothingDeclared}
)

func orEmpty(file *snapshot.File) *snapshot.File {
	if file == nil {
		return noFile
	}
	return file
}

// readFile returns nil for a path that is gone or is nothing to the project.
func (c *compiler) readFile(path string) *snapshot.File {
	edited, isOpen := c.files.buffers[path]
	file := &snapshot.File{Path: path, Content: edited.content, Open: isOpen, Version: edited.version, Declared: nothingDeclared}
	file.Role, file.Package = c.reader.Role(path)
	var err error
	switch settings := c.settingsFiles[path]; {
	case settings != nil:
		file.Content, _ = c.files.Read(path)
		c.declare(file, settings)
		return file
	case file.Role == project.SeedData:
		err = c.openSeed(file)
	case file.Role != project.Unrelated:
		var content string
		if content, err = c.files.Read(path); err == nil {
			file.Content = content
		}
	case isOpen && c.settings.wasRead(path):
		return file
	case c.folders[path]:
		if _, err = c.files.store.list(path); err == nil {
			return nil
		}
	default:
		return nil
	}
	if isAbsent(err) {
		return nil
	}
	c.parse(file, err)
	return file
}

func (c *compiler) parse(file *snapshot.File, readError error) {
	old := orEmpty(c.draft.File(file.Path))
	if readError == nil && file.Role != project.SeedData && file.Content != "" && file.Content == old.Content {
		file.Declared, file.Macros, file.Nodes, file.Functions = old.Declared, old.Macros, old.Nodes, old.Functions
		return
	}
	declared := guarded(text.Location{File: file.Path}, func() *project.File {
		if readError != nil {
			return c.unreadable(file, readError)
		}
		switch file.Role {
		case project.Macros:
			file.Macros = render.ParseMacros(file.Package, file.Path, file.Content)
			return nothingDeclared
		case project.SeedData:
			return c.reader.Read(file.Path, "")
		}
		return c.reader.Read(file.Path, file.Content)
	}, func(found []diag.Diagnostic) *project.File { return &project.File{Diagnostics: found} })
	c.declare(file, declared)
}

func (c *compiler) declare(file *snapshot.File, declared *project.File) {
	file.Declared, file.Nodes = declared, idsOf(file.Path, declared)
	file.Functions = slices.Concat(declared.Functions, project.CreatedFunctions(file.Path, file.Content))
	if file.Macros == nil {
		file.Macros = render.ParseRewritten(cmp.Or(file.Package, c.draft.Project.Root()), declared.Macros)
	}
}

// unreadable still declares the model or seed that the file's name promises, so that references to it stay quiet.
func (c *compiler) unreadable(file *snapshot.File, cause error) *project.File {
	declared := &project.File{Path: file.Path}
	if file.Role == project.Declarations || file.Role == project.SeedData {
		promised := c.reader.Read(file.Path, "")
		declared.Resources, declared.Section = promised.Resources, promised.Section
	}
	code := diag.UnreadableFile
	if errors.Is(cause, errTooLarge) {
		code = diag.LimitExceeded
	}
	if withPath, hasPath := errors.AsType[*fs.PathError](cause); hasPath {
		cause = withPath.Err
	}
	file.Unreadable = true
	declared.Diagnostics = []diag.Diagnostic{diag.Errorf(code, text.Location{File: file.Path}, "Can't read %s: %v", file.Path, cause)}
	return declared
}

func (c *compiler) openSeed(file *snapshot.File) error {
	from, path := c.files, file.Path
	file.Head = func() string {
		content, err := from.Open(path)
		if err != nil {
			return ""
		}
		defer content.Close()
		head, _ := io.ReadAll(io.LimitReader(transform.NewReader(content, text.Decoder()), text.MaxFileSize))
		return string(head)
	}
	content, err := from.Open(path)
	if err != nil {
		return err
	}
	return content.Close()
}

// idsOf names a file's resources without their positions, so that an edit above one leaves its id alone.
func idsOf(path string, declared *project.File) []project.ID {
	ids := make([]project.ID, len(declared.Resources))
	seen := map[project.ID]int{}
	for i, resource := range declared.Resources {
		id := project.ID(path + "#" + string(resource.Kind) + "." + resource.LookupName())
		if seen[id]++; seen[id] > 1 {
			id += project.ID("#" + strconv.Itoa(seen[id]))
		}
		ids[i] = id
	}
	return ids
}
