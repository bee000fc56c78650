package relay

import (
	"bytes"
	"encoding/base64"
	"encoding/json"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/relay/wire"
)

// These two methods are the only ones whose bodies the relay changes: a list of tasks, and an extended card.

type object = map[string]json.RawMessage

// withResult rebuilds a reply around a changed result. Of an error reply, it keeps the error.
func withResult(c *call, reply []byte, change func(result json.RawMessage) (any, error)) ([]byte, error) {
	var envelope object
	if json.Unmarshal(bytes.TrimPrefix(reply, wire.ByteOrderMark), &envelope) != nil {
		return nil, errBadReply
	}
	rebuilt := map[string]any{"jsonrpc": "2.0", "id": json.RawMessage(c.ID)}
	var err error
	switch isSet := func(name string) bool { return envelope[name] != nil && string(envelope[name]) != "null" }; {
	case isSet("error"):
		rebuilt["error"] = envelope["error"]
	case isSet("result"):
		rebuilt["result"], err = change(envelope["result"])
	default:
		err = errBadReply
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(rebuilt)
}

func (s *Service) rewriteCard(c *call, reply []byte) ([]byte, error) {
	version := api.A2AVersion10
	if c.Method.Legacy() {
		version = api.A2AVersion03
	}
	return withResult(c, reply, func(card json.RawMessage) (any, error) { return s.Cards.Rewrite(c.target, version, card) })
}

type taskList struct {
	Tasks         []json.RawMessage `json:"tasks"`
	NextPageToken string            `json:"nextPageToken"`
	PageSize      int               `json:"pageSize"`
	TotalSize     int               `json:"totalSize"`
}

// keepOwnTasks filters a list. The target's count and page token tell of other callers' tasks, so one is replaced and the other sealed.
func (s *Service) keepOwnTasks(c *call, reply []byte) ([]byte, error) {
	return withResult(c, reply, func(result json.RawMessage) (any, error) {
		var list taskList
		isBare := json.Unmarshal(result, &list.Tasks) == nil
		if !isBare && json.Unmarshal(result, &list) != nil {
			return nil, errBadReply
		}
		ids := make([]string, len(list.Tasks))
		for i, task := range list.Tasks {
			ids[i] = wire.ReadTask(task).Task
		}
		owners, err := s.Owners.lookUp(c.r.Context(), c.keys(taskKey, ids))
		own := []json.RawMessage{}
		for i, owner := range owners {
			if owner == c.caller.ID {
				own = append(own, list.Tasks[i])
			}
		}
		if isBare {
			return own, err
		}
		list.Tasks, list.TotalSize = own, len(own)
		if list.NextPageToken != "" {
			list.NextPageToken = base64.RawURLEncoding.EncodeToString(s.Registry.Secret.Seal(c.tokenPurpose(), []byte(list.NextPageToken)))
		}
		return list, err
	})
}

// openPageToken puts the target's own token back into a call.
func (s *Service) openPageToken(c *call) error {
	if len(c.PageToken) == 0 {
		return nil
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(c.PageToken[0]) // what does not decode does not open
	token, err := s.Registry.Secret.Open(c.tokenPurpose(), sealed)
	if err != nil {
		return errBadPageToken
	}
	quoted, err := json.Marshal(string(token))
	c.body = bytes.Replace(c.body, []byte(`"`+c.PageToken[0]+`"`), quoted, 1)
	return err
}

func (c *call) tokenPurpose() string {
	return "page token:" + c.caller.ID.String() + ":" + c.target.ID.String()
}
