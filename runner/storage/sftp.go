package storage

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path"
	"time"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"runnel/analysis/data"
)

const connectTimeout = 30 * time.Second

type sftpStore struct {
	client *sftp.Client
	conn   net.Conn
}

// DialSFTP connects to a server whose key is in a known_hosts file. resolve makes the settings' paths absolute.
// The connection is cut when the context ends.
func DialSFTP(ctx context.Context, settings data.Map, resolve func(string) string) (Store, error) {
	user := cmp.Or(settings.String("username"), settings.String("user"))
	if settings.String("host") == "" || user == "" {
		return nil, errors.New("an SFTP connection needs 'host' and 'username'")
	}
	address := net.JoinHostPort(settings.String("host"), cmp.Or(settings.String("port"), "22"))
	config := &ssh.ClientConfig{User: user}
	if err := checkHostKey(config, address, resolve(cmp.Or(settings.String("knownHosts"), "~/.ssh/known_hosts"))); err != nil {
		return nil, err
	}
	if err := logIn(config, settings, resolve); err != nil {
		return nil, err
	}
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(connectTimeout))
	secured, channels, requests, err := ssh.NewClientConn(conn, address, config)
	if changed := (*knownhosts.KeyError)(nil); errors.As(err, &changed) {
		return nil, fmt.Errorf("the host key of %s is not the one in the known hosts, so nothing was sent", address)
	}
	if err != nil {
		return nil, err
	}
	client, err := sftp.NewClient(ssh.NewClient(secured, channels, requests))
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return sftpStore{client, conn}, conn.SetDeadline(time.Time{})
}

// checkHostKey also asks the server for a key of a type that the file has, or another type would seem a changed key.
func checkHostKey(config *ssh.ClientConfig, address, file string) (err error) {
	if config.HostKeyCallback, err = knownhosts.New(file); err != nil {
		return fmt.Errorf("the host key of %s can't be checked: %w", address, err)
	}
	probe, err := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	if err != nil {
		return err
	}
	var listed *knownhosts.KeyError
	if !errors.As(config.HostKeyCallback(address, &net.TCPAddr{}, probe), &listed) || len(listed.Want) == 0 {
		return fmt.Errorf("the host key of %s is not in %s; add it there once you have checked it", address, file)
	}
	for _, known := range listed.Want {
		if known.Key.Type() == ssh.KeyAlgoRSA {
			config.HostKeyAlgorithms = append(config.HostKeyAlgorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		}
		config.HostKeyAlgorithms = append(config.HostKeyAlgorithms, known.Key.Type())
	}
	return nil
}

func logIn(config *ssh.ClientConfig, settings data.Map, resolve func(string) string) error {
	if file := settings.String("keyFile"); file != "" {
		key, err := os.ReadFile(resolve(file))
		if err != nil {
			return err
		}
		signer, err := ssh.ParsePrivateKey(key)
		if passphrase := settings.String("keyPassword"); passphrase != "" {
			signer, err = ssh.ParsePrivateKeyWithPassphrase(key, []byte(passphrase))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		config.Auth = append(config.Auth, ssh.PublicKeys(signer))
	}
	if password := settings.String("password"); password != "" {
		config.Auth = append(config.Auth, ssh.Password(password))
	}
	if config.Auth == nil {
		return errors.New("an SFTP connection needs 'keyFile' or 'password'")
	}
	return nil
}

func (s sftpStore) Stat(_ context.Context, path string) (*Info, error) {
	return infoOf(s.client.Stat(path))
}

func (s sftpStore) List(ctx context.Context, folder string) (all []Info, err error) {
	entries, err := s.client.ReadDirContext(ctx, folder)
	for _, entry := range entries {
		info, _ := infoOf(entry, nil)
		all = append(all, *info)
	}
	return all, err
}

func (s sftpStore) Open(_ context.Context, path string) (io.ReadCloser, error) {
	return s.client.Open(path)
}

func (s sftpStore) Write(ctx context.Context, name string, content io.Reader) error {
	if err := s.MakeFolder(ctx, path.Dir(name)); err != nil {
		return err
	}
	temp := path.Join(path.Dir(name), tempPrefix+rand.Text())
	file, err := s.client.Create(temp)
	if err != nil {
		return err
	}
	rename := s.client.Rename // This one refuses to replace a file, but is all that some servers have.
	if _, has := s.client.HasExtension("posix-rename@openssh.com"); has {
		rename = s.client.PosixRename
	}
	_, err = file.ReadFromWithConcurrency(cancellable{ctx, content}, 0)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = rename(temp, name)
	}
	if err != nil {
		_ = s.client.Remove(temp)
	}
	return err
}

func (s sftpStore) MakeFolder(_ context.Context, path string) error { return s.client.MkdirAll(path) }

func (s sftpStore) Remove(_ context.Context, path string, recursive bool) error {
	if info, err := s.client.Lstat(path); err == nil && info.IsDir() && recursive {
		return s.client.RemoveAll(path)
	}
	return s.client.Remove(path)
}

func (s sftpStore) Close() error {
	_ = s.client.Close()
	_ = s.conn.Close() // The context's end may have closed it already.
	return nil
}
