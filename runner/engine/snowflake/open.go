package snowflake

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/pkg/browser"
	"github.com/snowflakedb/gosnowflake/v2"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
)

const (
	// loginPatience bounds the waits between tries at logging in, so that dbt gets its turn soon.
	loginPatience = 3 * time.Second
	maxRetries    = 3
)

// restrainDriver switches off what the driver does besides talking to the account. It must run before the first connection.
func restrainDriver() error {
	return errors.Join(
		// Otherwise it asks the metadata addresses of three clouds where it is running.
		os.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true"),
		// Otherwise it unpacks a native library into a temporary folder, and loads it.
		os.Setenv("SF_DISABLE_MINICORE", "true"),
		gosnowflake.GetLogger().SetLogLevel("off"),
	)
}

// Standard output carries rows or LSP, so the browser of single sign-on must not write there.
func init() { browser.Stdout = os.Stderr }

// Open logs in to the target's account.
func Open(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
	if err := restrainDriver(); err != nil {
		return nil, err
	}
	config, err := configure(target.Connection)
	if err == nil {
		err = chooseLogin(ctx, config, target.Connection, options)
	}
	if errors.Is(err, engine.ErrLeftToDbt) {
		return nil, err
	} else if err != nil {
		return nil, engine.CantConnect(ctx, traits.Dialect.Title, err)
	}
	target.Database, target.Schema = traits.Dialect.Stored(target.Database, false), traits.Dialect.Stored(target.Schema, false)
	pool := sql.OpenDB(gosnowflake.NewConnector(gosnowflake.SnowflakeDriver{}, *config))
	return engine.NewWarehouse(ctx, pool, account{}, traits, target, options)
}

func configure(profile data.Map) (*gosnowflake.Config, error) {
	// A host's name can't have the underscores that an account's may.
	located := strings.ReplaceAll(profile.String("account"), "_", "-")
	if located == "" {
		return nil, errors.New("the profile needs an 'account'")
	}
	name, region, _ := strings.Cut(located, ".")
	domain := ".snowflakecomputing.com"
	if strings.HasPrefix(region, "cn-") {
		domain = ".snowflakecomputing.cn"
	}
	return &gosnowflake.Config{
		Account: name, User: profile.String("user"), Role: profile.String("role"), Warehouse: profile.String("warehouse"),
		Database: profile.String("database"), Schema: profile.String("schema"),
		Protocol: cmp.Or(profile.String("protocol"), "https"), Host: cmp.Or(profile.String("host"), located+domain), Port: port(profile, "port", 443),
		ProxyHost: profile.String("proxy_host"), ProxyPort: port(profile, "proxy_port", 0),
		Application: "runnel", LoginTimeout: loginPatience, MaxRetryCount: maxRetries,
		// dbt, too, connects before its schema exists.
		ValidateDefaultParameters: gosnowflake.ConfigBoolFalse,
		Params: map[string]*string{
			"query_tag": new(cmp.Or(profile.String("query_tag"), "runnel")), "client_telemetry_enabled": new("false"),
			// The server then refuses a second statement, whatever the account allows.
			"multi_statement_count": new("1"),
		},
	}, nil
}

func port(profile data.Map, key string, usual int) int {
	number, _ := strconv.Atoi(profile.String(key))
	return cmp.Or(number, usual)
}
