package yamldoc

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"runnel/analysis/diag"
	"runnel/analysis/text"
)

const (
	// MaxDepth is the deepest nesting of lists and mappings, aliases followed.
	MaxDepth = 200
	// MaxAliasValues is how many values a file's aliases may stand for in all.
	MaxAliasValues = 2_000_000
	// maxRepairs is how many broken lines are skipped in search of the rest of a file.
	maxRepairs = 8
)

// Parse reads a file's one document; an empty one is nil. Diagnostics are about syntax and limits alone.
// After a syntax error the tree holds what could be read around it, so that one slip doesn't hide a file's sources.
func Parse(path, content string) (*Node, []diag.Diagnostic) {
	var problems []diag.Diagnostic
	for range maxRepairs {
		document, second, err := load(content)
		if err == nil {
			return convert(path, newCursor(content, 0), document, second, problems)
		}
		problem, line := explain(path, content, err)
		if problems == nil {
			problems = append(problems, problem)
		}
		if strings.HasPrefix(line.In(content), "\t") {
			for _, width := range tabWidths {
				if document, second, err := load(expandTabs(content, width)); err == nil {
					return convert(path, newCursor(content, width), document, second, problems)
				}
			}
		}
		if problem.Code == diag.LimitExceeded || strings.TrimSpace(line.In(content)) == "" {
			break
		}
		content = blank(content, line)
	}
	return nil, problems
}

// Read parses a file and, if its syntax is sound, checks it against a schema.
func Read(path, content string, schema *Schema) (*Node, []diag.Diagnostic) {
	root, problems := Parse(path, content)
	if len(problems) > 0 {
		return root, problems
	}
	if schema != nil && root.Is(Null) {
		if at := slices.IndexFunc(schema.Fields, func(field Field) bool { return field.Required }); at >= 0 {
			return root, []diag.Diagnostic{diag.Errorf(diag.BadValue, text.Location{File: path}, "The file is empty, and needs '%s'", schema.Fields[at].Name)}
		}
	}
	return root, schema.Validate(root)
}

func load(content string) (document, second *yaml.Node, err error) {
	loader, err := yaml.NewLoader(strings.NewReader(content))
	if err != nil {
		return nil, nil, err
	}
	var documents [2]*yaml.Node
	for i := range documents {
		var next yaml.Node
		if err := loader.Load(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		documents[i] = &next
	}
	return documents[0], documents[1], nil
}

// tabWidths are what editors make of a tab. A file that is indented with tabs is read at the first that fits.
var tabWidths = [...]int{2, 4, 8}

var leadingTabs = regexp.MustCompile(`(?m)^\t+`)

func expandTabs(content string, width int) string {
	return leadingTabs.ReplaceAllStringFunc(content, func(tabs string) string { return strings.Repeat(" ", width*len(tabs)) })
}

// asSpaces keeps a line's length in bytes.
var asSpaces = strings.NewReplacer("\t", " ", ":\u00a0", ":  ")

// blank takes a line out without moving any other. What looks like a space in it is tried as one first.
func blank(content string, line text.Span) string {
	written := line.In(content)
	replacement := asSpaces.Replace(written)
	if replacement == written {
		replacement = strings.Repeat(" ", len(written))
	}
	return content[:line.Start] + replacement + content[line.End:]
}

// converter turns the library's nodes into ours, in the order of the file.
type converter struct {
	Builder
	cursor cursor
	// anchors holds the anchored values that have been converted to their end.
	anchors map[*yaml.Node]anchored
	// values counts what was converted, aliases followed; aliased is the part of it that aliases stand for.
	values, aliased int
	// deepest is the greatest depth reached inside the current anchor.
	deepest  int
	exceeded bool
	problems []diag.Diagnostic
}

type anchored struct {
	node           *Node
	values, height int
}

func convert(path string, from cursor, document, second *yaml.Node, problems []diag.Diagnostic) (*Node, []diag.Diagnostic) {
	if document == nil || len(document.Content) == 0 {
		return nil, problems
	}
	c := converter{Builder: *NewBuilder(path, from.content), cursor: from, problems: problems}
	root := c.node(document.Content[0], 0)
	if second != nil {
		start := c.cursor.seek(second.Line, second.Column)
		c.report(diag.YAMLSyntax, text.SpanOf(start, min(start+len("---"), len(from.content))),
			"A file holds one YAML document, and a second starts here", "Remove the '---', or move the rest to a file of its own.")
	}
	if c.exceeded {
		root = nil
	}
	return root, c.problems
}

func (c *converter) report(code diag.Code, span text.Span, message, help string) {
	if !c.exceeded {
		at := text.Location{File: c.source.path, Span: span}
		c.problems = append(c.problems, diag.Errorf(code, at, "%s", message).WithHelp(help))
	}
	c.exceeded = c.exceeded || code == diag.LimitExceeded
}

func (c *converter) node(from *yaml.Node, depth int) *Node {
	if from.Anchor == "" {
		return c.value(from, depth)
	}
	if c.anchors == nil {
		c.anchors = map[*yaml.Node]anchored{}
	}
	valuesBefore, deepestBefore := c.values, c.deepest
	c.deepest = depth
	n := c.value(from, depth)
	c.anchors[from] = anchored{n, c.values - valuesBefore, c.deepest - depth}
	c.deepest = max(c.deepest, deepestBefore)
	return n
}

func (c *converter) value(from *yaml.Node, depth int) *Node {
	start := c.cursor.seek(from.Line, from.Column)
	n := c.Node(Null, "", text.SpanOf(start, start))
	c.values++
	if !c.reach(depth, n.Span) {
		return n
	}
	switch from.Kind {
	case yaml.AliasNode:
		return c.alias(n, from, depth)
	case yaml.ScalarNode:
		c.scalar(n, from)
	default:
		c.collection(n, from, depth)
	}
	return n
}

func (c *converter) reach(depth int, at text.Span) bool {
	if c.deepest = max(c.deepest, depth); depth > MaxDepth {
		c.report(diag.LimitExceeded, at, tooDeep, "")
	}
	return !c.exceeded
}

func (c *converter) alias(n *Node, from *yaml.Node, depth int) *Node {
	n.Span.End = min(n.Span.Start+int32(len("*")+len(from.Value)), int32(len(c.source.content)))
	target, finished := c.anchors[from.Alias]
	if !finished {
		c.report(diag.YAMLSyntax, n.Span, "The alias '"+from.Value+"' is inside its own anchor", "")
		return n
	}
	c.values, c.source.aliases = c.values+target.values, append(c.source.aliases, Alias{n.Span, target.node})
	if c.aliased += target.values; c.aliased > MaxAliasValues {
		c.report(diag.LimitExceeded, n.Span, tooManyAliases, "")
	}
	c.reach(depth+target.height, n.Span)
	return target.node
}

func (c *converter) scalar(n *Node, from *yaml.Node) {
	content, start := c.source.content, int(n.Span.Start)
	if from.Value != "" || from.Style&^yaml.TaggedStyle != 0 {
		start = skipProperties(content, start)
	}
	n.Kind, n.Text = String, from.Value
	switch {
	case from.Style&yaml.DoubleQuotedStyle != 0:
		n.style, start = doubleQuoted, start+1
	case from.Style&yaml.SingleQuotedStyle != 0:
		n.style, start = singleQuoted, start+1
	case from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.style, start = block, blockStart(content, start, from.Value)
	case from.Style&yaml.TaggedStyle == 0 || from.Tag != "!!str":
		n.Kind = plainKind(from.Value)
	}
	start = min(start, len(content))
	end := start + len(n.Text)
	if sameRun(content[start:], n.Text, n.style) == len(n.Text) {
		n.Text = content[start:end] // Shares the file's memory.
	} else {
		end = align(content, start, n.Text, n.style, func(int, text.Span) {})
	}
	n.Span = text.SpanOf(start, end)
}

// skipProperties passes a value's anchor and tag, at which the library places it.
func skipProperties(content string, at int) int {
	for at < len(content) && strings.IndexByte("&!#", content[at]) >= 0 {
		ends := " \t\r\n"
		if content[at] == '#' {
			ends = "\r\n"
		}
		length := strings.IndexAny(content[at:], ends)
		if length < 0 {
			return len(content)
		}
		at = len(content) - len(strings.TrimLeft(content[at+length:], " \t\r\n"))
	}
	return at
}

func blockStart(content string, header int, value string) int {
	length := strings.IndexAny(content[header:], "\r\n")
	if length < 0 {
		return len(content)
	}
	if value == "" || isSpace(value[0]) {
		return header + length
	}
	return len(content) - len(strings.TrimLeft(content[header+length:], " \t\r\n"))
}

func (c *converter) collection(n *Node, from *yaml.Node, depth int) {
	n.Kind, n.children = List, c.source.lists.Take(len(from.Content))
	for i, child := range from.Content {
		n.children[i] = c.node(child, depth+1)
		n.Span.End = max(n.Span.End, n.children[i].Span.End, int32(c.cursor.offset))
	}
	if from.Kind == yaml.MappingNode {
		n.Kind, n.children = Mapping, c.distinct(c.merged(n.children))
	}
}

// merged replaces each `<<` by the entries that it names, placed so that the entry which should win comes last.
func (c *converter) merged(entries []*Node) []*Node {
	var inherited []*Node
	own := entries[:0]
	for at := 0; at < len(entries); at += 2 {
		key, value := entries[at], entries[at+1]
		switch {
		case key.Is(List | Mapping):
			c.report(diag.YAMLSyntax, text.Span{Start: max(key.Span.Start-1, 0), End: key.Span.End}, "A key can't be a list or a mapping", quoteJinja)
		case key.Text != "<<" || key.style != plain:
			own = append(own, key, value)
		default:
			parents := value.Items()
			for i := len(parents) - 1; i >= 0; i-- {
				if !parents[i].Is(Mapping) {
					c.report(diag.YAMLSyntax, key.Span, "'<<' merges a mapping or a list of mappings", "")
					break
				}
				inherited = append(inherited, parents[i].children...)
			}
		}
	}
	if inherited == nil {
		return own
	}
	return append(inherited, own...)
}

// fewEntries is the size up to which a search beats a map.
const fewEntries = 16

// distinct keeps a repeated key's first position and last value, as a Python dict does.
func (c *converter) distinct(entries []*Node) []*Node {
	kept := Node{Kind: Mapping, children: entries[:0]}
	var positions map[string]int
	if len(entries) > 2*fewEntries {
		positions = make(map[string]int, len(entries)/2)
	}
	for i := 0; i < len(entries); i += 2 {
		key, value := entries[i], entries[i+1]
		at, found := positions[key.Text]
		if positions == nil {
			at = kept.find(key.Text)
			found = at >= 0
		} else if !found {
			positions[key.Text] = len(kept.children)
		}
		if found {
			kept.children[at], kept.children[at+1] = key, value
		} else {
			kept.children = append(kept.children, key, value)
		}
	}
	return kept.children
}
