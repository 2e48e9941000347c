package redshift

import (
	"cmp"
	"context"
	"net/netip"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/postgres"
)

// Open connects with a user's name and password. The other methods need AWS's credentials, and are left to dbt.
func Open(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	profile := target.Connection
	if method := cmp.Or(profile.String("method"), "database"); method != "database" {
		return nil, engine.LeaveToDbt("Runnel can't log in to Redshift with the method '%s'", method)
	}
	profile = slices.Clone(profile).With("port", cmp.Or(profile.String("port"), "5439")).With("sslmode", sslMode(profile))
	config, err := postgres.Configure(profile, options)
	if err != nil {
		return nil, engine.CantConnect(ctx, traits.Dialect.Title, err)
	}
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		for _, statement := range sessionSetup(profile, conn) {
			if _, err := conn.Exec(ctx, statement); err != nil {
				return err
			}
		}
		return nil
	}))
	target.Database = traits.Dialect.Stored(config.Database, true)
	return engine.NewWarehouse(ctx, pool, cluster{home: target.Database}, traits, target, options)
}

// sslMode follows dbt, which checks the server's certificate in every mode but disable. A mode that allows plain text
// gets it only where the connection stays on this machine.
func sslMode(profile data.Map) string {
	mode, host := cmp.Or(profile.String("sslmode"), "prefer"), profile.String("host")
	address, _ := netip.ParseAddr(host)
	switch {
	case mode == "disable" || mode == "verify-full":
		return mode
	case (mode == "prefer" || mode == "allow") && (host == "localhost" || address.IsLoopback()):
		return "prefer"
	}
	return "verify-ca"
}

func sessionSetup(profile data.Map, conn *pgx.Conn) (statements []string) {
	// In Redshift's SQL a backslash escapes. A server that says otherwise would end a string where our lexer does not.
	if conn.PgConn().ParameterStatus("standard_conforming_strings") == "on" {
		statements = append(statements, "set standard_conforming_strings to off")
	}
	if role := profile.String("role"); role != "" {
		statements = append(statements, "set role "+traits.Dialect.Spell(role))
	}
	if group := profile.String("query_group"); group != "" {
		statements = append(statements, "set query_group to "+quote(group))
	}
	return statements
}
