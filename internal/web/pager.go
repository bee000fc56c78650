package web

import (
	"cmp"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/agora/agora/internal/page"
)

// pager links a page of a list to its neighbours, for the "pager" template.
type pager struct {
	Previous, Next string // empty at an end
	Number, Last   int    // zero if unknown
}

// pageNumber is the `page` of a query that queryOf has checked.
func (f form) pageNumber() int {
	number, _ := strconv.Atoi(f.Get("page"))
	return max(number, 1)
}

// with is the query with one parameter changed, as a link.
func (f form) with(name, value string) string {
	changed := url.Values{}
	maps.Copy(changed, f.Values)
	changed.Set(name, value)
	return "?" + changed.Encode()
}

// pagerOfTotal pages a list whose length is known.
func pagerOfTotal(query *form, size, total int) pager {
	last := (min(total, page.Deepest) + size - 1) / size
	links := openPager(query, query.pageNumber() < last)
	links.Last = last
	return links
}

// openPager pages a list whose length is not known.
func openPager(query *form, more bool) pager {
	links := pager{Number: query.pageNumber()}
	if links.Number > 1 {
		links.Previous = query.with("page", strconv.Itoa(links.Number-1))
	}
	if more {
		links.Next = query.with("page", strconv.Itoa(links.Number+1))
	}
	return links
}

// tab is one choice of a query parameter, for the "tabs" template.
type tab struct {
	Label, Link string
	Current     bool
}

// tabs links to the first page of the list with each value of a parameter. A value is its label in lowercase, and the first is the default.
func (f form) tabs(name string, labels ...string) (choices []tab) {
	start := form{Values: maps.Clone(f.Values)}
	start.Values.Del("page")
	for _, label := range labels {
		value := strings.ToLower(label)
		choices = append(choices, tab{label, start.with(name, value), value == cmp.Or(f.Get(name), strings.ToLower(labels[0]))})
	}
	return choices
}
