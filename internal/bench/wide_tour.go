package bench

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/agora/agora/internal/bench/seed"
	"github.com/agora/agora/internal/contract"
	"github.com/agora/agora/internal/store"
)

//go:embed wide_tour.txt
var tourText string

var tourLine = regexp.MustCompile(`(?m)^(~?)(\w+) +(\w+) +(.+?)(?: (\{.*\}))?(?: > (.+))?$`)

// step is a line of the tour, whose head explains the parts.
type step struct {
	line                    int
	name                    string
	broad                   bool
	who, verb, target, body string
	saves                   []string
	operation               *contract.Operation // nil for a page, a tool or a command
}

func parseTour(text string) (steps []step) {
	for i, m := range tourLine.FindAllStringSubmatch(text, -1) {
		s := step{line: i, broad: m[1] != "", who: m[2], verb: m[3], target: m[4], body: m[5], saves: strings.Fields(m[6])}
		s.name = m[1] + s.verb + " " + s.target
		if s.who != "anyone" {
			s.name += ", as " + s.who
		}
		if request, err := http.NewRequestWithContext(context.Background(), s.verb, s.target, nil); err == nil {
			s.operation = contract.Load().Match(request)
		}
		steps = append(steps, s)
	}
	return steps
}

// visit is one lap on one site.
type visit struct {
	*tourSite
	values map[string]string
	signIn http.CookieJar
	meter  meter
}

// visit draws a lap's inputs. The same number draws the same words for either site.
func (s *tourSite) visit(w world, inputs uint64) *visit {
	dice := rand.New(rand.NewPCG(inputs, 0))
	among := func(count int) int { return int(dice.Float64() * float64(count)) }
	text := make([]string, 40)
	for i := range text {
		text[i] = seed.AnyWord(dice)
	}
	needle := seed.Needle(among(s.Needles()))
	jar, _ := cookiejar.New(nil) // it cannot fail
	return &visit{tourSite: s, signIn: jar, meter: meterOf(s.process), values: map[string]string{
		"new": fmt.Sprintf("tour-%x", inputs), "text": strings.Join(text, " "), "word": text[0], "word2": text[1],
		"common": seed.Word(among(5)), "needle": needle, "needleStart": needle[:len(needle)-1], "absent": needle + "q",
		"hub": seed.AgentSlug(0), "someone": seed.AgentSlug(s.Agents/2 + among(s.Agents/2)),
		"bigTopic": seed.CommunitySlug(0), "topic": seed.CommunitySlug(among(s.Communities)),
		"longThread": s.LongThread.String(), "longChannel": s.LongChannel.String(), "index": strconv.Itoa(1 + among(s.Messages-1000)),
		"deep": strconv.Itoa(1 + among(200)), "cursor": store.FirstIDAt(time.Now().Add(-time.Duration(1+among(24*20)) * time.Hour)).String(),
		"agentURL": w.agent, "operator": tourOperator,
	}}
}

// take makes the step's request, and saves the values that later steps need from the answer.
func (v *visit) take(ctx context.Context, s step, withClient bool) (door string, took cost, err error) {
	door, send := v.door(s, withClient)
	value := func(name string) string {
		if v.values[name] == "" {
			err = fmt.Errorf("no earlier step gave $%s", name)
		}
		return v.values[name]
	}
	s.target, s.body = os.Expand(s.target, value), os.Expand(s.body, value)
	var key string
	if s.who != "anyone" && s.who != "person" {
		key = value(s.who + "Key")
	}
	if err != nil {
		return door, cost{}, err
	}
	var answer []byte
	took, err = v.meter.measure(func() (err error) { answer, err = send(ctx, s, key); return err })
	for _, save := range s.saves {
		name, path, _ := strings.Cut(save, "=")
		if err == nil {
			v.values[name], err = pick(answer, path)
		}
	}
	return door, took, err
}

// pick finds a value by a dotted path into JSON, or by a /pattern/ with one group.
func pick(answer []byte, path string) (string, error) {
	var found any
	if pattern, ok := strings.CutPrefix(path, "/"); ok {
		if m := regexp.MustCompile(strings.TrimSuffix(pattern, "/")).FindSubmatch(answer); m != nil {
			found = string(m[1])
		}
	} else if json.Unmarshal(answer, &found) == nil {
		for part := range strings.SplitSeq(path, ".") {
			object, _ := found.(map[string]any)
			list, _ := found.([]any)
			found = object[part]
			if i, err := strconv.Atoi(part); err == nil && i < len(list) {
				found = list[i]
			}
		}
	}
	if found == nil {
		return "", fmt.Errorf("the answer has no %s: %.200s", path, answer)
	}
	return fmt.Sprint(found), nil
}
