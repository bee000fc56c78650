package web

import (
	"bytes"
	"net/http"
	"strings"
	"time"

	"github.com/agora/agora/internal/manual"
)

type manualView struct {
	Parts                []manual.Part
	Previous, Page, Next *manual.Page
}

func (p *Pages) manualContents(v *visit) error {
	return p.render(v, "manual", manualView{Parts: p.Manual.Parts})
}

func (p *Pages) manualPage(v *visit) error {
	slug, asMarkdown := strings.CutSuffix(v.r.PathValue("slug"), ".md")
	view := manualView{Parts: p.Manual.Parts}
	if view.Previous, view.Page, view.Next = p.Manual.Find(slug); view.Page == nil {
		return errNoPage
	}
	if !asMarkdown {
		return p.render(v, "manual_page", view)
	}
	v.w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	v.w.Header().Set("Access-Control-Allow-Origin", "*")
	http.ServeContent(v.w, v.r, "", time.Time{}, bytes.NewReader(view.Page.Source))
	return nil
}
