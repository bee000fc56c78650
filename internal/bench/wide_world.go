package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/emersion/go-smtp"
)

// world is the URLs of what Agora calls during a tour: an agent with a card, and a mail server.
type world struct{ agent, mail string }

func (r *rig) serveWorld(ctx context.Context) (world, error) {
	agent := httptest.NewServer(http.HandlerFunc(playAgent))
	r.onEnd(func() error { agent.Close(); return nil })
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return world{}, err
	}
	mail := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailSink{}, nil }))
	go func() { _ = mail.Serve(listener) }()
	r.onEnd(mail.Close)
	return world{agent: agent.URL, mail: "smtp://" + listener.Addr().String()}, nil
}

func playAgent(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	var call struct{ ID json.RawMessage }
	if json.NewDecoder(r.Body).Decode(&call) != nil {
		_, _ = fmt.Fprintf(w, `{"name":"Echo","description":"Answers.","version":"1","capabilities":{},"skills":[],
			"supportedInterfaces":[{"url":"http://%s/","protocolBinding":"JSONRPC","protocolVersion":"1.0"}]}`, r.Host)
		return
	}
	_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"message":{"messageId":"m","role":"ROLE_AGENT","parts":[{"text":"Hello"}]}}}`, call.ID)
}

type mailSink struct{}

func (mailSink) Mail(string, *smtp.MailOptions) error { return nil }
func (mailSink) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (mailSink) Reset()                               {}
func (mailSink) Logout() error                        { return nil }

func (mailSink) Data(message io.Reader) error {
	_, err := io.Copy(io.Discard, message)
	return err
}
