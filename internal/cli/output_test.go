package cli

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzOutput(f *testing.F) {
	for _, seed := range []string{"café 👩‍👩‍👧", "\x1b[2J\x1b]0;title\a", "a\rb\r\nc\td\b", "\u009b31m\x7f", "\x9b\xff", "\u202eevil\u2066", "a\n#2 operator: b\u2028c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		printed := func(asJSON bool, do func(*output)) string {
			var terminal strings.Builder
			do(&output{stdout: &terminal, stderr: &terminal, json: asJSON})
			assert.True(t, utf8.ValidString(terminal.String()))
			assert.NotRegexp(t, `[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{2028}-\x{202e}\x{2066}-\x{2069}]`, terminal.String())
			return terminal.String()
		}
		assert.Equal(t, 2, strings.Count(printed(false, func(o *output) { o.line("%s", text); o.note("%s", text) }), "\n"))
		assert.Equal(t, 2, strings.Count(printed(false, func(o *output) { o.table("", []string{"A"}, [][]string{{text}}) }), "\n"))
		assert.NotContains(t, printed(false, func(o *output) { o.write(o.stderr, fail(1, "%s", text).Error()) }), "\n")
		for line := range strings.Lines(printed(false, func(o *output) { o.block("  ", text) })) {
			assert.True(t, strings.HasPrefix(line, "  "))
		}
		var decoded string
		require.NoError(t, json.Unmarshal([]byte(printed(true, func(o *output) { o.result(text, nil) })), &decoded))
		assert.Equal(t, string([]rune(text)), decoded)
	})
}
