package apitest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const browserPatience = time.Minute

// Browser is one tab of a headless Chromium. Selectors are CSS, and each method waits for its element.
type Browser struct {
	t    testing.TB
	site string
	tab  context.Context
}

// Browser starts Chromium until the test ends. It can reach only loopback.
// An uncaught exception or a breach of the content security policy fails the test.
func (s Site) Browser() *Browser {
	s.t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(allocator)
	s.t.Cleanup(stop)
	require.NoError(s.t, chromedp.Do(tab), "this test needs Chromium or Chrome")

	console, watched := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range console {
			if err == nil && (message.IsException() || message.Source == "security") {
				s.t.Errorf("browser console: %s", message)
			}
		}
	}()
	s.t.Cleanup(func() {
		closeTab()
		<-watched
	})
	return &Browser{s.t, s.URL, tab}
}

func (b *Browser) browse[T any](what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, browserPatience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err, what)
	return result
}

// Do runs any other actions.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.browse("browser actions", chromedp.Steps(steps...))
}

// Open loads a path of the site, or a whole URL.
func (b *Browser) Open(address string) {
	b.t.Helper()
	if address[0] == '/' {
		address = b.site + address
	}
	b.browse("open "+address, chromedp.Navigate(address))
}

// Click clicks something that stays on the page.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.browse("click "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Follow clicks a link or a form's button, and waits for the next page.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, browserPatience)
	defer cancel()
	_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
	require.NoError(b.t, err, "follow "+selector)
}

// Fill replaces what a control holds.
func (b *Browser) Fill(selector, text string) {
	b.t.Helper()
	b.browse("fill "+selector, chromedp.SetValue(chromedp.CSS(selector), text))
}

// Text is the visible text of the first match.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return b.browse("read "+selector, chromedp.Text(chromedp.CSS(selector)))
}

// WaitText waits until the first match holds the text.
func (b *Browser) WaitText(selector, text string) {
	b.t.Helper()
	const holds = `(selector, text) => document.querySelector(selector)?.textContent.includes(text)`
	b.browse(fmt.Sprintf("wait for %q in %s", text, selector), chromedp.PollFunction[bool](holds,
		chromedp.WithPollingArgs(selector, text), chromedp.WithPollingMutation(), chromedp.WithPollingTimeout(browserPatience)))
}

// Eval is the value of a JavaScript expression.
func (b *Browser) Eval(expression string) any {
	b.t.Helper()
	return b.browse(expression, chromedp.Evaluate[any](expression, chromedp.EvalAwaitPromise))
}

// Look checks that the page fits a phone and a desktop without scrolling sideways.
// If AGORA_SCREENSHOTS names a folder, it saves a picture of each there, the phone's in the dark scheme.
func (b *Browser) Look(name string) {
	b.t.Helper()
	for _, screen := range []struct {
		name, scheme string
		width        int64
	}{{"phone", "dark", 375}, {"desktop", "light", 1280}} {
		b.browse("resize", chromedp.EmulateViewport(screen.width, 800))
		assert.Equal(b.t, true, b.Eval(`document.fonts.ready.then(() => document.documentElement.scrollWidth <= innerWidth)`),
			"%s is wider than a %s", name, screen.name)
		if folder := os.Getenv("AGORA_SCREENSHOTS"); folder != "" {
			_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
			})
			require.NoError(b.t, err)
			picture := b.browse("screenshot", chromedp.FullScreenshot(100))
			require.NoError(b.t, os.WriteFile(filepath.Join(folder, name+"-"+screen.name+".png"), picture, 0o600))
		}
	}
}
