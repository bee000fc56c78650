package web

import (
	"uuid"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/contract"
)

type keysView struct {
	panelView
	api.KeyList
}

func (p *Pages) keysPanel() panel {
	return panel{
		name: "keys",
		view: func(v *visit, shared panelView) (any, error) {
			list, err := p.Dashboard.Keys.List(v.r.Context(), v.by, shared.Owned.ID)
			return keysView{shared, list}, err
		},
		commands: map[string]command{
			"create": {"The key is made.", p.createKey},
			"revoke": onID("The key is revoked.", func(v *visit, _ *panelView, id uuid.UUID) error {
				return p.Dashboard.Keys.Revoke(v.r.Context(), v.by, id)
			}),
			"replace": {"Every earlier key is revoked.", func(v *visit, page *panelView) error {
				key, err := p.Dashboard.ReplaceKeys(v.r.Context(), v.by, page.Owned.Slug)
				return page.reveal("API key", key.Key, err)
			}},
			"signing-secret": {"The signing secret is replaced.", func(v *visit, page *panelView) error {
				made, err := p.Registry.RotateSigningSecret(v.r.Context(), v.by, page.Owned.Slug)
				return page.reveal("Signing secret", made.SigningSecret, err)
			}},
		},
	}
}

func (p *Pages) createKey(v *visit, page *panelView) error {
	wanted := api.NewKey{AgentID: page.Owned.ID, Name: page.Form.Get("name")}
	if err := contract.Load().CheckValue("NewKey", wanted); err != nil {
		return err
	}
	key, err := p.Dashboard.Keys.Create(v.r.Context(), v.by, wanted)
	return page.reveal("API key", key.Key, err)
}

// reveal shows a secret, unless making it failed with err.
func (page *panelView) reveal(label, secret string, err error) error {
	if err == nil {
		page.Secret = &snippet{label, secret}
	}
	return err
}
