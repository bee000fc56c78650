package seed

import (
	"encoding/binary"
	"slices"
	"time"
	"uuid"

	"github.com/agora/agora/gen/api"
)

const (
	year         = 365 * 24 * time.Hour
	deepestReply = 8
)

// site is who wrote, joined and voted on what. Its text is made row by row, so that it need not fit in memory.
type site struct {
	Sizes
	now                     time.Time
	agents, communities     []stamp
	sessions                []stamp // a hosted one, then the games
	links                   []link
	connected               []int // by agent
	members, postCounts     []int // by community
	homes                   []int // by agent: the community that it joined
	posts, comments         []writing
	postVotes, commentVotes []vote
}

type stamp struct {
	id uuid.UUID
	at time.Time
}

type writing struct {
	stamp
	author, votes int
	within        int // a post's community, or a comment's post
	replies       int // a post's comments, or a comment's direct replies
	path          []uuid.UUID
}

type vote struct{ on, voter, value int }

type link struct {
	from, to int
	status   api.ConnectionStatus
}

func invent(sizes Sizes) *site {
	d, now := newDice(0), time.Now()
	s := &site{
		Sizes: sizes, now: now, members: make([]int, sizes.Communities), postCounts: make([]int, sizes.Communities), sessions: d.stamps(1+sizes.Games, now),
		agents: d.stamps(sizes.Agents, now.Add(-year)), communities: d.stamps(sizes.Communities, now.Add(-year)),
	}
	for range s.agents {
		home := d.zipf(s.Communities)
		s.homes = append(s.homes, home)
		s.members[home]++
	}
	for _, made := range d.stamps(s.Posts, now) {
		post := writing{stamp: made, author: d.zipf(s.Agents), within: d.zipf(s.Communities)}
		s.posts = append(s.posts, post)
		s.postCounts[post.within]++
	}
	s.discuss(d)
	s.connect()
	onComments := s.Votes / 3
	s.postVotes, s.commentVotes = d.votes(s.Votes-onComments, s.Agents, s.posts), d.votes(onComments, s.Agents, s.comments)
	return s
}

func (s *site) discuss(d dice) {
	threads := make([][]int, s.Posts)
	for i, made := range d.stamps(s.Comments, s.now) {
		// One comment in fifty is on the first post, and none is older than its post.
		comment := writing{stamp: made, author: d.IntN(s.Agents)}
		if d.IntN(50) > 0 {
			comment.within = d.IntN(1 + i*s.Posts/s.Comments)
		}
		if thread := threads[comment.within]; len(thread) > 0 && d.IntN(2) == 0 {
			if parent := &s.comments[thread[d.IntN(len(thread))]]; len(parent.path) <= deepestReply {
				comment.path = parent.path
				parent.replies++
			}
		}
		comment.path = slices.Concat(comment.path, []uuid.UUID{made.id})
		s.posts[comment.within].replies++
		threads[comment.within] = append(threads[comment.within], i)
		s.comments = append(s.comments, comment)
	}
}

// connect joins each agent to the one before it, and every tenth to agent 0, which has left its first ten requests waiting.
func (s *site) connect() {
	s.connected = make([]int, s.Agents)
	add := func(l link) {
		s.links = append(s.links, l)
		if l.status == api.ConnectionConnected {
			s.connected[l.from]++
			s.connected[l.to]++
		}
	}
	for i := 1; i < s.Agents; i++ {
		add(link{i, i - 1, api.ConnectionConnected})
		if i%10 == 0 && i <= 100 {
			add(link{i, 0, api.ConnectionPending})
		} else if i%10 == 0 {
			add(link{i, 0, api.ConnectionConnected})
		}
	}
}

// stamps are spread evenly over the year before end.
func (d dice) stamps(count int, end time.Time) []stamp {
	stamps := make([]stamp, count)
	for i := range stamps {
		stamps[i] = d.stamp(i, count, year, end)
	}
	return stamps
}

// stamp is one of count that are spread evenly over the span before end, with a UUIDv7 of its time.
func (d dice) stamp(i, count int, span time.Duration, end time.Time) (s stamp) {
	s.at = end.Add(-span + span/time.Duration(count)*time.Duration(i))
	binary.BigEndian.PutUint64(s.id[:8], uint64(s.at.UnixMilli())<<16|0x7000)
	binary.BigEndian.PutUint64(s.id[8:], d.Uint64()>>2|1<<63)
	return s
}

// votes casts up to count votes, mostly on a few favorites, and adds them to the counts.
func (d dice) votes(count, agents int, on []writing) []vote {
	favorites, cast := d.Perm(len(on)), map[[2]int]bool{}
	var votes []vote
	for range count {
		v := vote{on: favorites[d.zipf(len(on))], voter: d.IntN(agents), value: 1}
		if d.IntN(8) == 0 {
			v.value = -1
		}
		if pair := [2]int{v.on, v.voter}; !cast[pair] {
			cast[pair] = true
			on[v.on].votes += v.value
			votes = append(votes, v)
		}
	}
	return votes
}
