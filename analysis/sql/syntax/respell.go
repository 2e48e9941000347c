package syntax

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
)

var respellable = strings.Fields(`select from where group order by having limit join left right inner outer full cross union all
	distinct case when then else end with as and or on using over partition between like null not is in qualify desc asc`)

// respelled looks near a tree's first error for a misspelt keyword. If the text parses on with the keyword in its
// place, that tree is returned, with an error that names the keyword.
func respelled(src string, s reading, tree *Tree) *Tree {
	const after = 3
	p := newParser(src, s, tree.arena)
	defer p.release()
	p.seek(p.tokenAt(tree.Errors[0].Span.Start))
	for _, offset := range []int{0, -1, -2, -3, 1} {
		word, span := p.peek(offset), p.ahead(offset).Span
		if p.pos+offset < 0 || p.ahead(offset).Kind != TokenWord || slices.Contains(respellable, word) {
			continue
		}
		for _, keyword := range keywordsNear(word) {
			trial := newParser(src, s, tree.arena)
			trial.respelledAt, trial.respelling = p.pos+offset, keyword
			trial.seek(0)
			mended := trial.run((*parser).statements)
			stillFails := len(mended.Errors) > 0 &&
				(len(mended.Errors) >= len(tree.Errors) || mended.Errors[0].Span.Start <= p.ahead(after).Span.End)
			if mended.NotQuery || stillFails {
				continue
			}
			written := span.In(src)
			if written != word {
				keyword = display(keyword)
			}
			mended.Recovered, mended.Refusals = true, nil
			mended.Errors = slices.Insert(mended.Errors, 0, Error{
				Span: span, Message: "Unexpected '" + written + "'. Did you mean '" + keyword + "'?",
				Help: "Correct the keyword.", Replacement: keyword,
			})
			return mended
		}
	}
	return tree
}

// keywordsNear lists the keywords that word may misspell, nearest first.
func keywordsNear(word string) (near []string) {
	const most = 3
	candidates := slices.Clone(respellable)
	for len(near) < most {
		keyword, found := diag.Closest(word, slices.Values(candidates))
		if !found {
			break
		}
		near = append(near, keyword)
		candidates = slices.DeleteFunc(candidates, func(c string) bool { return c == keyword })
	}
	return near
}
