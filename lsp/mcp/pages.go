package mcp

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// pageSize is in bytes. It keeps an answer to a few thousand tokens.
const pageSize = 12_000

// pageOf cuts an answer at the ends of lines, where it has any. repeatable says that the tool may be called for the next page.
func pageOf(answer string, number int, repeatable bool) string {
	var pages []string
	for len(answer) > pageSize {
		end := strings.LastIndexByte(answer[:pageSize], '\n') + 1
		if end == 0 {
			for end = pageSize; end > pageSize-utf8.UTFMax && !utf8.RuneStart(answer[end]); {
				end--
			}
		}
		pages, answer = append(pages, answer[:end]), answer[end:]
	}
	switch pages = append(pages, answer); {
	case !repeatable && len(pages) > 1:
		return pages[0] + "\n[The rest is left out.]"
	case !repeatable:
		return answer
	case number > len(pages):
		return fmt.Sprintf("[There is no page %d: the last is %d.]", number, len(pages))
	case len(pages) == 1:
		return answer
	case number == len(pages):
		return fmt.Sprintf("%s\n[Page %d of %[2]d.]", answer, number)
	}
	return fmt.Sprintf("%s\n[Page %d of %d. Call again with page=%d for more.]", pages[number-1], number, len(pages), number+1)
}
