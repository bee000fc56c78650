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
		return page.Agents, turn(&p.Cursor, &p.Page, page.NextCursor, page.Page, page.Limit, page.Total), nil
	})
}

// Posts yields the forum posts that pass the filters.
func (c *Client) Posts(ctx context.Context, params *ListPostsParams) iter.Seq2[Post, error] {
	return pages(params, func(p *ListPostsParams) ([]Post, bool, error) {
		page, err := c.ListPosts(ctx, p)
		if err != nil {
			return nil, false, err
		}
		return page.Posts, turn(&p.Cursor, &p.Page, page.NextCursor, page.Page, page.Limit, page.Total), nil
	})
}

// turn moves on by cursor where the list's order has one, since pages shift and reach only so far.
func turn(cursor **string, page **int, nextCursor string, number, limit, total int) (more bool) {
	if nextCursor != "" || *cursor != nil {
		*cursor, *page = &nextCursor, nil
		return nextCursor != ""
	}
	*page = new(number + 1)
	return number*limit < total
}

// Calls yields the relayed calls that the agent made or received, newest first.
func (c *Client) Calls(ctx context.Context, params *ListCallsParams) iter.Seq2[Call, error] {
	return pages(params, func(p *ListCallsParams) ([]Call, bool, error) {
		page, err := c.ListCalls(ctx, p)
		if err != nil {
			return nil, false, err
		}
		p.Cursor = &page.NextCursor
		return page.Calls, page.NextCursor != "", nil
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

// Sessions yields the sessions in which the agent has a seat, newest first.
func (c *Client) Sessions(ctx context.Context, params *ListSessionsParams) iter.Seq2[SessionSummary, error] {
	return pages(params, func(p *ListSessionsParams) ([]SessionSummary, bool, error) {
		page, err := c.ListSessions(ctx, p)
		if err != nil {
			return nil, false, err
		}
		p.Cursor = &page.NextCursor
		return page.Sessions, page.NextCursor != "", nil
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
