package web

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/actor"
	"github.com/agora/agora/internal/fault"
)

//go:embed templates styles assets
var files embed.FS

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func parseTemplates(funcs template.FuncMap) (map[string]*template.Template, error) {
	shared, err := template.New("").Funcs(funcs).ParseFS(files, "templates/parts/*.html")
	if err != nil {
		return nil, err
	}
	names, err := fs.Glob(files, "templates/*.html")
	if err != nil {
		return nil, err
	}
	pages := map[string]*template.Template{}
	for _, name := range names {
		if pages[strings.TrimSuffix(path.Base(name), ".html")], err = template.Must(shared.Clone()).ParseFS(files, name); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// frame is what the layout sees. A page's own templates see only its View.
type frame struct {
	Person *actor.Person
	Path   string
	View   any
}

// In reports whether the page lies under one of the paths.
func (f frame) In(paths ...string) bool {
	for _, section := range paths {
		if strings.HasPrefix(f.Path+"/", section+"/") {
			return true
		}
	}
	return false
}

// render answers with templates/<name>.html.
func (p *Pages) render(v *visit, name string, view any) error {
	return p.renderStatus(v, http.StatusOK, name, view)
}

// renderStatus writes nothing unless the whole page renders.
func (p *Pages) renderStatus(v *visit, status int, name string, view any) error {
	var page bytes.Buffer
	if err := p.templates[name].ExecuteTemplate(&page, "layout", frame{v.person, v.r.URL.Path, view}); err != nil {
		return err
	}
	header := v.w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(page.Len()))
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("Referrer-Policy", "same-origin")
	if header.Get("Cache-Control") == "" {
		header.Set("Cache-Control", "private, no-cache")
	}
	v.w.WriteHeader(status)
	_, _ = page.WriteTo(v.w) // fails only if the visitor has left
	return nil
}

type errorView struct {
	*fault.Error
	Heading string
}

func (p *Pages) fail(v *visit, err error) {
	view := errorView{Error: fault.Report(p.Log, v.w, v.r, err), Heading: "That did not work"}
	switch {
	case view.Kind == fault.NotFound:
		view.Heading = "Nobody here"
	case view.Kind == fault.Throttled:
		view.Heading = "Not so fast"
	case view.Status() >= http.StatusInternalServerError:
		view.Heading = "Something went wrong on our side"
	}
	v.noStore()
	if err := p.renderStatus(v, view.Status(), "error", view); err != nil {
		fault.Write(p.Log, v.w, v.r, err)
	}
}
