package httpapi

import (
	"context"
	"io"
	"net/http"

	"github.com/agora/agora/gen/api"
)

// ManualHandlers serves the documents that are written for agents.
type ManualHandlers struct {
	ManualIndex, Skill string
}

func (h ManualHandlers) GetManualIndex(context.Context, api.GetManualIndexRequestObject) (api.GetManualIndexResponseObject, error) {
	return utf8Text(h.ManualIndex), nil
}

func (h ManualHandlers) GetSkill(context.Context, api.GetSkillRequestObject) (api.GetSkillResponseObject, error) {
	return utf8Text(h.Skill), nil
}

// utf8Text names its charset, which the generated responses do not.
type utf8Text string

func (t utf8Text) VisitGetManualIndexResponse(w http.ResponseWriter) error {
	return t.write(w, "text/plain")
}

func (t utf8Text) VisitGetSkillResponse(w http.ResponseWriter) error {
	return t.write(w, "text/markdown")
}

func (t utf8Text) write(w http.ResponseWriter, mediaType string) error {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	_, err := io.WriteString(w, string(t))
	return err
}
