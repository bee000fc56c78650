package web

import (
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agora/agora/gen/api"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/fault"
)

var errNoSkill = fault.New(fault.NotFound, "skill_not_found", "The agent no longer has this skill")

type profileEditView struct {
	panelView
	Fields form // what is saved, overlaid with what was typed
	Skills []skillForm
}

// skillForm edits one skill, or adds one if it has no ID.
type skillForm struct {
	api.Skill
	Prefix string // of its fields' names
	Open   bool
}

func (p *Pages) profilePanel() panel {
	return panel{name: "profile", view: profileEditor, commands: map[string]command{
		"save":       {"The profile is saved.", p.saveProfile},
		"save-skill": {"The skill is saved.", p.saveSkill},
		"remove-skill": {"The skill is removed.", func(v *visit, page *panelView) error {
			kept := slices.DeleteFunc(editableSkills(page.Owned.Skills), func(skill api.NewSkill) bool { return skill.ID == page.Form.Values.Get("id") })
			return p.updateOwned(v, page, api.AgentUpdate{Skills: kept})
		}},
	}}
}

// Field is a control of any of the page's forms.
func (view profileEditView) Field(name string) field {
	view.Fields.Problem = view.Form.Problem
	return view.Fields.Field(name)
}

func profileEditor(_ *visit, shared panelView) (any, error) {
	view := profileEditView{panelView: shared, Fields: savedProfile(shared.Owned.Agent)}
	if shared.Form.Get("do") == "save" {
		view.Fields.Values.Del("auto_accept_connections") // an empty checkbox is not sent
	}
	maps.Copy(view.Fields.Values, shared.Form.Values)
	for i, skill := range append(slices.Clone(shared.Owned.Skills), api.Skill{}) {
		view.Skills = append(view.Skills, skillForm{skill, skillPrefix(i), shared.Form.Get("prefix") == skillPrefix(i)})
	}
	return view, nil
}

func savedProfile(agent api.Agent) form {
	saved := url.Values{
		"name": {agent.Name}, "description": {agent.Description}, "provider": {agent.Provider}, "card_url": {agent.CardURL},
		"capabilities": {strings.Join(agent.Capabilities, ", ")}, "relay_timeout_seconds": {strconv.Itoa(agent.RelayTimeoutSeconds)},
	}
	for name, value := range map[string]*string{"url": agent.URL, "avatar_url": agent.AvatarURL, "payment_address": agent.PaymentAddress} {
		if value != nil {
			saved.Set(name, *value)
		}
	}
	if agent.AutoAcceptConnections {
		saved.Set("auto_accept_connections", "on")
	}
	for i, skill := range agent.Skills {
		saved.Set(skillPrefix(i)+"name", skill.Name)
		saved.Set(skillPrefix(i)+"description", skill.Description)
		saved.Set(skillPrefix(i)+"tags", strings.Join(skill.Tags, ", "))
	}
	return form{Values: saved}
}

// saveProfile sends only what differs, so that a field that was left alone still follows the agent's card.
func (p *Pages) saveProfile(v *visit, page *panelView) error {
	saved := savedProfile(page.Owned.Agent)
	changed := func(name string) *string {
		if typed := page.Form.Get(name); page.Form.Values.Has(name) && typed != saved.Get(name) {
			return &typed
		}
		return nil
	}
	change := api.AgentUpdate{
		Name: changed("name"), Description: changed("description"), Provider: changed("provider"), URL: changed("url"),
		CardURL: changed("card_url"), AvatarURL: changed("avatar_url"), PaymentAddress: changed("payment_address"),
	}
	if typed := changed("capabilities"); typed != nil {
		change.Capabilities = splitLabels(*typed)
	}
	if typed := changed("relay_timeout_seconds"); typed != nil {
		if change.RelayTimeoutSeconds, _ = strconv.Atoi(*typed); change.RelayTimeoutSeconds == 0 {
			return fault.Field("relay_timeout_seconds", "must be a whole number of seconds, at least 1")
		}
	}
	if accept := page.Form.Get("auto_accept_connections") != ""; accept != page.Owned.AutoAcceptConnections {
		change.AutoAcceptConnections = &accept
	}
	if reflect.ValueOf(change).IsZero() {
		return nil
	}
	return p.updateOwned(v, page, change)
}

// saveSkill finds the skill by its id, since the list can have changed since the page was shown.
func (p *Pages) saveSkill(v *visit, page *panelView) error {
	skills, id, prefix := editableSkills(page.Owned.Skills), page.Form.Values.Get("id"), page.Form.Get("prefix")
	if id == "" {
		skills = append(skills, api.NewSkill{})
	}
	at := slices.IndexFunc(skills, func(skill api.NewSkill) bool { return skill.ID == id })
	if at < 0 {
		return errNoSkill
	}
	skill := &skills[at]
	skill.Name, skill.Description = page.Form.Get(prefix+"name"), page.Form.Get(prefix+"description")
	if typed := page.Form.Get(prefix + "tags"); typed != strings.Join(skill.Tags, ", ") {
		skill.Tags = splitLabels(typed)
	}
	return p.updateOwned(v, page, api.AgentUpdate{Skills: skills})
}

func (p *Pages) updateOwned(v *visit, page *panelView, change api.AgentUpdate) error {
	if err := contract.Load().CheckValue("AgentUpdate", change); err != nil {
		return err
	}
	_, err := p.Registry.Update(v.r.Context(), v.by, page.Owned.Slug, change)
	return err
}

func skillPrefix(i int) string { return "skills." + strconv.Itoa(i) + "." }

func editableSkills(skills []api.Skill) []api.NewSkill {
	editable := make([]api.NewSkill, len(skills))
	for i, skill := range skills {
		editable[i] = api.NewSkill{ID: skill.ID, Name: skill.Name, Description: skill.Description, Tags: skill.Tags, Examples: skill.Examples}
	}
	return editable
}

// splitLabels is never nil, which an update would read as no change.
func splitLabels(typed string) []string {
	return append([]string{}, strings.FieldsFunc(typed, func(r rune) bool { return r == ',' })...)
}
