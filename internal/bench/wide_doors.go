package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/agora/agora/internal/contract"
)

// The ways into Agora, each with a table in the report.
const (
	starting    = "Start-up"
	overHTTP    = "HTTP"
	goClient    = "Go client"
	overMCP     = "MCP"
	commandLine = "Command line"
	pages       = "Pages"
)

const stepTimeout = time.Minute

// sender makes a step's request with a key, if it has one, and returns the answer.
type sender func(ctx context.Context, s step, key string) ([]byte, error)

func (v *visit) door(s step, withClient bool) (string, sender) {
	switch {
	case s.verb == "tool":
		return overMCP, v.callTool
	case s.verb == "agora":
		return commandLine, v.runCommand
	case s.operation == nil:
		return pages, v.sendHTTP
	case withClient:
		return goClient, v.callClient
	}
	return overHTTP, v.sendHTTP
}

func (v *visit) httpClient(s step) *http.Client {
	client := &http.Client{
		Transport: v.transport, Timeout: stepTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if s.who == "person" {
		client.Jar = v.signIn
	}
	return client
}

func (v *visit) sendHTTP(ctx context.Context, s step, key string) ([]byte, error) {
	return v.sendWith(ctx, v.httpClient(s), s, key)
}

// sendWith reads a whole reply, or a stream's first event.
func (v *visit) sendWith(ctx context.Context, client *http.Client, s step, key string) (answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, s.verb, v.url+s.target, strings.NewReader(s.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("A2A-Version", "1.0")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	reply, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	if strings.HasPrefix(reply.Header.Get("Content-Type"), contract.EventStream) {
		for lines := bufio.NewReader(reply.Body); err == nil && !bytes.HasPrefix(answer, []byte("data:")); {
			answer, err = lines.ReadBytes('\n')
		}
		return answer, err
	}
	answer, err = io.ReadAll(reply.Body)
	// JSON-RPC reports its errors with 200.
	if reply.StatusCode >= http.StatusMultipleChoices || strings.Contains(s.body, `"jsonrpc"`) && !bytes.Contains(answer, []byte(`"result"`)) {
		return nil, fmt.Errorf("%s: %.200q", reply.Status, answer)
	}
	return answer, err
}

func (v *visit) callMCP(ctx context.Context, key, method, params string, result any) error {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	answer, err := v.sendHTTP(ctx, step{verb: http.MethodPost, target: "/mcp", body: body}, key)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, &struct{ Result any }{result})
}

func (v *visit) callTool(ctx context.Context, s step, key string) ([]byte, error) {
	var result struct {
		IsError bool
		Content [1]struct{ Text string }
	}
	err := v.callMCP(ctx, key, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, s.target, cmp.Or(s.body, "{}")), &result)
	if result.IsError {
		return nil, fmt.Errorf("%.200s", result.Content[0].Text)
	}
	return []byte(result.Content[0].Text), err
}

func (v *visit) toolNames(ctx context.Context) (names []string, err error) {
	var result struct{ Tools []struct{ Name string } }
	err = v.callMCP(ctx, "", "tools/list", "{}", &result)
	for _, tool := range result.Tools {
		names = append(names, tool.Name)
	}
	return names, err
}

func (v *visit) runCommand(ctx context.Context, s step, key string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, v.program, strings.Fields(s.target)...)
	command.Env = []string{"AGORA_URL=" + v.url, "AGORA_API_KEY=" + key, "AGORA_DATA_DIR=" + v.dir, "AGORA_JSON=true"}
	var complaint strings.Builder
	command.Stderr = &complaint
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %.200s", err, complaint.String())
	}
	return printed, nil
}
