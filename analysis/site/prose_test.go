package site

import (
	"strings"
	"testing"
)

func TestProseHasNoMarkupOfTheProjects(t *testing.T) {
	for markdown, want := range map[string]string{
		"A plain_snake_case <b>line</b>.":         "",
		"*Late* `<i>` <script>x</script>":         "<p><em>Late</em> <code>&lt;i&gt;</code> &lt;script&gt;x&lt;/script&gt;</p>",
		"Kinds:\n|a|b|\n|-|:-|\n|-|`x\\|y`|":      "<p>Kinds:</p>\n<table><tr><th><p> a</p>\n</th><th><p> b</p>\n</th></tr><tr><td><p> -</p>\n</td><td><p> <code>x|y</code></p>\n</td></tr></table>",
		"<div onclick=x>\nhi</div>":               "<p>&lt;div onclick=x&gt;\nhi&lt;/div&gt;</p>",
		"[a](javascript:x) <javascript:x> [b](c)": "<p>a javascript:x b</p>",
		`[a](<https://example.com/"x>)`:           `<p><a rel="noreferrer" href="https://example.com/&#34;x">a</a></p>`,
		"![map](https://example.com/a.png)":       `<p><a rel="noreferrer" href="https://example.com/a.png">map</a></p>`,
	} {
		if got := strings.TrimSpace(newProse(markdown).HTML); got != want {
			t.Errorf("%q gives %q, want %q", markdown, got, want)
		}
	}
}
