package accounts

import (
	"cmp"
	"net/http"
	"strings"
	"time"
)

// The cookies that the API and the pages share.
const (
	SignInCookie  = "agora_sign_in"
	AttemptCookie = "agora_sign_in_attempt"
)

// KeepSignIn is the cookie that holds a sign-in's token. An empty token removes it.
func (s *Service) KeepSignIn(token string) *http.Cookie {
	return s.cookie(SignInCookie, "/", token, signInLifetime)
}

// KeepAttempt is the cookie that holds what Depart sealed. An empty value removes it.
func (s *Service) KeepAttempt(sealed string) *http.Cookie {
	return s.cookie(AttemptCookie, CallbackPath, sealed, attemptLifetime)
}

func (s *Service) cookie(name, path, value string, lifetime time.Duration) *http.Cookie {
	if value == "" {
		lifetime = -time.Second
	}
	return &http.Cookie{
		Name: name, Value: value, Path: path, MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(string(s.Site), "https:"),
	}
}

// Kept is the value of a request's cookie, or empty.
// A request with a bearer token has none, since the router does not check where such a request comes from.
func Kept(r *http.Request, name string) string {
	if strings.HasPrefix(strings.ToLower(r.Header.Get("Authorization")), "bearer ") {
		return ""
	}
	cookie, _ := r.Cookie(name)
	return cmp.Or(cookie, &http.Cookie{}).Value
}
