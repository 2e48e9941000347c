package incremental

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/text"
	"runnel/analysis/yamlcut"
)

// A keystroke in YAML moves every entry below it, so the whole file must be read again before anything is asked of it.
// Its diagnostics need not wait for that. While the user types, the changed entries are compiled as a small file of their
// own, and the findings of the others are carried over from the last whole reading. No request sees such a draft.

// largeYAML is the size from which that pays.
const largeYAML = 8 << 10

// wholeReading is a large open YAML file as it was last compiled and shown.
type wholeReading struct {
	file       *snapshot.File
	outline    *yamlcut.Outline
	hasAnchors bool
	findings   []diag.Diagnostic
}

// typedEntries are declared in the place of some entries of a whole reading.
type typedEntries struct {
	in              *wholeReading
	replaced, typed *snapshot.File
}

var anchor = regexp.MustCompile(`^&[\w-]+\s`)

// keepReadings prepares for typing in those of some files that are large open YAML. They must be up to date.
func (c *compiler) keepReadings(paths []string) {
	for _, path := range paths {
		file := c.draft.File(path)
		isLarge := file != nil && file.Open && len(file.Content) >= largeYAML && setup.IsYAML(path)
		if !isLarge || file.Role != project.Declarations || file.Declared.Section != "" || c.settings.wasRead(path) {
			delete(c.readings, path)
			continue
		}
		if kept := c.readings[path]; kept == nil || kept.file != file {
			c.readings[path] = &wholeReading{file: file, outline: yamlcut.NewOutline(path, file.Content), hasAnchors: hasAnchors(file.Content)}
		}
		c.readings[path].findings = lint.File(&c.draft.Snapshot, path)
	}
}

func hasAnchors(content string) bool {
	for at := strings.IndexByte(content, '&'); at >= 0; at = strings.IndexByte(content, '&') {
		if anchor.MatchString(content[at:]) {
			return true
		}
		content = content[at+1:]
	}
	return false
}

// typeInEntries gives the draft the diagnostics of a file's new text, from only the entries that changed.
// It reports false if the file must be read whole.
func (c *compiler) typeInEntries(ctx context.Context, path string, edited buffer) bool {
	started := time.Now()
	c.restoreEntries()
	whole := c.readings[path]
	if whole == nil || whole.file != c.draft.File(path) || edited.content == whole.file.Content || len(edited.content) > text.MaxFileSize {
		return false
	}
	cut, found := whole.outline.Cut(edited.content)
	if !found || cut.New.Len() > len(edited.content)/2 || text.Validate(cut.Text) != nil {
		return false
	}
	entries := &typedEntries{in: whole, replaced: declaredWithin(whole.file, cut.Old), typed: standIn(whole.file, buffer{cut.Text, edited.version})}
	c.parse(entries.typed, nil)
	c.record("parsing", started, 1)
	mayLackAnchor := whole.hasAnchors && strings.Contains(cut.Text, "*") && slices.ContainsFunc(entries.typed.Declared.Diagnostics, isSyntaxError)
	// Namesakes in one file are numbered in its order, which the entries alone can't tell.
	hasNamesake := func(id project.ID) bool {
		return c.resources[id] != nil && !slices.Contains(entries.replaced.Nodes, id)
	}
	if mayLackAnchor || slices.ContainsFunc(entries.typed.Nodes, hasNamesake) {
		return false
	}
	c.typing = entries
	c.draft.StandIn(entries.typed)
	c.redeclare(entries.replaced, entries.typed)
	c.complete()
	c.link()
	c.settleFiles(ctx, set[string]{path: true})

	shown := standIn(whole.file, edited)
	shown.Declared = &project.File{Path: path, Diagnostics: append(whole.carriedOver(cut), whole.placed(cut, lint.File(&c.draft.Snapshot, path))...)}
	if len(shown.Declared.Diagnostics) > 0 {
		shown.TakeLinesFrom(whole.file)
	}
	c.draft.StandIn(shown)
	return true
}

// restoreEntries takes back what typeInEntries declared, and returns the path of the file that is still to be read.
func (c *compiler) restoreEntries() (path string, wasTyping bool) {
	entries := c.typing
	if entries == nil {
		return "", false
	}
	c.typing = nil
	for _, patch := range entries.typed.Declared.Patches {
		c.draft.ClearPatched(patch)
	}
	c.redeclare(entries.typed, entries.replaced)
	c.draft.StandIn(entries.in.file)
	return entries.in.file.Path, true
}

func isSyntaxError(d diag.Diagnostic) bool { return d.Code == diag.YAMLSyntax }

// standIn is a file with another text, which declares nothing yet.
func standIn(file *snapshot.File, with buffer) *snapshot.File {
	return &snapshot.File{Path: file.Path, Content: with.content, Open: true, Version: with.version, Package: file.Package, Role: file.Role}
}

// declaredWithin is what one stretch of a file declares.
func declaredWithin(file *snapshot.File, span text.Span) *snapshot.File {
	part := &snapshot.File{Declared: &project.File{}}
	for i, resource := range file.Declared.Resources {
		if span.Contains(resource.Location.Span) {
			part.Declared.Resources, part.Nodes = append(part.Declared.Resources, resource), append(part.Nodes, file.Nodes[i])
		}
	}
	for _, patch := range file.Declared.Patches {
		if span.Contains(patch.Properties.Location.Span) {
			part.Declared.Patches = append(part.Declared.Patches, patch)
		}
	}
	return part
}

// carriedOver gives the findings that do not touch the changed entries, at their new places.
func (w *wholeReading) carriedOver(cut yamlcut.Cut) (kept []diag.Diagnostic) {
	for _, d := range w.findings {
		if moved, isOutside := d.Moved(cut.Follow); isOutside {
			kept = append(kept, moved)
		}
	}
	return kept
}

// placed gives the findings of the changed entries at their places in the file.
func (w *wholeReading) placed(cut yamlcut.Cut, found []diag.Diagnostic) (kept []diag.Diagnostic) {
	for _, d := range found {
		// A key that the file uses often is its author's own, and gets one hint in place of a warning at each use.
		isOwnKey := func(other diag.Diagnostic) bool { return other.Severity == diag.Hint && other.Message == d.Message }
		if d.Code == diag.UnknownKey && slices.ContainsFunc(w.findings, isOwnKey) {
			continue
		}
		// A note may point at another entry, whose place is not known until the file is read whole.
		d.Related = slices.DeleteFunc(slices.Clone(d.Related), func(note diag.Note) bool { return note.File == d.File })
		d, _ = d.Moved(func(span text.Span) (text.Span, bool) { return cut.Locate(span).Span, true })
		if cut.New.Contains(d.Span) || isSyntaxError(d) {
			kept = append(kept, d)
		}
	}
	return kept
}
