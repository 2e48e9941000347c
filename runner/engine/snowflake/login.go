package snowflake

import (
	"context"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"
	"github.com/youmark/pkcs8"
	"golang.org/x/oauth2"

	"runnel/analysis/data"
	"runnel/analysis/text"
	"runnel/runner/engine"
)

// chooseLogin fills in the profile's way to log in. Workload identity is left to dbt, as it asks a cloud's metadata server.
func chooseLogin(ctx context.Context, config *gosnowflake.Config, profile data.Map, options engine.Options) (err error) {
	config.Password = profile.String("password")
	if profile.String("private_key") != "" || profile.String("private_key_path") != "" {
		config.Authenticator = gosnowflake.AuthTypeJwt
		config.PrivateKey, err = privateKey(profile, options)
		return err
	}
	switch authenticator := strings.ToLower(profile.String("authenticator")); {
	case authenticator == "" || authenticator == "snowflake":
		config.Authenticator = gosnowflake.AuthTypeSnowflake
	case authenticator == "username_password_mfa":
		config.Authenticator, config.ClientRequestMfaToken = gosnowflake.AuthTypeUsernamePasswordMFA, gosnowflake.ConfigBoolTrue
	case authenticator == "externalbrowser":
		config.Authenticator, config.ClientStoreTemporaryCredential = gosnowflake.AuthTypeExternalBrowser, gosnowflake.ConfigBoolTrue
	case authenticator == "programmatic_access_token":
		config.Authenticator, config.Token = gosnowflake.AuthTypePat, profile.String("token")
	case authenticator == "oauth" && profile.String("oauth_client_id") != "" && profile.String("oauth_client_secret") != "":
		config.Authenticator = gosnowflake.AuthTypeOAuth
		config.Token, err = accessToken(ctx, config, profile)
	case authenticator == "oauth" || authenticator == "jwt":
		config.Authenticator, config.Token = gosnowflake.AuthTypeOAuth, profile.String("token")
	case strings.HasPrefix(authenticator, "https://"):
		config.Authenticator = gosnowflake.AuthTypeOkta
		config.OktaURL, err = url.Parse(authenticator)
	default:
		return engine.LeaveToDbt("Runnel can't log in to Snowflake with the authenticator '%s'", authenticator)
	}
	return err
}

// accessToken trades the profile's token, which beside a client's id and secret is a refresh token.
func accessToken(ctx context.Context, config *gosnowflake.Config, profile data.Map) (string, error) {
	address := url.URL{Scheme: config.Protocol, Host: net.JoinHostPort(config.Host, strconv.Itoa(config.Port)), Path: "/oauth/token-request"}
	client := oauth2.Config{
		ClientID: profile.String("oauth_client_id"), ClientSecret: profile.String("oauth_client_secret"),
		Endpoint: oauth2.Endpoint{TokenURL: address.String(), AuthStyle: oauth2.AuthStyleInHeader},
	}
	if config.ProxyHost != "" {
		proxy := &url.URL{Scheme: "http", Host: net.JoinHostPort(config.ProxyHost, strconv.Itoa(config.ProxyPort))}
		ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}})
	}
	token, err := client.TokenSource(ctx, &oauth2.Token{RefreshToken: profile.String("token")}).Token()
	if err != nil {
		return "", err
	}
	return token.AccessToken, nil
}

// privateKey reads PEM, or DER in base64, from the profile or the file that it names.
func privateKey(profile data.Map, options engine.Options) (*rsa.PrivateKey, error) {
	written := profile.String("private_key")
	if path := profile.String("private_key_path"); path != "" {
		if written != "" {
			return nil, errors.New("the profile has both private_key and private_key_path")
		}
		content, err := os.ReadFile(options.Resolve(path))
		if err != nil {
			return nil, fmt.Errorf("reading private_key_path: %w", errors.Unwrap(err))
		}
		if written, err = text.Decode(content); err != nil {
			return nil, fmt.Errorf("reading private_key_path: %w", err)
		}
	}
	der, err := base64.StdEncoding.DecodeString(strings.TrimSpace(written))
	if block, _ := pem.Decode([]byte(written)); block != nil {
		der = block.Bytes
	} else if err != nil {
		return nil, errors.New("the private key is neither PEM nor base64")
	}
	if key, err := x509.ParsePKCS1PrivateKey(der); err == nil {
		return key, nil
	}
	key, err := pkcs8.ParsePKCS8PrivateKeyRSA(der, []byte(profile.String("private_key_passphrase")))
	if err != nil {
		return nil, fmt.Errorf("the private key can't be read, or private_key_passphrase is not its own: %w", err)
	}
	return key, nil
}
