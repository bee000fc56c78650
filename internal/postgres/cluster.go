package postgres

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
)

// cluster is an initialised PostgreSQL data directory that this process has
// claimed, with everything needed to start a postmaster on it.
type cluster struct {
	folder   folder
	name     string
	account  account
	binDir   string
	socket   socketDir
	settings map[string]string
	log      *slog.Logger
	releases []func() error
}

func openCluster(ctx context.Context, opts Options) (_ *cluster, err error) {
	c := &cluster{settings: opts.Settings, log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler))}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.close())
		}
	}()

	if c.folder, err = newFolder(opts.Dir); err != nil {
		return nil, err
	}
	unlock, err := c.folder.claim()
	if err != nil {
		return nil, err
	}
	c.releases = append(c.releases, unlock)

	major, err := c.folder.majorVersion()
	if err != nil {
		return nil, err
	}
	if c.account, err = accountFor(c.folder); err != nil {
		return nil, err
	}
	binDir, release, err := newBinaryFinder(c.account, c.log).find(ctx, major)
	if err != nil {
		return nil, explainMissingBinaries(c.folder, major, err)
	}
	c.binDir = binDir
	c.releases = append(c.releases, release)

	// Writes start here, so a cluster that we cannot run stays untouched.
	// A restored backup may have lost the modes that keep the socket private.
	if err := os.Chmod(c.folder.home(), 0o700); err != nil {
		return nil, err
	}
	if major == noCluster {
		err = c.initialise(ctx)
	} else {
		err = c.account.takeOver(ctx, c.folder.data())
	}
	if err != nil {
		return nil, err
	}

	if c.name, err = c.folder.clusterName(); err != nil {
		return nil, err
	}
	if c.socket, err = openSocketDir(c.folder.data()); err != nil {
		return nil, err
	}
	c.releases = append(c.releases, c.socket.close)
	return c, nil
}

func (c *cluster) close() (err error) {
	for _, release := range slices.Backward(c.releases) {
		err = errors.Join(err, release())
	}
	return err
}
