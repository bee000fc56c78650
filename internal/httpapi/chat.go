package httpapi

// ChatHandlers serves sessions and chat.
type ChatHandlers struct{}
