package relay

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"strconv"
	"sync"

	"github.com/agora/agora/internal/site"
)

const attestationSeconds = 60

var jwtHeader = base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "."

var tokens = sync.Pool{New: func() any { return new([]byte) }}

// attest signs an HS256 JWT. The claims are appended, not marshalled, because this runs for
// every call and none of them (ids, a slug, an origin) can hold a character that needs escaping.
func attest(issuer site.URL, c *call, callerID string, to *route) string {
	digest := sha256.Sum256(c.body)
	claims := make([]byte, 0, 512)
	for _, part := range [...]string{
		`{"iss":"`, string(issuer), `","sub":"`, callerID, `","aud":"`, to.id, `","jti":"`, c.idText,
		`","caller_slug":"`, c.caller.Slug, `","trust_level":"`, string(c.trust), `","body_sha256":"`,
	} {
		claims = append(claims, part...)
	}
	claims = hex.AppendEncode(claims, digest[:])
	claims = strconv.AppendInt(append(claims, `","iat":`...), c.started.Unix(), 10)
	claims = strconv.AppendInt(append(claims, `,"exp":`...), c.started.Unix()+attestationSeconds, 10)

	scratch := tokens.Get().(*[]byte)
	defer tokens.Put(scratch)
	token := base64.RawURLEncoding.AppendEncode(append((*scratch)[:0], jwtHeader...), append(claims, '}'))
	signer := to.signers.Get().(hash.Hash)
	defer to.signers.Put(signer)
	signer.Reset()
	signer.Write(token)
	*scratch = base64.RawURLEncoding.AppendEncode(append(token, '.'), signer.Sum(digest[:0]))
	return string(*scratch)
}
