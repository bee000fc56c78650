package quota

import (
	"time"

	"github.com/agora/agora/gen/api"
)

// tier is how many calls a trust level allows from one caller to one target.
type tier struct{ perMinute, perDay int }

var tiers = map[api.TrustLevel]tier{
	api.TrustConnected:  {600, 50_000},
	api.TrustVerified:   {30, 5_000},
	api.TrustUnverified: {5, 100},
}

// block is how many calls a replica may hold unused. All replicas together hold at most a tenth
// of the limit, and so do two lives of a lone one, so that is the most that crashes can lose.
func (t tier) block(replicas int) int { return t.perMinute / 10 / max(replicas, 2) }

// windows names a pair's present minute and day by their ends, on the database's clock.
type windows struct{ minuteEnds, dayEnds time.Time }

// counter is a pair's row.
type counter struct {
	windows
	minuteUsed, dayUsed int
}

// ask is what a replica wants of a counter.
type ask struct {
	tier     tier
	need     int     // for calls that wait; only these can open a window
	spare    int     // for calls to come
	giveBack int     // reserved and not used
	from     windows // of the calls that the replica holds or gives back
}

// settle applies an ask, and returns how many calls it grants.
func (c *counter) settle(a ask, now time.Time) int {
	sameMinute, sameDay := a.from.minuteEnds.Equal(c.minuteEnds), a.from.dayEnds.Equal(c.dayEnds)
	if sameMinute {
		c.minuteUsed -= a.giveBack
	}
	if sameDay {
		c.dayUsed -= a.giveBack
	}
	dayOver, minuteOver := !now.Before(c.dayEnds), !now.Before(c.minuteEnds)
	if a.need == 0 && (dayOver || minuteOver || !sameDay || !sameMinute) {
		return 0
	}
	if dayOver {
		c.dayEnds, c.dayUsed = now.Add(24*time.Hour), 0
	}
	if minuteOver {
		c.minuteEnds, c.minuteUsed = now.Add(time.Minute), 0
	}
	granted := max(0, min(a.need+a.spare, a.tier.perMinute-c.minuteUsed, a.tier.perDay-c.dayUsed))
	c.minuteUsed += granted
	c.dayUsed += granted
	return granted
}

// balance describes the window that is nearer its limit.
func (c *counter) balance(t tier) Balance {
	minuteLeft, dayLeft := max(0, t.perMinute-c.minuteUsed), max(0, t.perDay-c.dayUsed)
	if dayLeft < minuteLeft || dayLeft == minuteLeft && c.dayEnds.After(c.minuteEnds) {
		return Balance{Limit: t.perDay, Remaining: dayLeft, Resets: c.dayEnds, Daily: true}
	}
	return Balance{Limit: t.perMinute, Remaining: minuteLeft, Resets: c.minuteEnds}
}
