package format

import (
	"strings"
)

// Lines is Source for the lines from first to last, counted from 0. Those around them change too only as far as they are
// joined with them. The lines get the indentation that they would have if all of the text were formatted.
func Lines(source string, first, last int, options Options) (string, error) {
	saved, plain, err := options.decodeSafely(source)
	if err != nil {
		return "", err
	}
	before, after, err := reformat(plain, options)
	if err != nil {
		return "", err
	}
	from, to := seam{}, seam{len(plain), len(after.source)}
	line, counted := 0, 0
	for _, s := range seams(before, after) {
		line, counted = line+strings.Count(plain[counted:s.before], "\n"), s.before
		if line > last {
			to = s
			break
		}
		if line <= first {
			from = s
		}
	}
	spliced := plain[:from.before] + after.source[from.after:to.after] + plain[to.before:]
	if spliced == plain {
		return source, nil
	}
	if _, err := verified(before, spliced); err != nil {
		return "", err
	}
	return saved.encode(spliced), nil
}

// seam is where a line starts, after the same token, in a text and in its formatted form.
type seam struct{ before, after int }

func seams(before, after *document) (all []seam) {
	i, j := before.nextSignificant(0), after.nextSignificant(0)
	for i < len(before.tokens) && j < len(after.tokens) {
		i, j = before.closerRun(i).last, after.closerRun(j).last
		if s := (seam{before.nextLine(i), after.nextLine(j)}); s.before > 0 && s.after > 0 {
			all = append(all, s)
		}
		i, j = before.nextSignificant(i+1), after.nextSignificant(j+1)
	}
	return all
}

// nextLine is the start of the line after a token's, if only comments follow the token on its own. Otherwise it is 0.
func (d *document) nextLine(i int) int {
	for next := d.nextSignificant(i + 1); i < next && i+1 < len(d.tokens); i++ {
		if end := int(d.tokens[i].end); d.tokens[i+1].newlines > 0 {
			return end + strings.IndexByte(d.source[end:], '\n') + 1
		}
	}
	return 0
}
