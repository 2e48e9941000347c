package sqlbuild

import "testing"

func TestASlipInAConnectionIsReportedOnItsHeader(t *testing.T) {
	for _, c := range []struct{ before, header string }{
		{"", "[connection]"},
		{"name = 'shop'\n", "  [connections.main]"},
		{"[vars]\n", "[targets.dev.connection]"},
	} {
		content := c.before + c.header + "\npassword = hunter2\n"
		if _, problems := readTOML(localFile, content, nil); len(problems) != 1 || problems[0].Span.In(content) != c.header {
			t.Errorf("%q: got %v", content, problems)
		}
	}
}
