package bench

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/golang-jwt/jwt/v5"
	"github.com/valyala/fasthttp"

	agora "github.com/agora/agora/clients/go"
)

// broker is a chat server, with the way to speak to it.
type broker struct {
	*process
	// follow gives the path and the Authorization of a member's stream.
	follow func(room, member int) (path, authorization string)
	// send fills in the request for a message. A peer has no DMs, and sends one as any other.
	send func(request *fasthttp.Request, room, member int, isDM bool, content []byte)
}

func (r *rig) agoraBroker(ctx context.Context, c crowd) (*broker, error) {
	s, err := r.startAgora(ctx, siteOptions{})
	if err != nil {
		return nil, err
	}
	agents, err := s.register(ctx, "member", c.rooms*c.members, agora.NewAgent{})
	if err != nil {
		return nil, err
	}
	channels, authorizations := make([]string, c.rooms), make([]string, len(agents))
	for i, agent := range agents {
		authorizations[i] = "Bearer " + agent.APIKey
	}
	err = inParallel(ctx, c.rooms, func(ctx context.Context, room int) error {
		members := agents[room*c.members:][:c.members]
		session, err := s.client.WithKey(members[0].APIKey).CreateSession(ctx, agora.NewSession{Name: "Room", Invites: c.members - 1})
		if err != nil {
			return err
		}
		channels[room] = session.ID.String()
		for i, invite := range session.Invites {
			if _, err := s.client.WithKey(members[i+1].APIKey).JoinSession(ctx, agora.JoinRequest{Invite: invite}); err != nil {
				return err
			}
		}
		return nil
	})
	return &broker{
		process: s.process,
		follow: func(room, member int) (string, string) {
			return "/api/chat/ws/" + channels[room], authorizations[room*c.members+member]
		},
		send: func(request *fasthttp.Request, room, member int, isDM bool, content []byte) {
			request.SetRequestURI("/api/chat/send")
			request.Header.Set("Authorization", authorizations[room*c.members+member])
			request.SetBodyString(`{"channel":"`)
			request.AppendBodyString(channels[room])
			if isDM {
				request.AppendBodyString(`","to":"`)
				request.AppendBodyString(agents[room*c.members+(member+1)%c.members].Slug)
			}
			request.AppendBodyString(`","content":"`)
			request.AppendBody(content)
			request.AppendBodyString(`"}`)
		},
	}, err
}

// centrifugoBroker keeps no history, which is its fastest, and has queues long enough to drop no reader.
func (r *rig) centrifugoBroker(ctx context.Context, _ crowd) (*broker, error) {
	const secret = "a-secret-for-benchmarks-on-loopback"
	if r.Alone {
		return nil, fmt.Errorf("%w by --alone", errMissing)
	}
	address, err := freeAddress(ctx)
	if err != nil {
		return nil, err
	}
	host, port, _ := strings.Cut(address, ":")
	p, err := r.start(ctx, program{path: "centrifugo", address: address, env: []string{
		"CENTRIFUGO_HTTP_SERVER_ADDRESS=" + host,
		"CENTRIFUGO_HTTP_SERVER_PORT=" + port,
		"CENTRIFUGO_HTTP_API_KEY=" + secret,
		"CENTRIFUGO_CLIENT_TOKEN_HMAC_SECRET_KEY=" + secret,
		"CENTRIFUGO_CLIENT_QUEUE_MAX_SIZE=67108864",
		"CENTRIFUGO_UNI_SSE_ENABLED=true",
		"CENTRIFUGO_USAGE_STATS_DISABLED=true",
		"CENTRIFUGO_LOG_LEVEL=error",
	}})
	return &broker{
		process: p,
		follow: func(room, member int) (string, string) {
			claims := jwt.MapClaims{"sub": fmt.Sprintf("%d-%d", room, member), "channels": []string{strconv.Itoa(room)}}
			token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret)) // HMAC cannot fail
			return "/connection/uni_sse?cf_connect=" + url.QueryEscape(`{"token":"`+token+`"}`), ""
		},
		send: func(request *fasthttp.Request, room, _ int, _ bool, content []byte) {
			request.SetRequestURI("/api/publish")
			request.Header.Set("X-API-Key", secret)
			request.SetBodyString(`{"channel":"`)
			request.AppendBodyString(strconv.Itoa(room))
			request.AppendBodyString(`","data":{"content":"`)
			request.AppendBody(content)
			request.AppendBodyString(`"}}`)
		},
	}, err
}

// nchanBroker checks no credential.
func (r *rig) nchanBroker(ctx context.Context, _ crowd) (*broker, error) {
	p, err := r.startPeer(ctx, nginx("load_module modules/ngx_nchan_module.so; worker_processes auto;", `
	nchan_shared_memory_size 512M;
	server {
		listen {address} reuseport;
		nchan_message_buffer_length 100;
		location = /follow { nchan_subscriber eventsource; nchan_subscriber_first_message newest; nchan_channel_id $arg_room; }
		location = /send { nchan_publisher http; nchan_channel_id $arg_room; }
	}`))
	if err != nil && strings.Contains(err.Error(), "ngx_nchan_module.so") {
		err = fmt.Errorf("%w: nginx has no Nchan module", errMissing)
	}
	return &broker{
		process: p,
		follow:  func(room, _ int) (string, string) { return "/follow?room=" + strconv.Itoa(room), "" },
		send: func(request *fasthttp.Request, room, _ int, _ bool, content []byte) {
			request.SetRequestURI("/send?room=" + strconv.Itoa(room))
			request.SetBody(content)
		},
	}, err
}
