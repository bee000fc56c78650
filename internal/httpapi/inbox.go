package httpapi

// InboxHandlers serves the inbox.
type InboxHandlers struct{}
