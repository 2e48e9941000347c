package redshift

import (
	"testing"

	"runnel/analysis/data"
)

func TestAPasswordLeavesTheMachineOnlyToAVerifiedServer(t *testing.T) {
	for _, c := range []struct{ host, given, want string }{
		{"cluster.example", "", "verify-ca"},
		{"cluster.example", "allow", "verify-ca"},
		{"cluster.example", "require", "verify-ca"},
		{"cluster.example", "verify-full", "verify-full"},
		{"cluster.example", "disable", "disable"},
		{"127.0.0.1", "", "prefer"},
		{"localhost", "require", "verify-ca"},
	} {
		if got := sslMode(data.Map{{Key: "host", Value: c.host}, {Key: "sslmode", Value: c.given}}); got != c.want {
			t.Errorf("%v: %s", c, got)
		}
	}
}
