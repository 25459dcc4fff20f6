package mcp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/semver"
)

// readsInputSince is the first release known to take a declaration on standard input.
const readsInputSince = "2.1.328"

// Delegate returns the function for [store.Store.Delegate]. The client, which may be nil, is that
// of the starting folder. A change for another project is made by a client of its own, there.
func Delegate(
	ctx context.Context, client *claude.Client, places config.Places, now func() time.Time,
) func(store.ServerChange) error {
	return func(change store.ServerChange) error {
		there := places
		if change.Project != "" && change.Project != places.ProjectKey() {
			var err error
			there, err = locateProject(places, change.Project)
			if err != nil {
				return err
			}
		}
		if client != nil && there.Dir == places.Dir {
			return apply(ctx, client, there, change)
		}
		own := NewClient(there, now)
		defer own.Close()
		return apply(ctx, own, there, change)
	}
}

// locateProject finds the folder in which Claude Code writes under a key of .claude.json.
func locateProject(places config.Places, key string) (config.Places, error) {
	there, err := config.Locate(absoluteEnv(places), filepath.FromSlash(key))
	if err == nil && there.ProjectKey() != key {
		err = fmt.Errorf("%s is now part of the project %s", key, there.ProjectKey())
	}
	return there, err
}

func apply(
	ctx context.Context, client *claude.Client, places config.Places, change store.ServerChange,
) error {
	if change.Switch {
		return toggle(ctx, client, places, change)
	}

	scope := "user"
	if change.Project != "" {
		scope = "local"
	}
	if change.Old != nil {
		_, err := client.Command(ctx, claude.Quick, "", "mcp", "remove", "--scope", scope, "--", change.Name)
		if err != nil || change.New == nil {
			return err
		}
	}
	err := declare(ctx, client, scope, change.Name, change.New)
	if err != nil && change.Old != nil {
		return errors.Join(err, declare(ctx, client, scope, change.Name, change.Old))
	}
	return err
}

// toggle has the child turn a server on or off. The file decides whether that worked: the child
// answers before it has saved, and reports an error for a server that is on but does not connect.
func toggle(
	ctx context.Context, client *claude.Client, places config.Places, change store.ServerChange,
) error {
	const (
		maxSaveDelay = 3 * time.Second
		pause        = 10 * time.Millisecond
	)
	if err := Survey(config.Load(places)).checkToggle(); err != nil {
		return err
	}
	if err := client.RestartIfStale(ctx); err != nil {
		return err
	}
	enabled := change.New == nil
	request := Toggle.request(change.Name)
	request.Enabled = &enabled
	refusal := client.Do(ctx, request, nil)
	if _, isFault := errors.AsType[*claude.Fault](refusal); isFault {
		return refusal
	}
	for deadline := time.Now().Add(maxSaveDelay); time.Now().Before(deadline); time.Sleep(pause) {
		global, _ := places.ReadGlobal()
		if jsonedit.Equal(change.In(global), change.New) {
			return nil
		}
	}
	return refusal
}

// declare adds a server. The declaration may hold secrets, and any user of the machine can read
// a process's arguments, so it is one of them only for a release that takes it no other way.
func declare(
	ctx context.Context, client *claude.Client, scope, name string, declaration *jsonedit.Value,
) error {
	add := func(input, argument string) error {
		args := []string{"mcp", "add-json", "--scope", scope, "--", name, argument}
		_, err := client.Command(ctx, claude.Quick, input, args...)
		return err
	}
	err := add(declaration.String(), "-")
	if _, isFault := errors.AsType[*claude.Fault](err); err == nil || isFault {
		return err
	}
	if version := client.Version(ctx); version != "" && semver.Compare(version, readsInputSince) < 0 {
		return add("", declaration.String())
	}
	return err
}
