package bench

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"uuid"

	"github.com/valyala/fasthttp"
)

// callID stands for the call's own id in the templates below. The target copies the id, and the caller checks it.
const callID = "00000000-0000-0000-0000-000000000000"

// traffic is a kind of A2A call, and its reply.
type traffic struct {
	request, reply template
	events         int // if the reply is a stream, how often it is sent
}

// template is a body with the places of callID.
type template struct {
	text   []byte
	places []int
}

func newTemplate(format string, size int) (t template) {
	// Prose as agents send it, with the odd escape and a few letters outside ASCII.
	const prose = `The quarterly figures for the Zürich office are attached, with a summary of each \"open\" item and the person who follows it up.\n`
	room := max(size-len(format), 0)
	t.text = fmt.Appendf(nil, format, strings.Repeat(prose, room/len(prose))+strings.Repeat(".", room%len(prose)))
	for at := 0; bytes.Contains(t.text[at:], []byte(callID)); at += len(callID) {
		at += bytes.Index(t.text[at:], []byte(callID))
		t.places = append(t.places, at)
	}
	return t
}

// fill writes id into a copy of the template's text.
func (t template) fill(text, id []byte) []byte {
	for _, at := range t.places {
		copy(text[at:], id)
	}
	return text
}

func requestOf(method string, size int) template {
	return newTemplate(`{"jsonrpc":"2.0","id":"`+callID+`","method":"`+method+`","params":{"message":{"messageId":"`+callID+
		`","role":"ROLE_USER","parts":[{"text":"%s"}]}}}`, size)
}

func resultOf(result string) string {
	return `{"jsonrpc":"2.0","id":"` + callID + `","result":` + result + `}`
}

func messageTraffic(size int) traffic {
	return traffic{
		request: requestOf("SendMessage", size),
		reply:   newTemplate(resultOf(`{"message":{"messageId":"`+callID+`","role":"ROLE_AGENT","parts":[{"text":"%s"}]}}`), size),
	}
}

func taskTraffic(size int) traffic {
	return traffic{request: requestOf("SendMessage", size), reply: newTemplate(resultOf(`{"task":{"id":"`+callID+`","contextId":"`+callID+
		`","status":{"state":"TASK_STATE_COMPLETED"},"artifacts":[{"artifactId":"a","parts":[{"text":"%s"}]}]}}`), size)}
}

func streamTraffic(size, events int) traffic {
	return traffic{request: requestOf("SendStreamingMessage", size), events: events, reply: newTemplate("data: "+resultOf(`{"artifactUpdate":{"taskId":"`+callID+
		`","contextId":"`+callID+`","append":true,"artifact":{"artifactId":"a","parts":[{"text":"%s"}]}}}`)+"\n\n", size)}
}

// serveTarget plays the agents that are called, and the key service that nginx asks. It returns their address.
func (r *rig) serveTarget(ctx context.Context, t traffic) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &fasthttp.Server{Handler: t.answer, NoDefaultServerHeader: true}
	go func() { _ = server.Serve(listener) }()
	r.onEnd(server.Shutdown)
	return listener.Addr().String(), nil
}

func (t traffic) answer(c *fasthttp.RequestCtx) {
	if string(c.Path()) == "/key" {
		c.SetStatusCode(http.StatusNoContent)
		return
	}
	if len(c.PostBody()) != len(t.request.text) {
		c.SetStatusCode(http.StatusBadRequest) // as for a health probe
		return
	}
	id := c.PostBody()[t.request.places[0]:][:len(callID)]
	if t.events == 0 {
		c.SetContentType("application/json")
		c.SetBody(t.reply.text)
		t.reply.fill(c.Response.Body(), id)
		return
	}
	event := t.reply.fill(slices.Clone(t.reply.text), id)
	c.SetContentType("text/event-stream")
	c.SetBodyStreamWriter(func(w *bufio.Writer) {
		for i := 0; i < t.events && w.Flush() == nil; i++ {
			_, _ = w.Write(event)
		}
	})
}

// pair is a caller's credential, and the path of its target.
type pair struct{ authorization, path string }

// caller returns an operation that makes a call for the pair that next gives, and checks every byte of the reply.
func (t traffic) caller(client *fasthttp.HostClient, next func() pair) operation {
	var request fasthttp.Request
	var response fasthttp.Response
	body, wanted := slices.Clone(t.request.text), slices.Clone(t.reply.text)
	request.Header.SetMethod(http.MethodPost)
	request.Header.SetContentType("application/json")
	request.Header.Set("A2A-Version", "1.0")
	return func() (int, error) {
		p, id := next(), []byte(uuid.New().String())
		request.SetRequestURI(p.path)
		request.SetHost(client.Addr)
		request.Header.Set("Authorization", p.authorization)
		request.SetBodyRaw(t.request.fill(body, id))
		if err := client.Do(&request, &response); err != nil {
			return 0, err
		}
		units := max(t.events, 1)
		t.reply.fill(wanted, id)
		isRight := response.StatusCode() == http.StatusOK && len(response.Body()) == units*len(wanted)
		for piece := range slices.Chunk(response.Body(), len(wanted)) {
			isRight = isRight && bytes.Equal(piece, wanted)
		}
		if !isRight {
			return 0, fmt.Errorf("got status %d and %.200q", response.StatusCode(), response.Body())
		}
		return units, nil
	}
}
