package ide

import (
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/types"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// MaxCompletions bounds one list, and MaxNameCompletions one of nodes or docs blocks, which come with descriptions.
// The editor asks again as the user types on.
const (
	MaxCompletions     = 200
	MaxNameCompletions = 100
)

// Completion is something that may be written at a cursor.
type Completion struct {
	Label string
	Kind  Kind
	// Detail is a type or a signature, and Documentation is Markdown.
	Detail, Documentation string
	// Insert is what to write, if not Label.
	Insert string
	// Arguments, unless nil, follow in brackets, for the user to fill in.
	Arguments []string
	// Quote, if set, says that the arguments are names, which start as empty strings and have completions of their own.
	Quote string

	// typ is the type of the value that it stands for, if that is known.
	typ types.Type
}

// Completions are what may replace a span, best first.
type Completions struct {
	Span       text.Span
	Items      []Completion
	Incomplete bool
}

// Complete lists what may be written at a cursor.
func (v *View) Complete(path string, offset int) Completions {
	file := v.File(path)
	if file == nil {
		return Completions{}
	}
	c := &completer{cursor: v.cursorAt(file, offset), limit: MaxCompletions}
	c.pattern = c.typed()
	switch {
	case c.place == inComment, c.completeName():
	case strings.HasSuffix(c.content(path)[:c.word.Start], "@@"):
		c.offerVars()
	case c.place == inJinjaTag, c.place == inJinjaString:
		c.completeJinja()
	case c.inSQL():
		c.completeSQL()
	case setup.IsYAML(path):
		c.completeYAML()
	case c.inHeader():
		c.completeHeader()
	}
	c.rankByType()
	items := slices.Concat(c.byMatch[:]...)
	return Completions{text.SpanOf(int(c.word.Start), offset), items[:min(len(items), c.limit)], c.dropped || len(items) > c.limit}
}

type completer struct {
	*cursor
	pattern string
	limit   int
	// byMatch has the items that start with the pattern, those that hold it, and those that hold its letters in order.
	byMatch [3][]Completion
	dropped bool
	// expects, unless nil, says whether a value of some type suits the place.
	expects func(types.Type) bool
}

// match says how well a name fits what was typed, from 0 for the best, or is -1.
func match(pattern, name string) int {
	found := 0
	for i := 0; i < len(name) && found < len(pattern); i++ {
		if lowerASCII(name[i]) == lowerASCII(pattern[found]) {
			found++
		}
	}
	if found < len(pattern) {
		return -1
	}
	if at := strings.Index(strings.ToLower(name), strings.ToLower(pattern)); at >= 0 {
		return min(at, 1)
	}
	return 2
}

func lowerASCII(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// full reports whether nothing more could enter the list.
func (c *completer) full() bool { return len(c.byMatch[0]) > c.limit }

// offer adds an item if it fits what was typed. fill, which may be nil, is called only then.
func (c *completer) offer(label string, kind Kind, fill func(*Completion)) {
	if c.full() {
		return
	}
	switch quality := match(c.pattern, label); {
	case quality < 0:
	case len(c.byMatch[quality]) > c.limit:
		c.dropped = true
	default:
		c.byMatch[quality] = append(c.byMatch[quality], Completion{Label: label, Kind: kind})
		if fill != nil {
			fill(&c.byMatch[quality][len(c.byMatch[quality])-1])
		}
	}
}

func (c *completer) offerAll(labels []string, kind Kind) {
	for _, label := range labels {
		c.offer(label, kind, nil)
	}
}

// nameCalls are the functions whose arguments are names.
var nameCalls = []string{"ref", "seed", "source", "var", "doc"}

// nameArgument matches a call that takes names, up to where one starts. Layouts prefix these with underscores.
var nameArgument = regexp.MustCompile(`(?:\b|_)(` + strings.Join(nameCalls, "|") + `)\(\s*(?:['"]([^'"]*)['"]\s*,\s*)?(['"]?)$`)

// completeName serves ref('...') and its kin from the file's own text, so alike in Jinja, YAML and Python.
func (c *completer) completeName() bool {
	const longestCall = 200
	call := nameArgument.FindStringSubmatch(c.content(c.file.Path)[max(0, c.word.Start-longestCall):c.word.Start])
	if call == nil {
		return false
	}
	// With no quote a variable may be meant too, and after a first name anything but a source's table is another argument.
	if call[3] == "" {
		if !c.inTag() || call[2] != "" && call[1] != "source" {
			return false
		}
		defer c.quoteNames()
	}
	c.limit = MaxNameCompletions
	switch function, first := call[1], call[2]; {
	case function == "source":
		c.offerSources(first)
	case function == "var" && first == "":
		c.offerVars()
	case function == "doc":
		c.offerDocs()
	case function == "seed":
		c.offerNodes(func(node *snapshot.Node) bool { return node.Kind == project.Seed }, nil)
	case first != "":
		c.offerNodes(func(node *snapshot.Node) bool { return function == "ref" && node.Package.Name == first }, nil)
	default:
		c.offerNodes(nil, nil)
	}
	return true
}

// quoteNames puts what was offered so far in quotes, and adds what else may stand in a tag.
func (c *completer) quoteNames() {
	for _, items := range c.byMatch {
		for i := range items {
			items[i].Insert = c.quote() + items[i].Label + c.quote()
		}
	}
	c.offerJinjaNames()
}

// quote is the mark for a new Jinja string, which must not end a YAML string around it.
func (c *completer) quote() string {
	content := c.content(c.file.Path)
	if setup.IsYAML(c.file.Path) && singleQuotedValue.MatchString(content[lineStart(content, c.offset):c.offset]) {
		return `"`
	}
	return "'"
}

var singleQuotedValue = regexp.MustCompile(`^[^'"]*[:\[-]\s*'`)

// offerNodes offers what ref finds, except the cursor's own model. keep and insert may be nil.
func (c *completer) offerNodes(keep func(*snapshot.Node) bool, insert func(*project.Resource) string) {
	for _, name := range c.SortedNames(project.Model) {
		if c.full() {
			return
		}
		if c.node != nil && name == c.node.Name || keep != nil && (match(c.pattern, name) < 0 || !slices.ContainsFunc(c.Named(project.Model, name), keep)) {
			continue
		}
		c.offer(name, NodeKind, func(item *Completion) { c.fillNode(item, c.Named(project.Model, name)[0], insert) })
	}
}

func (c *completer) fillNode(item *Completion, node *snapshot.Node, insert func(*project.Resource) string) {
	item.Detail, item.Documentation = string(node.Kind), c.description(node)
	if insert != nil {
		item.Insert = insert(node.Resource)
	}
}

// offerSources offers a source's tables or, for no source, the sources and the tables that have none.
func (c *completer) offerSources(group string) {
	previous := ""
	for _, name := range c.SortedNames(project.Source) {
		owner, table, grouped := strings.Cut(name, ".")
		if !grouped {
			owner, table = "", name
		}
		if owner == group {
			c.offer(table, NodeKind, func(item *Completion) { c.fillNode(item, c.Named(project.Source, name)[0], nil) })
		} else if group == "" && owner != previous {
			c.offer(owner, GroupKind, nil)
		}
		previous = owner
	}
}

// sourceTables lists the tables of one source.
func (v *View) sourceTables(group string) []*snapshot.Node {
	names := v.SortedNames(project.Source)
	var tables []*snapshot.Node
	for at, _ := slices.BinarySearch(names, group+"."); at < len(names) && strings.HasPrefix(names[at], group+"."); at++ {
		tables = append(tables, v.Named(project.Source, names[at])...)
	}
	return tables
}

func (c *completer) offerVars() {
	pkg := c.packageOf(c.file)
	for _, entry := range pkg.Vars {
		c.offer(entry.Key, VarKind, func(item *Completion) { item.Documentation = varValue(pkg, entry.Key) })
	}
}

func (c *completer) offerDocs() {
	for _, doc := range slices.SortedFunc(c.Docs(), func(a, b *project.Doc) int { return strings.Compare(a.Name, b.Name) }) {
		c.offer(doc.Name, DocKind, func(item *Completion) { item.Documentation = prose(doc.Text) })
	}
}

// offerColumnsOf offers a node's columns. skip may be nil.
func (c *completer) offerColumnsOf(node *snapshot.Node, skip func(name string) bool) {
	if node == nil {
		return
	}
	for _, column := range node.Signature.Columns {
		if skip == nil || !skip(column.Name) {
			c.offer(column.Name, ColumnKind, func(item *Completion) {
				item.Detail, item.Documentation = column.Type.Spell(c.dialect.Types), prose(c.columnDescription(node, column.Name))
			})
		}
	}
}

// offerKeys offers a schema's keys, each with what follows a key where it is written. skip may be nil.
func (c *completer) offerKeys(schema *yamldoc.Schema, suffix string, skip func(key string) bool) {
	if schema == nil {
		return
	}
	for _, field := range schema.Fields {
		if skip == nil || !skip(field.Name) {
			c.offer(field.Name, KeyKind, func(item *Completion) { item.Insert, item.Documentation = field.Name+suffix, plain(field.Description) })
		}
	}
}

// offerValues offers the words that a schema allows, between quotes if it is given any.
func (c *completer) offerValues(schema *yamldoc.Schema, quote string) {
	if schema == nil {
		return
	}
	for _, value := range schema.Enum {
		c.offer(value, ValueKind, func(item *Completion) { item.Insert = quote + value + quote })
	}
	if schema.Kinds&yamldoc.Scalar == yamldoc.Bool {
		c.offerAll([]string{"true", "false"}, ValueKind)
	}
}

// offerSetting offers values for one key of a model's config.
func (c *completer) offerSetting(node *snapshot.Node, key, quote string) {
	if field := c.Project.Authoring.Config.Field(key); field != nil {
		c.offerValues(field.Schema, quote)
	}
	if slices.Contains(columnSettings, key) && quote == "" {
		c.offerColumnsOf(node, nil)
	}
}

// completeHeader serves the part of a model's file that is no template: settings, each a key and then its value.
func (c *completer) completeHeader() {
	nodes, before := c.Lookup(c.file.Nodes), strings.TrimRight(c.content(c.file.Path)[:c.word.Start], " \t\r\n[")
	if !strings.Contains(before, "(") {
		return
	}
	if key := wordAt(before, len(before)).In(before); key != "" {
		c.offerSetting(nodes[0], key, "")
	} else {
		c.offerKeys(c.Project.Authoring.Config, " ", nil)
	}
}
