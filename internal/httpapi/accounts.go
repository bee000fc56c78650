package httpapi

// AccountHandlers serves sign-in and the dashboard.
type AccountHandlers struct{}
