package httpapi

// WebHandlers serves the manual.
type WebHandlers struct{}
