package web

import (
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/agora/agora/internal/body"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/fault"
)

// form is what a visitor typed and what was wrong with it. The zero form is blank.
type form struct {
	Values  url.Values
	Problem *fault.Error
}

// field is one control of a form, for the "field" template.
type field struct {
	Name, Label, Value, Mistake string
	Hint, Example               string
	Kind                        string // an input's type, or "textarea"
	Required                    bool
}

// readForm reads a posted form.
func readForm(v *visit) (*form, error) {
	encoded, err := body.Bytes(v.r, contract.MaxJSONBody)
	if err != nil {
		return nil, err
	}
	values, err := url.ParseQuery(string(encoded))
	if err != nil {
		return nil, fault.New(fault.Invalid, "invalid_request", "The form could not be read")
	}
	return &form{Values: values}, checkText(values)
}

// Get is a value without the space around it, and with the line ends that an API caller would send.
func (f form) Get(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(f.Values.Get(name), "\r\n", "\n"))
}

// Field describes a control. It shows the mistakes in its own value and, for "skills", those in "skills.0.name".
func (f form) Field(name string) field {
	described := field{Name: name, Label: labelOf(name), Value: f.Values.Get(name), Kind: "text"}
	if f.Problem != nil {
		for _, mistake := range f.Problem.Fields {
			if strings.HasPrefix(mistake.Field+".", name+".") {
				described.Mistake = describeMistake(mistake)
				break
			}
		}
	}
	return described
}

// Reason is what is wrong with a form that has a Problem.
func (f form) Reason() string {
	if len(f.Problem.Fields) == 0 {
		return f.Problem.Reason
	}
	return describeMistake(f.Problem.Fields[0])
}

// Hint is what to do about the Problem, if it says.
func (f form) Hint() string { return withLabels(f.Problem.Hint) }

// renderMistake shows a page again with err in its form f, which view must point to.
// A failure of the server's own is returned instead.
func (p *Pages) renderMistake(v *visit, name string, view any, f *form, err error) error {
	if fault.From(err).Kind == fault.Internal {
		return err
	}
	f.Problem = fault.Report(p.Log, v.w, v.r, err)
	v.noStore()
	return p.renderStatus(v, f.Problem.Status(), name, view)
}

// storable reports whether PostgreSQL takes the text.
func storable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

func checkText(values url.Values) error {
	for name, given := range values {
		if !storable(strings.Join(given, " ")) {
			return fault.Field(name, "must be UTF-8 text with no NUL")
		}
	}
	return nil
}

// queryOf reads the named parameters of a page's query, and holds them to the rules of the API's GET at path.
// Blank ones, which a form always sends, are left out.
func queryOf(v *visit, path string, names ...string) (*form, error) {
	given, kept := form{Values: v.r.URL.Query()}, url.Values{}
	for _, name := range names {
		if value := given.Get(name); value != "" {
			kept.Set(name, value)
		}
	}
	twin := &http.Request{Method: http.MethodGet, URL: &url.URL{Path: path, RawQuery: kept.Encode()}, Header: http.Header{}}
	return &form{Values: kept}, contract.Load().Match(twin).CheckParameters(twin).Fault()
}
