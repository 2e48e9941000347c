package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/stdlib"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
)

// cancelGrace is how long the server has to honour a cancellation before the connection is cut.
const cancelGrace = 5 * time.Second

// Open connects to the target's server, or to a pooler in front of it.
func Open(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	config, err := Configure(target.Connection, options)
	if err != nil {
		return nil, err
	}
	config.RuntimeParams["standard_conforming_strings"] = "on"
	first, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer first.Close(ctx)
	found, backend := traits, uint32(0)
	err = first.QueryRow(ctx, "select current_database(), current_setting('server_version_num')::int >= 150000, pg_backend_pid()").
		Scan(&target.Database, &found.Merge, &backend)
	if err != nil {
		return nil, err
	}
	settings := sessionSettings(target.Connection)
	// This ends the statement of a run that was killed. Servers before 14, and on Windows, refuse it.
	const check = "client_connection_check_interval"
	if _, err := first.Exec(ctx, "select set_config('"+check+"', '1000', true)"); err == nil {
		settings = settings.With(check, "1000")
	}
	// A pooler makes up the process id that it tells its clients. What is set for a session there would reach
	// its other clients and not our next transaction, so each transaction sets it for itself.
	isPooler := backend != first.PgConn().PID()
	for _, setting := range settings {
		if isPooler {
			found.Begin += "; set local " + setting.Key + " = " + settingValue(setting)
		} else {
			config.RuntimeParams[setting.Key] = data.String(setting.Value)
		}
	}
	if isPooler {
		found.Pooled, found.BeginReadOnly = true, strings.Replace(found.Begin, "begin", "begin read only", 1)
	}
	return engine.New(stdlib.OpenDB(*config), server{}, found, target, options), nil
}

func sessionSettings(profile data.Map) (settings data.Map) {
	for _, key := range []string{"role", "search_path"} {
		if value := profile.String(key); value != "" {
			settings = settings.With(key, value)
		}
	}
	return settings
}

// settingValue writes for SET what a profile writes as for a configuration file.
func settingValue(setting data.Entry) string {
	if setting.Key != "search_path" {
		return quote(data.String(setting.Value))
	}
	schemas := strings.Split(data.String(setting.Value), ",")
	for i, schema := range schemas {
		if schemas[i] = strings.TrimSpace(schema); !strings.HasPrefix(schemas[i], `"`) {
			schemas[i] = quoteName(traits.Dialect.Stored(schemas[i], false))
		}
	}
	return strings.Join(schemas, ", ")
}

// Configure reads a profile, for any server that speaks PostgreSQL's protocol.
func Configure(profile data.Map, options engine.Options) (*pgx.ConnConfig, error) {
	settings := map[string]string{
		"dbname":           cmp.Or(profile.String("dbname"), profile.String("database")),
		"password":         cmp.Or(profile.String("password"), profile.String("pass")),
		"application_name": cmp.Or(profile.String("application_name"), "runnel"),
		"connect_timeout":  cmp.Or(profile.String("connect_timeout"), "10"),
	}
	for _, key := range []string{"host", "port", "user", "sslmode"} {
		settings[key] = profile.String(key)
	}
	for _, key := range []string{"sslcert", "sslkey", "sslrootcert"} {
		if settings[key] = profile.String(key); settings[key] != "" && settings[key] != "system" {
			settings[key] = options.Resolve(settings[key])
		}
	}
	if settings["host"] == "" {
		return nil, errors.New("the profile needs a 'host'")
	}
	var pairs []string
	for key, value := range settings {
		if value != "" {
			pairs = append(pairs, key+"='"+strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value)+"'")
		}
	}
	config, err := pgx.ParseConfig(strings.Join(pairs, " "))
	if err != nil {
		// The error itself quotes the settings, password included.
		return nil, fmt.Errorf("the profile is not valid: %w", cmp.Or(errors.Unwrap(err), errors.ErrUnsupported))
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // A cached statement would outlive its table.
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelGrace}
	}
	return config, nil
}
