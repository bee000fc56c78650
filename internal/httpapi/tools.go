package httpapi

// ToolHandlers serves the contract itself.
type ToolHandlers struct{}
