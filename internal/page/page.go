// Package page reads the contract's two ways of paging. Zero values mean the contract's defaults.
package page

import (
	"cmp"
	"uuid"

	"github.com/agora/agora/internal/fault"
)

// Numbered is a page asked for by `page` and `limit`.
type Numbered struct {
	Number, Size int
}

// ByNumber fills in the defaults.
func ByNumber(number, size int) Numbered { return Numbered{cmp.Or(number, 1), cmp.Or(size, 20)} }

// Skip is how many rows come before the page.
func (p Numbered) Skip() int { return (p.Number - 1) * p.Size }

// Cursor is a page of a newest-first list, asked for by `cursor` and `limit`.
type Cursor struct {
	Before uuid.UUID
	Size   int
}

// ByCursor fills in the defaults.
func ByCursor(cursor string, size int) (Cursor, error) {
	p := Cursor{Before: uuid.Max(), Size: cmp.Or(size, 50)}
	if cursor != "" && p.Before.UnmarshalText([]byte(cursor)) != nil {
		return p, fault.Field("cursor", "is not a next_cursor from this list")
	}
	return p, nil
}

// Fetch is how many rows to ask for: one more than fit, to learn whether the list goes on.
func (p Cursor) Fetch() int { return p.Size + 1 }

// Cut trims fetched rows to the page, and returns the next cursor if there is more.
func (p Cursor) Cut[T any](rows []T, id func(T) uuid.UUID) ([]T, string) {
	if len(rows) <= p.Size {
		return rows, ""
	}
	return rows[:p.Size], id(rows[p.Size-1]).String()
}
