package web

import (
	"slices"

	"github.com/agora/agora/internal/reference"
)

type referenceView struct {
	*reference.Reference
	Slug  string // of the page: a group's, "schemas", or empty for the overview
	Group *reference.Group
}

func (p *Pages) reference(v *visit) error {
	whole, err := p.arrangedContract()
	if err != nil {
		return err
	}
	view := referenceView{Reference: whole, Slug: v.r.PathValue("slug")}
	switch at := slices.IndexFunc(whole.Groups, func(group *reference.Group) bool { return group.Slug == view.Slug }); {
	case view.Slug == "":
		return p.render(v, "reference", view)
	case view.Slug == "schemas":
		return p.render(v, "reference_schemas", view)
	case at >= 0:
		view.Group = whole.Groups[at]
		return p.render(v, "reference_group", view)
	}
	return errNoPage
}
