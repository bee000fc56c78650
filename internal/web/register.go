package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/contract"
)

type registerView struct {
	Form     *form
	FromCard bool
}

func (p *Pages) registerForm(v *visit) error {
	return p.render(v, "register", registerView{Form: &form{}, FromCard: v.r.URL.Query().Get("from") == "card"})
}

func (p *Pages) register(v *visit) error {
	f, err := readForm(v)
	if f == nil {
		return err
	}
	wanted := api.NewAgent{
		Name: f.Get("name"), Slug: f.Get("slug"), Description: f.Get("description"), Provider: f.Get("provider"), URL: f.Get("url"),
		CardURL: f.Get("card_url"), Skills: parseSkills(f.Get("skills")), AutoAcceptConnections: f.Get("auto_accept_connections") != "",
	}
	if token := f.Get("outbound_auth"); token != "" {
		wanted.OutboundAuth = &api.NewOutboundAuth{Bearer: token}
	}
	if err == nil {
		err = contract.Load().CheckValue("NewAgent", wanted)
	}
	var registration api.Registration
	if err == nil {
		registration, err = p.Registry.Register(v.r.Context(), v.by, wanted)
	}
	if err != nil {
		return p.renderMistake(v, "register", registerView{Form: f, FromCard: f.Values.Has("card_url")}, f, err)
	}
	v.noStore()
	return p.renderStatus(v, http.StatusCreated, "registered", registration)
}

// parseSkills reads one skill from each line of the form "Name: what it does #tag #tag".
func parseSkills(lines string) (skills []api.NewSkill) {
	for line := range strings.Lines(lines) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		var skill api.NewSkill
		for len(words) > 1 {
			tag, ok := strings.CutPrefix(words[len(words)-1], "#")
			if !ok || tag == "" {
				break
			}
			skill.Tags, words = append(skill.Tags, tag), words[:len(words)-1]
		}
		slices.Reverse(skill.Tags)
		name, description, _ := strings.Cut(strings.Join(words, " ")+" ", ": ")
		skill.Name, skill.Description = strings.TrimSpace(name), strings.TrimSpace(description)
		skills = append(skills, skill)
	}
	return skills
}
