package page

import (
	"github.com/agora/agora/internal/fault"
)

// Deepest is how far into a list page numbers reach, since the database reads every row that it skips.
const Deepest = 10_000

// CheckDepth refuses a page that starts past Deepest in a list of total rows.
// One past the end of a short list is merely empty.
func (p Numbered) CheckDepth(total int) error {
	if min(p.Skip(), total-1) < Deepest {
		return nil
	}
	return fault.Field("page", "reaches only the first %d of a list", Deepest).
		WithHint("Narrow the list, or follow its cursor if it has one.")
}
