// Package format lays out SQL templates in the style of sqlfmt, and never changes what they mean.
//
// It reads tokens, not a tree, so every branch of a template is formatted and the SQL need not be whole:
//
//  1. scan.go cuts the text into SQL tokens and Jinja tags, and contact.go finds the gaps that must stay as they are.
//  2. pieces.go groups the tokens into keywords, names and operators, with their spacing and their depth.
//  3. lines.go starts a line wherever one may start, and join.go joins lines again while they fit.
//  4. print.go writes the lines, and verify.go checks that the result has the tokens of the original.
package format

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
)

// DefaultLineLength is that of sqlfmt.
const DefaultLineLength = 88

// Options are what a project decides about its files.
type Options struct {
	// Grammar says what a string or a comment is, and where letter case matters.
	Grammar *syntax.Grammar
	// LineLength is DefaultLineLength when it is 0.
	LineLength int
	// KeepNames leaves the case of all names, whatever the grammar says.
	KeepNames bool
	// Macros are those that the text may call. It may be nil.
	Macros *Macros
}

// Source formats a template. The error says why a text must be left as it is.
func Source(source string, options Options) (string, error) {
	saved, plain, err := options.decodeSafely(source)
	if err != nil {
		return "", err
	}
	before, after, err := reformat(plain, options)
	if err != nil {
		return "", err
	}
	if after == before {
		return source, nil
	}
	return saved.encode(after.source), nil
}

// WouldChange reports whether Source would give another text, which it can tell after one pass.
func WouldChange(source string, options Options) (bool, error) {
	_, plain, err := options.decodeSafely(source)
	if err != nil {
		return false, err
	}
	before, err := options.read(plain)
	if err != nil {
		return false, err
	}
	after, err := pass(before, before, options)
	return err == nil && after != before, err
}

// reformat gives the same document twice if the text is already formatted.
func reformat(source string, options Options) (before, after *document, err error) {
	if before, err = options.read(source); err != nil {
		return nil, nil, err
	}
	// A comment that moves, or a line that is split, can let the next pass join other lines.
	last := before
	for range maxPasses {
		if after, err = pass(before, last, options); err != nil || after == last {
			return before, after, err
		}
		last = after
	}
	return nil, nil, errors.New("its layout does not settle")
}

// pass lays a document out once, and checks the result against the original. It gives the same document if nothing moves.
func pass(original, d *document, options Options) (*document, error) {
	formatted, err := layOut(d, options)
	if err != nil || formatted == d.source {
		return d, err
	}
	return verified(original, formatted)
}

func (o Options) read(source string) (*document, error) {
	return read(source, o.Grammar, surroundings{
		endsInComment: func(macro string) bool { return o.Macros.endsInComment(macro, o.Grammar) },
		isQuoted:      func(macro string) bool { return o.Macros.isQuoted(macro, o.Grammar) },
	})
}

const maxPasses = 6

// adapterMacro finds a macro with an adapter's prefix.
var adapterMacro = regexp.MustCompile(`\{%[-+]?\s*macro\s+[a-z]+__`)

// read scans a text in the project's grammar or, if it holds SQL for other engines too, in the one that reads them all.
func read(source string, g *syntax.Grammar, around surroundings) (*document, error) {
	if strings.Contains(source, "target.type") || strings.Contains(source, "adapter.type") || adapterMacro.MatchString(source) {
		if d, err := scan(source, dialects.Any.Grammar, around); err == nil {
			return d, d.checkCommentsIn(g)
		}
	}
	return scan(source, g, around)
}

// checkCommentsIn refuses a # or // that was taken for a comment, and is an operator in a grammar.
func (d *document) checkCommentsIn(g *syntax.Grammar) error {
	for i, t := range d.tokens {
		if t.class != classLineComment {
			continue
		}
		if marker, _ := commentParts(d.text(i)); marker == "#" && !g.Has(syntax.HashComments) || marker == "//" && !g.Has(syntax.SlashComments) {
			return errorAt(d.source, t.start, "it has SQL for several engines, and %s starts a comment in only some", marker)
		}
	}
	return nil
}

// spareLayouts have memory to use again, since getting it afresh takes longer than the layout itself.
var spareLayouts = sync.Pool{New: func() any { return new(layout) }}

func layOut(d *document, options Options) (string, error) {
	l := spareLayouts.Get().(*layout)
	defer spareLayouts.Put(l)
	pieces, err := piecesOf(d, options, l.pieces)
	if err != nil {
		return "", err
	}
	l.split(d, pieces, cmp.Or(options.LineLength, DefaultLineLength))
	l.arrange(span{0, len(l.lines)})
	return l.print(), nil
}

// errorAt names the line of an offset, which is all that a reader needs to find the cause.
func errorAt(source string, offset int32, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", 1+strings.Count(source[:offset], "\n"), fmt.Sprintf(format, args...))
}
