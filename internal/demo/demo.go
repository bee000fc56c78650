// Package demo runs two sample A2A agents beside a server, and shows them at work.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	agora "github.com/agora/agora/clients/go"
)

const leaveTimeout = 5 * time.Second

// Demo is the two agents.
type Demo struct {
	greeter, shouter *agent
}

type agent struct {
	*agora.Registration
	server   string // where it reaches Agora
	client   *agora.Client
	listener net.Listener
	http     http.Server
}

// Listen opens the agents' sockets on loopback, so that the server can be told to allow them.
func Listen(ctx context.Context) (*Demo, error) {
	d := &Demo{greeter: &agent{}, shouter: &agent{}}
	for _, a := range d.agents() {
		var err error
		if a.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *Demo) agents() []*agent { return []*agent{d.greeter, d.shouter} }

// Endpoints is the agents' addresses.
func (d *Demo) Endpoints() (endpoints []netip.AddrPort) {
	for _, a := range d.agents() {
		endpoints = append(endpoints, a.listener.Addr().(*net.TCPAddr).AddrPort())
	}
	return endpoints
}

// Join registers the agents with the server at the URL, and starts to serve them.
func (d *Demo) Join(ctx context.Context, server string) error {
	if err := d.shouter.join(ctx, server, shouterProfile, shout); err != nil {
		return err
	}
	return d.greeter.join(ctx, server, greeterProfile, d.greet)
}

func (a *agent) join(ctx context.Context, server string, profile agora.NewAgent, execute a2asrv.AgentExecutorFunc) (err error) {
	a.server, profile.URL = server, "http://"+a.listener.Addr().String()
	a.client, a.Registration, err = agora.Register(ctx, server, profile)
	if agora.ErrorCode(err) == "slug_taken" {
		profile.Slug += "-" + strings.ToLower(rand.Text()[:4])
		a.client, a.Registration, err = agora.Register(ctx, server, profile)
	}
	if err != nil {
		return fmt.Errorf("register the demo agent %s: %w", profile.Slug, err)
	}
	handler := a2asrv.NewHandler(execute)
	current, legacy := a2asrv.NewJSONRPCHandler(handler), a2av0.NewJSONRPCHandler(handler)
	a.http.ReadHeaderTimeout = leaveTimeout
	a.http.Handler = agora.NewVerifier(a.ID, a.SigningSecret).Middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("A2A-Version"), "1.") {
			current.ServeHTTP(w, r)
		} else {
			legacy.ServeHTTP(w, r)
		}
	}))
	go func() { _ = a.http.Serve(a.listener) }() // until Leave
	return nil
}

// Leave deletes the agents, whose keys have been printed, and stops them. The server must still be running.
func (d *Demo) Leave() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	for _, a := range d.agents() {
		if a.Registration != nil {
			err = errors.Join(err, a.client.DeleteAgent(ctx, a.Slug))
		}
		err = errors.Join(err, a.http.Close())
	}
	return err
}
