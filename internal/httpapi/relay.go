package httpapi

// RelayHandlers serves the call log.
type RelayHandlers struct{}
