package ide

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/yamldoc"
)

// addAfter puts a key and its value in a mapping, next to a key whose value is a plain scalar.
func (v *View) addAfter(mapping *yamldoc.Node, key, pair string) Edit {
	at := mapping.Key(key).Location()
	content := v.content(at.File)
	if mapping.IsFlow() {
		return v.addFirst(mapping, pair)
	}
	return insertion(at.File, lineEnd(content, int(mapping.Get(key).Span.End)), withLineEndings(content, "\n"+indentAt(content, mapping.Opening())+pair))
}

// addFirst puts a key and its value at the start of a mapping.
func (v *View) addFirst(mapping *yamldoc.Node, pair string) Edit {
	file, start := mapping.Location().File, mapping.Opening()
	content := v.content(file)
	if mapping.IsFlow() {
		return insertion(file, start+len("{"), pair+", ")
	}
	return insertion(file, start, pair+withLineEndings(content, "\n"+indentAt(content, start)))
}

// isOwnMapping reports whether a value is a mapping that is written in an entry, and that no alias shares.
func (v *View) isOwnMapping(entry, value *yamldoc.Node) bool {
	return value.Is(yamldoc.Mapping) && entry.Span.Contains(value.Span) && !v.isAliased(value)
}

// isAliased reports whether an alias elsewhere in its file stands for a value.
func (v *View) isAliased(value *yamldoc.Node) bool {
	return slices.ContainsFunc(v.yamlOf(v.File(value.Location().File)).Aliases(), func(alias yamldoc.Alias) bool { return alias.Value == value })
}

// yamlScalar quotes text unless YAML 1.1 reads it back as the same string.
func yamlScalar(s string) string {
	if isIdentifier(s) && !slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "null"}, strings.ToLower(s)) {
		return s
	}
	return strconv.Quote(s)
}

// item is one of a list: the pairs of a mapping, or a lone word.
type item []string

func blockList(items []item, indent string) string {
	var list strings.Builder
	for _, pairs := range items {
		list.WriteString("\n" + indent + "- " + strings.Join(pairs, "\n"+indent+"  "))
	}
	return list.String()
}

func flowList(items []item) string {
	var written []string
	for _, pairs := range items {
		if strings.Contains(pairs[0], ": ") {
			written = append(written, "{"+strings.Join(pairs, ", ")+"}")
		} else {
			written = append(written, pairs[0])
		}
	}
	return strings.Join(written, ", ")
}

// appendItems adds to a list of a named entry in the style, block or flow, that it is written in.
// It gives nil for an entry or a list that an anchor shares, since that describes other nodes too.
func (v *View) appendItems(entry *yamldoc.Node, listKey string, added []item) []Edit {
	if entry == nil {
		return nil
	}
	at := entry.Location()
	content := v.content(at.File)
	insert := func(offset int, written string) []Edit {
		return []Edit{insertion(at.File, offset, withLineEndings(content, written))}
	}
	name, key, list := entry.Key("name"), entry.Key(listKey), entry.Get(listKey)
	switch items := list.Items(); {
	case name == nil, v.isAliased(entry), list != nil && (v.isAliased(list) || list.Span.Start < entry.Span.Start):
		return nil
	case key == nil && entry.IsFlow():
		return []Edit{v.addFirst(entry, listKey+": ["+flowList(added)+"]")}
	case key == nil:
		indent := indentAt(content, entry.Opening())
		return insert(blockEnd(content, entry.Opening(), len(indent)-1), "\n"+indent+listKey+":"+blockList(added, indent+"  "))
	case list.Is(yamldoc.List) && list.IsFlow():
		written := flowList(added)
		if len(items) > 0 {
			written += ", "
		}
		return insert(list.Opening()+len("["), written)
	case list.Is(yamldoc.Null) && list.Span.Len() > 0:
		return []Edit{{list.Location(), "[" + flowList(added) + "]"}}
	case len(items) == 0:
		return insert(lineEnd(content, int(key.Span.End)), blockList(added, indentAt(content, int(key.Span.Start))+"  "))
	default:
		indent := indentAt(content, list.Opening())
		return insert(listEnd(content, list.Opening(), indent), blockList(added, indent))
	}
}

// listEnd is the end of the last line of the block list whose first dash is at start.
func listEnd(content string, start int, indent string) int {
	nextDash := regexp.MustCompile(`^(?:\s*#.*)*\s*?[\r\n]` + indent + `-\s`)
	for {
		end := blockEnd(content, start, len(indent))
		next := nextDash.FindString(content[end:])
		if next == "" {
			return end
		}
		start = end + strings.LastIndex(next, "-")
	}
}

// blockEnd is the end of the last line, from that of start on, before one that is indented by at most outer.
func blockEnd(content string, start, outer int) int {
	end := lineEnd(content, start)
	at := end
	for line := range strings.Lines(content[end:]) {
		written := strings.TrimLeft(line, " ")
		if trimmed := strings.TrimSpace(written); trimmed != "" {
			if len(line)-len(written) > outer {
				end = at + len(strings.TrimRight(line, "\r\n"))
			} else if trimmed[0] != '#' {
				break
			}
		}
		at += len(line)
	}
	return end
}
