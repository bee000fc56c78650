package chat

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agora/agora/gen/db"
	"github.com/agora/agora/internal/fault"
	"github.com/agora/agora/internal/store"
)

// MaxContent is the most bytes in a message.
const MaxContent = 64 << 10

var (
	errEmpty    = fault.Field("content", "must not be empty").WithCode(fault.Invalid, "empty_content")
	errTooLarge = fault.Field("content", "must be at most %d bytes of UTF-8", MaxContent).WithCode(fault.Invalid, "content_too_large")
	errNotText  = fault.Field("content", "must be UTF-8 without a NUL character")
	errClosed   = fault.New(fault.Conflict, "channel_closed", "This session has ended, and its channel takes no more messages")
)

// CheckContent refuses what cannot be a message.
func CheckContent(content string) error {
	switch {
	case content == "":
		return errEmpty
	case len(content) > MaxContent:
		return errTooLarge
	case !utf8.ValidString(content) || strings.Contains(content, "\x00"):
		return errNotText
	}
	return nil
}

// Draft is a message to be stored. From and To are seats' numbers, Operator, or for To, Everyone.
type Draft struct {
	ChannelID int64
	From, To  int
	Content   string
}

func (d Draft) row() db.Message {
	return db.Message{ChannelID: d.ChannelID, Sender: d.From, Recipient: d.To, Content: d.Content}
}

// Receipt says where and when a draft was stored.
type Receipt struct {
	Index     int64
	Timestamp int64
}

// Append stores drafts in tx, and delivers them once it commits. Their channels stay locked until then.
func (s *Service) Append(ctx context.Context, tx *store.Tx, drafts ...Draft) ([]Receipt, error) {
	if len(drafts) == 0 {
		return nil, nil
	}
	rows, channels := make([]*db.Message, len(drafts)), map[int64]bool{}
	for i, d := range drafts {
		if err := CheckContent(d.Content); err != nil {
			return nil, err
		}
		rows[i], channels[d.ChannelID] = new(d.row()), true
	}
	if err := insert(ctx, tx.Queries, rows); err != nil {
		return nil, err
	}
	receipts := make([]Receipt, len(rows))
	for i, row := range rows {
		if row.Index == 0 {
			return nil, errClosed
		}
		receipts[i] = Receipt{row.Index, row.SentAt.UnixMilli()}
	}
	tx.AfterCommit(func() {
		for id := range channels {
			s.wakeOthers(id)
			s.refresh(s.hub.find(id))
		}
	})
	return receipts, nil
}

// insert stores rows, and gives each its time and its index: a new one, minus that of the
// earlier message with its idempotency key, or 0 if its channel is closed.
func insert(ctx context.Context, q *db.Queries, rows []*db.Message) error {
	type once struct {
		channel int64
		sender  int
		key     string
	}
	n := len(rows)
	batch := db.MessageAppendParams{
		ChannelIds: make([]int64, 0, n), Senders: make([]int, 0, n), Recipients: make([]int, 0, n),
		Contents: make([]string, 0, n), Keys: make([]string, 0, n), SentAt: time.Now(),
	}
	// The statement sees only earlier commits, so a key that comes twice in one batch is sent once.
	places, keyed := make([]int, n), map[once]int{}
	for i, row := range rows {
		places[i] = len(batch.Keys)
		key := ""
		if row.IdempotencyKey != nil {
			key = *row.IdempotencyKey
			if place, ok := keyed[once{row.ChannelID, row.Sender, key}]; ok {
				places[i] = place
				continue
			}
			keyed[once{row.ChannelID, row.Sender, key}] = places[i]
		}
		batch.ChannelIds, batch.Contents = append(batch.ChannelIds, row.ChannelID), append(batch.Contents, row.Content)
		batch.Senders, batch.Recipients = append(batch.Senders, row.Sender), append(batch.Recipients, row.Recipient)
		batch.Keys = append(batch.Keys, key)
	}
	indexes, err := q.MessageAppend(ctx, batch)
	if err != nil {
		return err
	}
	for i, row := range rows {
		row.Index, row.SentAt = indexes[places[i]], batch.SentAt
		indexes[places[i]] = min(row.Index, -row.Index) // for any later row with this key
	}
	return nil
}
