package upstream

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/agora/agora/internal/outbound"
)

// readLinks keeps no link that would give the agent's address away.
func (c *Card) readLinks(root loose, base *url.URL) {
	link := func(name, raw string) string {
		u := resolve(base, raw)
		if u == nil {
			return ""
		}
		if sameHost(u, base) || slices.ContainsFunc(c.Interfaces, func(i Interface) bool { return sameHost(u, i.URL) }) {
			c.warn("%s is left out, because it would show the agent's host.", name)
			return ""
		}
		return u.String()
	}
	provider := root.object("provider")
	c.Provider = cmp.Or(provider.text("organization", maxName), provider.text("name", maxName), root.text("provider", maxName))
	c.ProviderURL = link("provider.url", provider.text("url", maxURL+1))
	c.IconURL = link("iconUrl", root.text("iconUrl", maxURL+1))
	c.DocumentationURL = link("documentationUrl", root.text("documentationUrl", maxURL+1))
}

func sameHost(a, b *url.URL) bool { return strings.EqualFold(a.Hostname(), b.Hostname()) }

// resolve returns nil for anything but an http or https URL, or a path on base's host.
func resolve(base *url.URL, raw string) *url.URL {
	if strings.HasPrefix(raw, "/") {
		if whole, err := base.Parse(raw); err == nil {
			raw = whole.String()
		}
	}
	u, err := outbound.ParseURL("url", raw)
	if err != nil || len(raw) > maxURL {
		return nil
	}
	return u
}
