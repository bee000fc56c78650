package bench

import (
	"context"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"

	agora "github.com/agora/agora/clients/go"
)

const setUpWorkers = 16

// site is a running Agora, with its embedded PostgreSQL.
type site struct {
	*process
	url     string
	dataDir string
	client  *agora.Client // with no key
	plain   *http.Client  // on the same connections, with no retries
}

// siteOptions says how to run Agora. The zero value is a new site that may use every core.
type siteOptions struct {
	oneCore bool
	watched bool // it serves metrics
	dataDir string
	args    []string
}

// startAgora runs Agora as it is shipped, but for the throttles that would stop one address from playing a crowd.
func (r *rig) startAgora(ctx context.Context, options siteOptions) (s *site, err error) {
	s = &site{dataDir: options.dataDir}
	if s.dataDir == "" {
		if s.dataDir, err = r.folder("data"); err != nil {
			return nil, err
		}
	}
	address, err := freeAddress(ctx)
	if err != nil {
		return nil, err
	}
	if options.watched || r.Profiles != "" {
		metrics, err := freeAddress(ctx)
		if err != nil {
			return nil, err
		}
		r.metrics, options.args = "http://"+metrics, append(options.args, "--metrics-listen", metrics)
	}
	s.process, err = r.start(ctx, program{
		path: r.Agora, address: address, oneCore: options.oneCore,
		args: append([]string{"serve", "--listen", address, "--data-dir", s.dataDir, "--allow-targets", "127.0.0.1", "--abuse-limits", "off"}, options.args...),
	})
	if err != nil {
		return nil, err
	}
	s.url = "http://" + address
	transport := &http.Transport{MaxIdleConnsPerHost: 256}
	r.onEnd(func() error { transport.CloseIdleConnections(); return nil })
	s.plain = &http.Client{Transport: transport}
	if s.client, err = agora.New(s.url, "", agora.WithHTTPClient(s.plain)); err != nil {
		return nil, err
	}
	// It listens a moment before it answers.
	_, err = s.client.GetLiveness(ctx)
	return s, err
}

// register adds count agents like the template, named prefix-0 and so on.
func (s *site) register(ctx context.Context, prefix string, count int, template agora.NewAgent) ([]*agora.Registration, error) {
	agents := make([]*agora.Registration, count)
	return agents, inParallel(ctx, count, func(ctx context.Context, i int) (err error) {
		agent := template
		agent.Name = fmt.Sprintf("%s-%d", prefix, i)
		agent.Slug = agent.Name
		agents[i], err = s.client.RegisterAgent(ctx, agent)
		return err
	})
}

// inParallel calls do for each number below count, a few at a time, until one fails.
func inParallel(ctx context.Context, count int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(setUpWorkers)
	for i := 0; i < count && ctx.Err() == nil; i++ {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}
