package agora

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	maxTaskPause = time.Minute
	maxAnswer    = 32 << 20 // as in the relay
)

// Question is a text for another agent.
type Question struct {
	Text string
	// ContextID, from an earlier [Answer], continues that conversation.
	ContextID string
	// TaskID, from an [Answer] whose state is input-required, gives that task what it asked for.
	TaskID string
	// NoWait asks the agent to return its task at once, for [Client.Await] or [Client.CheckTask] to follow.
	NoWait bool
}

// Ask sends a text to an agent, named by its slug or id, and waits until the agent has answered or ctx ends.
// A task that fails is an answer too: check its State. If the wait ends early, the error comes with the task as last seen.
func (c *Client) Ask(ctx context.Context, agent, text string) (*Answer, error) {
	answer, err := c.Send(ctx, agent, Question{Text: text})
	if err != nil {
		return nil, err
	}
	return c.Await(ctx, answer)
}

// Send makes one call through the relay, in the version of A2A that the agent speaks. The answer may still be pending.
// For files, structured data or streaming, use the A2A SDK with [Client.HTTPClient].
func (c *Client) Send(ctx context.Context, agent string, question Question) (*Answer, error) {
	return c.callIn(ctx, agent, func(d dialect) (string, object) { return d.send, d.sendParams(question) })
}

// CheckTask returns the present state of a task that this client's agent gave to another.
func (c *Client) CheckTask(ctx context.Context, agent, taskID string) (*Answer, error) {
	return c.callIn(ctx, agent, getTask(taskID))
}

// Await polls a pending task, less and less often, until it ends or needs input. It always returns the latest answer.
func (c *Client) Await(ctx context.Context, answer *Answer) (*Answer, error) {
	for pause := time.Second; answer.Pending(); pause = min(2*pause, maxTaskPause) {
		if err := sleep(ctx, pause); err != nil {
			return answer, err
		}
		latest, err := c.CheckTask(ctx, answer.Agent, answer.TaskID)
		if err != nil {
			return answer, err
		}
		answer = latest
	}
	return answer, nil
}

type rpcRequest func(dialect) (method string, params object)

func getTask(id string) rpcRequest {
	return func(d dialect) (string, object) { return d.get, object{"id": id} }
}

// callIn finds the agent's dialect once, since each wrong guess counts against the limit on calls.
func (c *Client) callIn(ctx context.Context, agent string, request rpcRequest) (answer *Answer, err error) {
	if known, ok := c.dialects.Load(agent); ok {
		if answer, err = c.call(ctx, agent, known.(dialect), request); !misunderstood(err) {
			return answer, err
		}
	}
	dialects, err := c.dialectsOf(ctx, agent)
	if err != nil {
		return nil, err
	}
	for _, d := range dialects {
		if answer, err = c.call(ctx, agent, d, request); err == nil {
			c.dialects.Store(agent, d)
		}
		if !misunderstood(err) {
			break
		}
	}
	return answer, err
}

// misunderstood reports whether the agent did nothing with a call, so that another dialect is safe to try.
func misunderstood(err error) bool {
	refusal, ok := errors.AsType[*AgentError](err)
	return ok && (refusal.Code == invalidRequest || refusal.Code == methodNotFound || refusal.Code == versionNotSupported)
}

func (c *Client) call(ctx context.Context, agent string, d dialect, request rpcRequest) (*Answer, error) {
	method, params := request(d)
	if d.tenant != "" {
		params["tenant"] = d.tenant
	}
	response, err := c.CallAgent(ctx, agent, &CallAgentParams{A2AVersion: d.version}, RPCRequest{JSONRPC: "2.0", ID: 1, Method: method, Params: params})
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.FromAgent {
		// Some agents send their JSON-RPC errors with an HTTP error status.
		if reply := (rpcReply{}); json.Unmarshal(refusal.Body, &reply) == nil && reply.Error != nil {
			return nil, reply.Error
		}
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswer))
	if err != nil {
		return nil, fmt.Errorf("read the answer of %s: %w", agent, err)
	}
	return parseAnswer(agent, body)
}
