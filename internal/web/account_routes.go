package web

// AccountDeps is what only the pages for signed-in people need.
type AccountDeps struct{}

func (p *Pages) mountAccountPages() {}
