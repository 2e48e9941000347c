package jinja

import (
	"strings"

	"runnel/analysis/text"
)

// Block is a top-level definition in a file of macros, snapshots or docs, found without parsing it.
type Block struct {
	// Kind is "macro", "test", "data_test", "materialization", "snapshot" or "docs".
	Kind     string
	Name     string
	NameSpan text.Span
	// Span includes the two tags; Inner is what stands between them.
	Span, Inner text.Span
}

// Scan lists a file's top-level definitions. As in dbt, whatever stands between them is ignored.
// A definition that is never closed ends where the next begins.
func Scan(source string) []Block {
	var blocks []Block
	l := lexer{source: source}
	isOpen := false
	for l.at < len(source) {
		l.tokens = l.tokens[:0]
		l.next()
		tag := l.tokens
		if len(tag) > 0 && tag[0].Kind == TokenText {
			tag = tag[1:]
		}
		if len(tag) < 2 || tag[0].Kind != TokenBlockOpen {
			continue
		}
		word, span := tag[1].Span.In(source), tag[0].Span.Cover(tag[len(tag)-1].Span)
		if closes, isEnd := strings.CutPrefix(word, "end"); isOpen && isEnd && closes == blocks[len(blocks)-1].Kind {
			blocks[len(blocks)-1].end(span)
			isOpen = false
		} else if len(tag) > 2 && tag[2].Kind == TokenName && isDefinition(word) {
			if isOpen {
				blocks[len(blocks)-1].end(text.Span{Start: span.Start, End: span.Start})
			}
			rest := text.SpanOf(int(span.End), len(source))
			blocks = append(blocks, Block{word, tag[2].Span.In(source), tag[2].Span, span.Cover(rest), rest})
			isOpen = true
		}
	}
	return blocks
}

func (b *Block) end(tag text.Span) { b.Inner.End, b.Span.End = tag.Start, tag.End }
