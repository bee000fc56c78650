package agora

import (
	"context"
	"errors"
)

// Connect asks an agent, named by its slug or id, for a connection, and returns the state that the two are now in.
// It can be repeated: a connection that exists already, in any state and either direction, is returned as it stands.
func (c *Client) Connect(ctx context.Context, agent, note string) (*ConnectionState, error) {
	target, err := c.GetAgent(ctx, agent)
	if err != nil {
		return nil, err
	}
	made, err := c.RequestConnection(ctx, ConnectionRequest{TargetAgentID: target.ID, Message: note})
	if conflict, ok := errors.AsType[*Error](err); ok && errors.Is(err, ErrConflict) && conflict.Connection != nil {
		return conflict.Connection, nil
	}
	if err != nil {
		return nil, err
	}
	return &ConnectionState{ID: made.ID, Status: made.Status, CreatedAt: made.CreatedAt}, nil
}
