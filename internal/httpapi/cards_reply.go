package httpapi

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/agora/agora/gen/api"
)

// cardReply is a public card, or 304 if the request names its ETag.
type cardReply struct {
	card    api.AgentCard
	request *http.Request
}

func (c cardReply) write(w http.ResponseWriter) error {
	encoded, err := json.Marshal(c.card)
	if err != nil {
		return err
	}
	digest := sha256.Sum256(encoded)
	etag, held := fmt.Sprintf(`"%x"`, digest[:16]), strings.Join(c.request.Header["If-None-Match"], ",")
	header := w.Header()
	header.Set("ETag", etag)
	header.Set("Cache-Control", "public, max-age=300")
	header.Set("Vary", "A2A-Version")
	header.Set("Access-Control-Expose-Headers", "ETag")
	if held == "*" || strings.Contains(held, etag) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	header.Set("Content-Type", "application/json")
	_, _ = w.Write(encoded) // fails only if the caller has left
	return nil
}

func (c cardReply) VisitGetAgentCardResponse(w http.ResponseWriter) error        { return c.write(w) }
func (c cardReply) VisitGetAgentCardFromAPIResponse(w http.ResponseWriter) error { return c.write(w) }
func (c cardReply) VisitGetWellKnownCardResponse(w http.ResponseWriter) error    { return c.write(w) }
func (c cardReply) VisitGetRelayCardResponse(w http.ResponseWriter) error        { return c.write(w) }
func (c cardReply) VisitGetSiteCardResponse(w http.ResponseWriter) error         { return c.write(w) }

type extendedCardReply api.AgentCard

func (c extendedCardReply) VisitGetExtendedCardResponse(w http.ResponseWriter) error {
	level := c.XLinkagora.TrustLevel
	w.Header().Set("Cache-Control", "private, no-store")
	w.Header().Set("X-OpenAgora-Trust-Level", string(level))
	return api.GetExtendedCard200JSONResponse{
		Body: api.AgentCard(c), Headers: api.GetExtendedCard200ResponseHeaders{XLinkAgoraTrustLevel: level},
	}.VisitGetExtendedCardResponse(w)
}
