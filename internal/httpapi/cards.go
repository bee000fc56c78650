package httpapi

// CardHandlers serves cards and health.
type CardHandlers struct{}
