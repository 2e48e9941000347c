package report

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"
)

// Style paints text for a terminal, or leaves it plain.
type Style struct{ Color bool }

// Red marks what failed.
func (s Style) Red(text string) string { return s.paint(text, color.FgRed, color.Bold) }

// Yellow marks what is doubtful.
func (s Style) Yellow(text string) string { return s.paint(text, color.FgYellow, color.Bold) }

// Green marks what went well.
func (s Style) Green(text string) string { return s.paint(text, color.FgGreen) }

// Cyan marks advice.
func (s Style) Cyan(text string) string { return s.paint(text, color.FgCyan) }

// Bold marks what to read first.
func (s Style) Bold(text string) string { return s.paint(text, color.Bold) }

// Faint marks what to read last.
func (s Style) Faint(text string) string { return s.paint(text, color.Faint) }

func (s Style) paint(text string, attributes ...color.Attribute) string {
	if !s.Color {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

// Printable spells out control characters, so that a project's text stays on its line and can't command the terminal.
func Printable(text string) string {
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var printable strings.Builder
	for _, r := range text {
		if isControl(r) {
			printable.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			printable.WriteRune(r)
		}
	}
	return printable.String()
}

// PrintableLines is Printable for text whose line breaks and tabs are meant.
func PrintableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\t", tab), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

const tab = "    "

func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// Count writes a number with its noun, such as "1 error" or "2 errors".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
