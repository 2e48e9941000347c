// Package ide holds the editor's features. They read one snapshot, count bytes, and know nothing of the protocol.
//
// SQL, Jinja and YAML are each reduced to Occurrences of Symbols. Hover, definition, references, rename, highlights
// and semantic tokens work on those alone, so they behave alike in all three.
package ide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// View answers one request. It remembers the files that it parses again, so it is for one goroutine.
type View struct {
	*snapshot.Snapshot
	ctx     context.Context
	dialect *dialect.Dialect
	bound   map[*snapshot.Node][]*query
	yaml    map[*snapshot.File]*yamldoc.Node
	// withEntryKeys keeps the answers of hasEntryKeys.
	withEntryKeys map[string]bool
}

// NewView makes a view. Work that spans many files stops early when ctx ends, and its result is then incomplete.
func NewView(ctx context.Context, s *snapshot.Snapshot) *View {
	return &View{s, ctx, s.Dialect(), map[*snapshot.Node][]*query{}, map[*snapshot.File]*yamldoc.Node{}, map[string]bool{}}
}

// Kind is what a Symbol, an outline's entry or a completion names.
type Kind uint8

// The kinds of thing. Those from FunctionKind on are never symbols.
const (
	NodeKind Kind = iota + 1
	// GroupKind is a source that holds tables, or a package.
	GroupKind
	ColumnKind
	CTEKind
	// AliasKind is the alias of a table.
	AliasKind
	MacroKind
	VarKind
	DocKind
	// LocalKind is a Jinja variable, or the parameter of a macro or a lambda.
	LocalKind
	FunctionKind
	KeywordKind
	// KeyKind and ValueKind are settings.
	KeyKind
	ValueKind
)

// Symbol is something with a name. Within a snapshot, two are equal exactly when they are the same thing.
type Symbol struct {
	Kind Kind
	// Node is the node itself, or the one that has the column. A column that never leaves its query has none.
	Node project.ID
	// Name is in lower case for a column.
	Name string
	// At is the definition of what is known in one file only.
	At    text.Location
	macro *render.Macro
	doc   *project.Doc
}

// NodeSymbol is the symbol of a model, a source table or any other node.
func NodeSymbol(node *snapshot.Node) Symbol {
	return Symbol{Kind: NodeKind, Node: node.ID, Name: node.Name}
}

// ColumnSymbol is the symbol of a node's column, or of a cube's member.
func ColumnSymbol(node project.ID, name string) Symbol {
	return Symbol{Kind: ColumnKind, Node: node, Name: strings.ToLower(name)}
}

func macroSymbol(macro *render.Macro) Symbol {
	return Symbol{Kind: MacroKind, Name: macroName(macro), At: macro.Location, macro: macro}
}

func docSymbol(doc *project.Doc) Symbol {
	return Symbol{Kind: DocKind, Name: doc.Name, At: doc.Location, doc: doc}
}

// Role is what an Occurrence does with its Symbol.
type Role uint8

const (
	// Defines gives the symbol its name.
	Defines Role = iota
	// Describes is an entry in YAML, or in a header, about a symbol that is defined elsewhere.
	Describes
	// Uses reads the symbol.
	Uses
)

// Occurrence is one place where a symbol is named.
type Occurrence struct {
	Symbol Symbol
	// Location is the name, without quotes.
	text.Location
	Role Role
	// Computed says that the name isn't written here: Location is the call or expression that produces it.
	Computed bool
	// Reach is where else a cursor means this occurrence, such as the whole of ref('x'). It may be empty.
	Reach text.Span
	// quoted says that the name's letter case counts.
	quoted bool
	// spellsTable says that a node is named as the warehouse knows its table, which an alias keeps as it is.
	spellsTable bool
	// alsoFolder says that the same word means a folder of that name too.
	alsoFolder bool
	// query and inSQL are set for a name in SQL.
	query *query
	inSQL bind.Occurrence
}

func (o Occurrence) covers(at text.Location) bool {
	return o.File == at.File && o.Span.Contains(at.Span)
}

func compareLocations(a, b text.Location) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
}

// Edit replaces a span of a file.
type Edit struct {
	text.Location
	NewText string
}

func insertion(file string, offset int, newText string) Edit {
	return Edit{text.Location{File: file, Span: text.SpanOf(offset, offset)}, newText}
}

// Change is a set of changes to the project's files: files are created, then edited, then moved.
type Change struct {
	Create []string
	// Edits do not overlap.
	Edits []Edit
	Moves []Move
	// Notes tell the user what was done that they may not expect.
	Notes []string
}

func (c *Change) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// distinctEdits puts edits in order, and drops repeats.
func distinctEdits(edits []Edit) []Edit {
	slices.SortStableFunc(edits, func(a, b Edit) int { return compareLocations(a.Location, b.Location) })
	return slices.Compact(edits)
}

// Move gives a file a new path.
type Move struct{ From, To string }

// content is a file's text. Of a seed that is not open it is only the start.
func (v *View) content(path string) string {
	if file := v.File(path); file != nil {
		return file.Lines().Content()
	}
	return ""
}

// written is the text at a location, or "" if the snapshot doesn't hold it.
func (v *View) written(at text.Location) string {
	if content := v.content(at.File); int(at.Span.End) <= len(content) {
		return at.Span.In(content)
	}
	return ""
}

// packageOf is the package whose names a file sees.
func (v *View) packageOf(file *snapshot.File) *project.Package {
	return cmp.Or(file.Package, v.Project.Root())
}
