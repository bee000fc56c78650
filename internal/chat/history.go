package chat

import "context"

const (
	smallPageBytes   = 256 << 10
	largePagesAtOnce = 2
)

// readPage reads a page for a caller. Large pages take turns, so that a crowd that asks for them
// holds neither the database's connections nor the memory that everyone else needs.
// isWhole reports whether a read got all that the page could hold, were there no limit on its bytes.
func (s *Service) readPage(ctx context.Context, read func(bytes int) ([]message, error), isWhole func([]message) bool) ([]message, error) {
	if messages, err := read(smallPageBytes); err != nil || isWhole(messages) {
		return messages, err
	}
	select {
	case s.largePages <- struct{}{}:
		defer func() { <-s.largePages }()
		return read(pageBytes)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
