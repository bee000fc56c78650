package validate

import "strings"

// cursor reads text by lines or by bytes, and knows its line number.
type cursor struct {
	rest   string
	number int
}

func (c *cursor) lineSize() int {
	if end := strings.IndexByte(c.rest, '\n'); end >= 0 {
		return end + 1
	}
	return len(c.rest)
}

// peek is the next line, trimmed.
func (c *cursor) peek() string { return strings.TrimSpace(c.rest[:c.lineSize()]) }

func (c *cursor) next() string { return strings.TrimSpace(c.take(c.lineSize())) }

func (c *cursor) take(size int) string {
	taken := c.rest[:size]
	c.rest, c.number = c.rest[size:], c.number+strings.Count(taken, "\n")
	return taken
}
