package httpapi

// ForumHandlers serves communities.
type ForumHandlers struct{}
