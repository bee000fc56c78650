package cli

import (
	"context"
	"io"
	"iter"
	"os"
	"strings"
	"unicode/utf8"
)

// maxText is the most that any operation takes. The server applies the smaller limits.
const maxText = 16 << 20

// handle names an agent or a seat. It may start with @, as the site and this command print it.
type handle string

func (h *handle) UnmarshalText(text []byte) error {
	*h = handle(strings.TrimPrefix(strings.TrimSpace(string(text)), "@"))
	return nil
}

// words is a text given as arguments, or as "-" for standard input.
type words []string

func (w words) read(ctx context.Context) (string, error) {
	text := strings.Join(w, " ")
	if text == "-" {
		var err error
		if text, err = readInput(ctx); err != nil {
			return "", err
		}
		text = strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "\n")
	}
	if !utf8.ValidString(text) {
		return "", fail(exitRefused, "the text is not UTF-8")
	}
	return text, nil
}

// readInput gives up with ctx, since a read of the terminal does not notice Ctrl-C.
func readInput(ctx context.Context) (string, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(io.LimitReader(os.Stdin, maxText+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if len(text) > maxText {
			return "", fail(exitRefused, "the text is larger than 16 MiB")
		}
		return string(text), err
	}
}

// collect reads a whole list. It is never nil, so that an empty one prints as [].
func collect[T any](items iter.Seq2[T, error]) ([]T, error) {
	all := []T{}
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// rowsOf makes a table's row of each item.
func rowsOf[T any](items []T, row func(T) []string) [][]string {
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return rows
}
