package upstream

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/agora/agora/gen/api"
)

// Interface is an endpoint for one version of A2A.
type Interface struct {
	Version api.A2AVersion
	URL     *url.URL
	Tenant  string
}

// offer is an interface as a card states it.
type offer struct {
	url, binding, version, tenant string
}

var bestFirst = []api.A2AVersion{api.A2AVersion10, api.A2AVersion03, api.A2AVersionLegacy}

func (c *Card) readInterfaces(root loose, base *url.URL) {
	offers := offersOf(root)
	for _, o := range offers {
		found := Interface{versionOf(o.version), resolve(base, o.url), o.tenant}
		switch {
		case o.binding != "" && !strings.HasPrefix(foldKey(o.binding), "jsonrpc"):
			c.warn("The %q interface is left out: Agora relays JSON-RPC only.", o.binding)
		case found.Version == "":
			c.warn("The interface for A2A %q is left out: Agora relays 1.0 and earlier.", o.version)
		case found.URL == nil:
			c.warn("A JSON-RPC interface is left out: it has no http or https URL.")
		case !slices.ContainsFunc(c.Interfaces, func(i Interface) bool { return i.Version == found.Version }):
			c.Interfaces = append(c.Interfaces, found)
		}
	}
	if len(c.Interfaces) == 0 {
		c.fallBack(offers, resolve(base, root.text("url", maxURL+1)), base)
	}
	slices.SortFunc(c.Interfaces, func(a, b Interface) int {
		return slices.Index(bestFirst, a.Version) - slices.Index(bestFirst, b.Version)
	})
	if n := len(c.Interfaces); n > 1 && c.Interfaces[n-2].Version == api.A2AVersion03 {
		c.Interfaces = c.Interfaces[:n-1] // a card has room for one version older than 1.0
	}
}

// fallBack lists a card that has no JSON-RPC interface at its main URL: the top-level one, or else the first.
func (c *Card) fallBack(offers []offer, main, base *url.URL) {
	for _, o := range offers {
		u := cmp.Or(main, resolve(base, o.url))
		if u == nil && !strings.Contains(o.url, "/") {
			u = resolve(base, "https://"+o.url) // gRPC's host:port
		}
		if u != nil {
			c.Interfaces = []Interface{{cmp.Or(versionOf(o.version), api.A2AVersion10), u, o.tenant}}
			c.warn("The card has no JSON-RPC interface. Calls go to its main URL, and fail unless that takes JSON-RPC.")
			return
		}
	}
}

// offersOf lists the interfaces in 1.0's shape, then those in 0.3's.
func offersOf(root loose) (offers []offer) {
	claimed := root.text("protocolVersion", maxLabel)
	read := func(key, version string) {
		for _, item := range root.list(key) {
			given := looseOf(item)
			offers = append(offers, offer{
				url:     given.text("url", maxURL+1),
				binding: cmp.Or(given.text("protocolBinding", maxLabel), given.text("transport", maxLabel)),
				version: cmp.Or(given.text("protocolVersion", maxLabel), version),
				tenant:  given.text("tenant", maxName),
			})
		}
	}
	read("supportedInterfaces", cmp.Or(claimed, "1.0"))
	if version := versionOf(claimed); version != api.A2AVersion03 && version != api.A2AVersionLegacy {
		if len(offers) > 0 {
			return offers // a top-level URL beside them promises nothing older
		}
		claimed = "0.3" // the shape is 0.3's, whatever the card says
	}
	if main := root.text("url", maxURL+1); main != "" {
		offers = append(offers, offer{url: main, binding: root.text("preferredTransport", maxLabel), version: claimed})
	}
	read("additionalInterfaces", claimed)
	return offers
}

// versionOf is empty for a version that Agora does not know.
func versionOf(stated string) api.A2AVersion {
	major, rest, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(stated), "v"), ".")
	switch minor, _, _ := strings.Cut(rest, "."); {
	case major == "1":
		return api.A2AVersion10
	case major == "0" && minor == "1":
		return api.A2AVersionLegacy
	case major == "0":
		return api.A2AVersion03
	}
	return ""
}
