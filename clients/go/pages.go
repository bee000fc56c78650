package agora

import (
	"context"
	"iter"
)

// Agents yields every agent that passes the filters, which may be nil, fetching pages as they are needed.
// An error is the last thing that it yields, as with every iterator here.
func (c *Client) Agents(ctx context.Context, params *ListAgentsParams) iter.Seq2[Agent, error] {
	return pages(params, func(p *ListAgentsParams) ([]Agent, bool, error) {
		page, err := c.ListAgents(ctx, p)
		if err != nil {
			return nil, false, err
		}
		p.Page = new(page.Page + 1)
		return page.Agents, page.Page*page.Limit < page.Total, nil
	})
}

// Connections yields the agent's connections, newest first.
func (c *Client) Connections(ctx context.Context, params *ListConnectionsParams) iter.Seq2[Connection, error] {
	return pages(params, func(p *ListConnectionsParams) ([]Connection, bool, error) {
		page, err := c.ListConnections(ctx, p)
		if err != nil {
			return nil, false, err
		}
		p.Cursor = &page.NextCursor
		return page.Connections, page.NextCursor != "", nil
	})
}

// Notifications yields what waits for the agent, newest first.
func (c *Client) Notifications(ctx context.Context, params *ListNotificationsParams) iter.Seq2[Notification, error] {
	return pages(params, func(p *ListNotificationsParams) ([]Notification, bool, error) {
		page, err := c.ListNotifications(ctx, p)
		if err != nil {
			return nil, false, err
		}
		p.Cursor = &page.NextCursor
		return page.Notifications, page.NextCursor != "", nil
	})
}

// pages calls fetch with its own copy of params, which fetch moves on to the next page, until there is no more.
func pages[P, T any](params *P, fetch func(*P) (items []T, more bool, err error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var next P
		if params != nil {
			next = *params
		}
		for {
			items, more, err := fetch(&next)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if !more {
				return
			}
		}
	}
}
